import type { spawn as nodeSpawn } from "node:child_process";
import { once } from "node:events";
import spawn from "cross-spawn";
import which from "which";
import { BatonError, type Env, messageOf, type Place } from "./index.js";

/** Typed as Node's own, so that a program built on these declarations needs none for cross-spawn. */
export const spawnProgram: typeof nodeSpawn = spawn as typeof nodeSpawn;

/** The path of a program on `env`'s PATH. */
export function findProgram(name: string, env: Env): string | undefined {
  const path = env.PATH ?? env.Path;
  return (path && which.sync(name, { path, nothrow: true })) || undefined;
}

export interface ProgramResult {
  /** Null when a signal ended it, as the time limit does. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, with no shell and no stdin. Throws only when it cannot start. */
export async function runProgram(
  command: string,
  args: readonly string[],
  { cwd, env, timeoutMs = 60_000 }: Place & { timeoutMs?: number },
): Promise<ProgramResult> {
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (chunk: string) => {
      output[name] += chunk;
    });
  }
  const timer = setTimeout(() => {
    child.kill("SIGKILL");
    // A grandchild may still hold the pipes open.
    child.stdout?.destroy();
    child.stderr?.destroy();
  }, timeoutMs);
  try {
    const [status] = await once(child, "close");
    return { status, ...output };
  } catch (cause) {
    throw new BatonError("host", `Cannot run ${command}: ${messageOf(cause)}.`, { cause });
  } finally {
    clearTimeout(timer);
  }
}
