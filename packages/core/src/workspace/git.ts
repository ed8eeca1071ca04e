import { spawn } from "node:child_process";
import { onExit } from "signal-exit";
import { safeLine } from "../redaction/index.js";
import { BatonError, type Place, systemCode } from "../system/index.js";

/** Reading a repository takes less, and a hook cannot wait longer. `BATON_GIT_TIMEOUT` replaces every limit. */
const defaultSeconds = 15;

export interface GitOptions {
  input?: string | Buffer;
  /** Settings for this call alone, which override the user's. */
  config?: Readonly<Record<string, string | boolean>>;
  /** The time limit. A call that is given one is long, and is also stopped when Baton is. */
  seconds?: number;
}

export interface GitResult {
  /** Undefined when git is not installed, or was stopped. */
  status: number | undefined;
  stdout: Buffer;
  /** What git said, or else why it did not finish. */
  stderr: string;
}

export const gitMissing = "git is not installed";

/** Runs git with no shell, no prompt, a time limit, and no lock that the user's own git would trip over. */
export function runGit(
  args: readonly string[],
  { cwd, env }: Place,
  options: GitOptions = {},
): Promise<GitResult> {
  const seconds = Number(env.BATON_GIT_TIMEOUT) || options.seconds || defaultSeconds;
  const settings = Object.entries(options.config ?? {}).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  // In a session of its own git has no terminal on which ssh could ask, and its helpers stop with it.
  const detached = process.platform !== "win32";
  const child = spawn("git", [...settings, ...args], {
    cwd,
    env: { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", GIT_DIFF_OPTS: undefined, LC_ALL: "C" },
    detached,
  });
  const stop = (): void => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid);
    } catch {
      // It has just ended.
    }
  };
  const forget = options.seconds ? onExit(stop) : undefined;
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  child.stdin.on("error", () => {}).end(options.input);

  return new Promise((resolve) => {
    const finish = (status: number | undefined, said: string): void => {
      clearTimeout(timer);
      forget?.();
      resolve({ status, stdout: Buffer.concat(stdout), stderr: said });
    };
    const giveUp = (): void => {
      if (child.exitCode !== null) finish(child.exitCode, String(Buffer.concat(stderr)).trim());
      else finish(undefined, `it did not finish in ${seconds} seconds`);
      stop();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.unref();
    };
    // Reading a huge transcript holds up the event loop, so git's answer may be waiting when the time is up.
    const timer = setTimeout(() => setTimeout(giveUp, 100), seconds * 1000);
    child.on("error", (error) =>
      finish(undefined, systemCode(error) === "ENOENT" ? gitMissing : error.message),
    );
    child.on("close", (code) => finish(code ?? undefined, String(Buffer.concat(stderr)).trim()));
  });
}

/** Why git failed, in one line that holds no secret. */
export function causeOf({ stderr, status }: GitResult): string {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "" && !/^(?:hint|warning):/.test(line));
  const said = lines.slice(0, 4).map((line) => line.replace(/^(?:fatal|error): |\.$/g, "").trim());
  return (
    safeLine(said.join("; "), 400) || (status === undefined ? "it was stopped" : `exit status ${status}`)
  );
}

/** What git printed. A failure is an error with its cause. */
export async function readGit(args: readonly string[], place: Place, options?: GitOptions): Promise<Buffer> {
  const result = await runGit(args, place, options);
  if (result.status === 0) return result.stdout;
  throw new BatonError("git", `git ${args[0]} failed (${causeOf(result)})`);
}

/** What git printed, or undefined when it failed. */
export async function askGit(
  args: readonly string[],
  place: Place,
  options?: GitOptions,
): Promise<string | undefined> {
  const { status, stdout } = await runGit(args, place, options);
  return status === 0 ? String(stdout).replace(/\n$/, "") : undefined;
}

/** The input of a command that reads `-z --stdin`. */
export function joinZ(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}

export function splitZ(output: Buffer | string): string[] {
  return String(output).split("\0").slice(0, -1);
}

/** Only text of this shape is ever given to git as a revision. */
export function isCommitHash(text: string): boolean {
  return /^[0-9a-f]{4,64}$/i.test(text);
}

export function shortHash(commit: string): string {
  return commit.slice(0, 7);
}
