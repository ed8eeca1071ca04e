import { existsSync } from "node:fs";
import {
  BatonError,
  type Env,
  type Host,
  type Installer,
  type InstallPlan,
  type Launch,
  type Launcher,
  type Place,
  type Sessions,
} from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { realPath, shellLine } from "@baton-handoff/core/internal/system";

/** Another account of a host. */
export interface Account {
  name: string;
  /** The variable that moves the host's config folder. */
  variable: string;
  /** Empty for the folder that the host uses when the variable is not set. */
  folder: string;
}

/** Whether a host that is started with `env` uses this account. */
export function isAccountOf(env: Env, { variable, folder }: Omit<Account, "name">): boolean {
  const current = env[variable] ?? "";
  return current === folder || (current !== "" && folder !== "" && realPath(current) === realPath(folder));
}

function variableOf({ variable, folder }: Account): Env {
  return { [variable]: folder || undefined };
}

function inAccount<Request extends Place>(account: Account, request: Request): Request {
  return { ...request, env: { ...request.env, ...variableOf(account) } };
}

/** The host would make an empty folder, and ask for a sign-in in the middle of the night. */
export function checkFolder({ name, folder }: Omit<Account, "variable">): void {
  if (folder === "" || existsSync(folder)) return;
  const fix = `Create it and sign in there, or remove the profile: ${shellLine(["baton", "config", "unset", `profiles.${name}`])}`;
  throw new BatonError("not-found", `The folder of the profile ${name} is missing: ${folder}. ${fix}`);
}

function sessionsOf(account: Account, sessions: Sessions): Sessions {
  return {
    ...sessions,
    calling: (place) => (isAccountOf(place.env, account) ? sessions.calling(place) : undefined),
    async list(query) {
      checkFolder(account);
      return sessions.list(inAccount(account, query));
    },
    // A file that is named belongs to the host itself.
    detect: async () => false,
    read: (path, options) => sessions.read(path, inAccount(account, options)),
  };
}

function launcherOf(account: Account, launcher: Launcher): Launcher {
  const launching =
    <Request extends Place>(prepare: (request: Request) => Promise<Launch>) =>
    async (request: Request): Promise<Launch> => {
      checkFolder(account);
      const launch = await prepare.call(launcher, inAccount(account, request));
      return { ...launch, env: { ...variableOf(account), ...launch.env } };
    };
  return {
    ...launcher,
    prepare: launching(launcher.prepare),
    start: launcher.start && launching(launcher.start),
  };
}

function installerOf(account: Account, installer: Installer): Installer {
  const withVariable = ({ steps, notes }: InstallPlan): InstallPlan => ({
    steps: steps.map((step) =>
      step.kind === "run" ? { ...step, env: { ...variableOf(account), ...step.env } } : step,
    ),
    notes,
  });
  return {
    ...installer,
    async plan(request) {
      checkFolder(account);
      return withVariable(await installer.plan(inAccount(account, request)));
    },
    planRemoval: async (request) => withVariable(await installer.planRemoval(inAccount(account, request))),
    check: (request) => installer.check(inAccount(account, request)),
  };
}

/** A host under another name, which finds its sessions, starts and is installed in another account's folder. */
export function profileOf(host: Host, account: Account): Host {
  const { sessions, deliver, install, resumeLine } = host;
  return {
    name: account.name,
    label: `${labelOf(host)} (${account.name})`,
    profileOf: host.name,
    sessions: sessions && sessionsOf(account, sessions),
    deliver: deliver?.kind === "launch" ? launcherOf(account, deliver) : undefined,
    install: install && installerOf(account, install),
    resumeLine,
  };
}
