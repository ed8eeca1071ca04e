import { spawnSync } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Place } from "@baton-handoff/core";
import { spawnProgram } from "@baton-handoff/core/internal/system";
import { onExit } from "signal-exit";

export interface CodexProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves, once it has ended, with how it ended and the last thing it complained of. */
  ended: Promise<string>;
  /** Closes its stdin, and kills whatever is left of it after `graceMs`. */
  stop(graceMs: number): Promise<void>;
}

const windows = process.platform === "win32";

function killTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (windows) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing of it is left.
  }
}

function lastComplaint(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  return lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? "";
}

/** Starts Codex in a process group of its own: npm's `codex` is a wrapper, and killing only that orphans the rest. */
export function startCodex(program: string, args: readonly string[], { cwd, env }: Place): CodexProcess {
  const child = spawnProgram(program, args, { cwd, env, detached: !windows, windowsHide: true });
  const [stdin, stdout, stderr] = child.stdio as [Writable, Readable, Readable, ...unknown[]];
  const forget = onExit(() => killTree(child.pid));
  let complaints = "";
  stderr.setEncoding("utf8").on("data", (chunk: string) => {
    complaints = (complaints + chunk).slice(-8000);
  });
  // A write to a process that has died is reported through `ended`.
  stdin.on("error", () => {});

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", () => {
      if (!windows) killTree(child.pid);
      // A process that left the group may still hold the pipes open.
      setTimeout(() => {
        stdout.destroy();
        stderr.destroy();
      }, 500).unref();
    });
    child.on("close", (status, signal) => {
      resolve([signal ?? `exit ${status}`, lastComplaint(complaints)].filter(Boolean).join(", "));
    });
  }).finally(forget);

  async function stop(graceMs: number): Promise<void> {
    stdin.end();
    const timer = setTimeout(() => killTree(child.pid), graceMs);
    await ended;
    clearTimeout(timer);
  }
  return { stdin, stdout, ended, stop };
}
