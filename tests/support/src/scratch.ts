import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const checkout = fileURLToPath(new URL("../../..", import.meta.url));
export const fixtures = join(checkout, "fixtures");
export const builtCli = join(checkout, "apps/cli/dist/baton.cjs");

interface RunOptions {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/**
 * A user of their own for one test: a home, a temp directory and a project, which is a git
 * repository with one commit unless `git` is false. All of it is removed when the test ends.
 */
export function scratch({ git: withGit = true, name = "shop" } = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "baton-test-")));
  // Unlike `rmSync`, a retry here lists the directory again, which a detached hook may have written to.
  onTestFinished(() => rm(base, { recursive: true, force: true, maxRetries: 10 }));
  const home = join(base, "home");
  const temp = join(base, "tmp");
  const cwd = join(base, name);
  for (const directory of [home, temp, cwd]) mkdirSync(directory, { recursive: true });

  const env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    BATON_SYSTEM_TMP: join(base, "system-tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
  };

  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }).trim();

  /** Writes a file, relative to the project, and returns its absolute path. */
  function write(path: string, content: string | Uint8Array) {
    const target = resolve(cwd, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
    return target;
  }

  const read = (path: string) => readFileSync(resolve(cwd, path), "utf8");

  /** Runs the built CLI. */
  function baton(args: string[], options: RunOptions = {}) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [builtCli, ...args], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      input: options.input ?? "",
      encoding: "utf8",
      maxBuffer: 256 * 2 ** 20,
    });
    return { status, stdout, stderr, json: () => JSON.parse(stdout) };
  }

  if (withGit) {
    git("init", "-q", "-b", "main");
    write("README.md", `# ${name}\n`);
    git("add", ".");
    git("commit", "-qm", "Initial commit");
  }
  return { base, home, temp, cwd, env, git, write, read, baton };
}

export type Scratch = ReturnType<typeof scratch>;
