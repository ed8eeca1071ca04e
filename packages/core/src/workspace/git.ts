import { execFile } from "node:child_process";
import type { Place } from "../system/index.js";

export interface GitResult {
  /** Undefined when git is not installed. */
  status: number | undefined;
  stdout: Buffer;
  stderr: string;
}

/** Runs git without a shell, and without taking locks that the user's own git would trip over. */
export function runGit(args: readonly string[], { cwd, env }: Place): Promise<GitResult> {
  const options = {
    cwd,
    env: { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", LC_ALL: "C" },
    encoding: "buffer",
    maxBuffer: 512 * 2 ** 20,
  } as const;
  return new Promise((resolve) => {
    execFile("git", args, options, (error, stdout, stderr) => {
      const code = error ? error.code : 0;
      resolve({ status: typeof code === "number" ? code : undefined, stdout, stderr: String(stderr).trim() });
    });
  });
}

/** What git printed, or undefined when it failed. */
export async function askGit(args: readonly string[], place: Place): Promise<string | undefined> {
  const { status, stdout } = await runGit(args, place);
  return status === 0 ? String(stdout).replace(/\n$/, "") : undefined;
}

/** Only text of this shape is ever given to git as a revision. */
export function isCommitHash(text: string): boolean {
  return /^[0-9a-f]{4,64}$/i.test(text);
}

export function shortHash(commit: string): string {
  return commit.slice(0, 7);
}
