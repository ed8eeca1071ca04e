import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { onTestFinished } from "vitest";
import { endProcessesOf } from "./processes.js";
import { shopFiles } from "./shop.js";
import { patienceMs } from "./wait.js";

export interface RunOptions {
  cwd?: string;
  input?: string;
  timeout?: number;
  env?: Record<string, string | undefined>;
}

/**
 * A user for one test, with a home, `baton` on PATH, and the shop project in git. The hosts whose
 * folders the test file imports from are on PATH too. A host's rig adds its variables to `env`.
 */
export function hostUser(files: Record<string, string> = shopFiles) {
  if (!process.env.BATON_ISOLATED) throw new Error("Run the real-host tests with `npm run test:hosts`.");
  const { base, home, cwd, env, git, write, read } = scratch();
  // These callbacks run last to first, so this one comes just before the home is removed.
  onTestFinished(async () => {
    await endProcessesOf(home);
    for (const name of readdirSync("/tmp")) rmSync(join("/tmp", name), { recursive: true, force: true });
  });

  // /tmp is private here, and the hosts' sandboxes should meet it as they would for a real user.
  delete env.TMPDIR;
  delete env.BATON_SYSTEM_TMP;
  Object.assign(env, {
    PATH: `${join(home, "bin")}:${env.PATH}`,
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    TERM: "xterm-256color",
    npm_config_update_notifier: "false",
  });
  // The hosts run commands in a login shell, which resets PATH.
  write(join(home, ".profile"), `export PATH=${env.PATH}\n`);
  chmodSync(write(join(home, "bin/baton"), `#!/bin/sh\nexec node ${builtCli} "$@"\n`), 0o755);

  for (const [path, content] of Object.entries(files)) write(path, content);
  git("add", ".");
  git("commit", "-q", "--allow-empty", "-m", "Add the project");

  /** Never synchronous: the scripted model answers from this process. */
  async function run(command: string, args: string[], options: RunOptions = {}) {
    const child = spawn(command, args, {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      timeout: options.timeout ?? patienceMs,
    });
    child.stdin.on("error", () => {}).end(options.input ?? "");
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status: status as number | null, stdout, stderr, json: () => JSON.parse(stdout) };
  }

  const baton = (args: string[], options?: RunOptions) => run("baton", args, options);
  return { base, home, cwd, env, git, write, read, run, baton };
}

export type HostUser = ReturnType<typeof hostUser>;

/** Gives the user another version of a suite's programs, from the `variants` of its programs.json. */
export function useVariant(user: HostUser, suite: string, variant: string): void {
  const folder = `/home/variants/${suite}@${variant}`;
  for (const name of readdirSync(folder)) symlinkSync(join(folder, name), join(user.home, "bin", name));
}
