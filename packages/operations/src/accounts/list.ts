import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Env, Host } from "@baton-handoff/core";
import { readAccountFolders } from "@baton-handoff/core/internal/store";
import { readUsableSettings } from "@baton-handoff/core/internal/store/settings";
import { isAccountOf, profileOf } from "./profile.js";

/** `claude-work` for `~/.claude-work` and for `~/accounts/work`, with a number if that is taken. */
function nameForFolder(host: string, folder: string, taken: readonly Host[]): string {
  const words = basename(folder)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["default"];
  const stem = [host, ...words.filter((word) => word !== host)].join("-");
  let name = stem;
  for (let number = 2; taken.some((other) => other.name === name); number++) name = `${stem}-${number}`;
  return name;
}

/** The hosts, then the user's profiles, then a profile for each other folder that a hook has run under. */
export function withProfiles(given: readonly Host[], env: Env): Host[] {
  const hosts = given.filter((host) => host.profileOf === undefined);
  const listed: Env[] = [env];
  const add = (hostName: string, folder: string, name?: string): void => {
    const host = hosts.find((each) => each.name === hostName);
    const variable = host?.accountVariable;
    if (!host || !variable || hosts.some((each) => each.name === name)) return;
    if (!name && listed.some((each) => isAccountOf({ ...env, ...each }, { variable, folder }))) return;
    listed.push({ [variable]: folder });
    const profile = profileOf(host, {
      name: name ?? nameForFolder(hostName, folder, hosts),
      variable,
      folder,
    });
    // Baton is installed already where a hook has run.
    hosts.push(name ? profile : { ...profile, install: undefined });
  };
  for (const [name, { host, folder }] of Object.entries(readUsableSettings(env).profiles))
    add(host, folder, name);
  for (const { host, folder } of readAccountFolders(env))
    if (folder === "" || existsSync(folder)) add(host, folder);
  return hosts;
}

/** The folder that the user's settings give a profile, if that is missing. */
export function missingFolderOf({ name, profileOf: host }: Host, env: Env): string | undefined {
  const folder = host && readUsableSettings(env).profiles[name]?.folder;
  return folder && !existsSync(folder) ? folder : undefined;
}
