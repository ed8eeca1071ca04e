import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Scratch } from "./scratch.js";

interface StandInThread {
  id: string;
  cwd: string;
  texts: string[];
  name?: string;
  sectionId?: string;
  archived?: boolean;
  goal?: { status: string };
}

interface StandInState {
  threads: StandInThread[];
  /** By method. */
  faults: Record<string, "hang" | "crash" | "unknown" | "ignore">;
  /** What the model answers. */
  reply: string;
  /** What a crash prints. */
  complaint: string;
  pids: number[];
}

/** A zombie has ended: only its parent's bookkeeping is left. */
function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  return !spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout?.startsWith("Z");
}

/** Puts a `codex` first on the user's PATH whose app-server can fail in ways that the real one cannot be made to. */
export function standInCodex({ base, env, write }: Scratch, initial: Partial<StandInState> = {}) {
  const defaults = { threads: [], faults: {}, reply: "HANDOFF VERIFIED", complaint: "panicked", pids: [] };
  const path = write(join(base, "codex-state.json"), JSON.stringify({ ...defaults, ...initial }));
  const command = `"${process.execPath}" "${join(import.meta.dirname, "stand-in-codex-server.mjs")}" "${path}"`;
  const program =
    process.platform === "win32"
      ? write(join(base, "bin/codex.cmd"), `@${command} %*\r\n`)
      : write(join(base, "bin/codex"), `#!/bin/sh\nexec ${command} "$@"\n`);
  chmodSync(program, 0o755);
  env.PATH = dirname(program) + delimiter + env.PATH;

  const state = (): StandInState => JSON.parse(readFileSync(path, "utf8"));
  return {
    program,
    state,
    set: (changes: Partial<StandInState>) => void write(path, JSON.stringify({ ...state(), ...changes })),
    running: () => state().pids.filter(isRunning),
  };
}
