import { dirname, isAbsolute } from "node:path";
import type { Env, Host } from "@baton-handoff/core";
import { readUsableSettings } from "@baton-handoff/core/internal/store/settings";
import { messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { withProfiles } from "@baton-handoff/operations/internal";
import { adapters } from "../adapters.js";
import { loadAdapters } from "./load-module.js";

/** The formats that belong to no host. */
export const ownFormats: readonly string[] = ["ce", "json"];

export interface Registry {
  hosts: Host[];
  /** One for each of the user's modules that was left out. */
  warnings: string[];
}

async function loadBeside(known: readonly Host[], path: string): Promise<Host[]> {
  // A relative path would be found in whichever repository Baton runs in.
  if (!isAbsolute(path)) throw new Error(`The adapter ${path} is not named by an absolute path.`);
  const hosts = await loadAdapters(path, dirname(path));
  const { checkAdapters } = await import("@baton-handoff/conformance/internal/shape");
  try {
    checkAdapters([...ownFormats.map((name) => ({ name })), ...known, ...hosts]);
  } catch (cause) {
    throw new Error(`Cannot use the adapter ${path}: ${messageOf(cause)}`, { cause });
  }
  return hosts;
}

/** The built-in hosts, then those of the `adapters` setting, then the profiles. Never rejects. */
export async function loadHosts(env: Env): Promise<Registry> {
  const registry: Registry = { hosts: [...adapters], warnings: [] };
  for (const path of readUsableSettings(env).adapters) {
    try {
      registry.hosts.push(...(await loadBeside(registry.hosts, path)));
    } catch (error) {
      const fix = "It is left out. To change the list: baton config set adapters -- MODULE…";
      registry.warnings.push(redactText(`${messageOf(error).replace(/\.?$/, ".")} ${fix}`).text);
    }
  }
  return { ...registry, hosts: withProfiles(registry.hosts, env) };
}
