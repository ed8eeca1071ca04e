import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { BatonError, type Launch } from "@baton-handoff/core";
import { messageOf, spawnProgram } from "@baton-handoff/core/internal/system";
import { endProgress } from "./progress.js";

/** Leaves the alternate screen, shows the cursor and stops mouse reports: a killed host does none of it. */
const restoreTerminal = "\x1b[?1049l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l";

export interface HostRun {
  cwd?: string;
  headless: boolean;
  /** Keeps stdout for Baton's own JSON. */
  quiet: boolean;
}

/** Runs the host in the foreground, and returns the exit code that a shell would report. */
export async function runHost(launch: Launch, { cwd, headless, quiet }: HostRun): Promise<number> {
  endProgress();
  const idleInput = headless ? "ignore" : "inherit";
  const child = spawnProgram(launch.command, launch.args, {
    cwd,
    stdio: [launch.stdin === undefined ? idleInput : "pipe", quiet && headless ? 2 : "inherit", "inherit"],
  });
  // A host that refuses its arguments exits without reading, and its own message says why.
  child.stdin?.on("error", () => undefined).end(launch.stdin);
  // Ctrl-C reaches the host by itself. Dying of it here would orphan the host.
  process.on("SIGINT", () => undefined);
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));

  const [code, signal] = await once(child, "exit").catch((cause) => {
    throw new BatonError("host", `Cannot start ${launch.command}: ${messageOf(cause)}.`, { cause });
  });
  const status: number = code ?? 128 + constants.signals[signal as NodeJS.Signals];
  if (status > 128 && !headless && isatty(1)) process.stdout.write(restoreTerminal);
  return status;
}
