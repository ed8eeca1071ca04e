import { dirname } from "node:path";
import { findProgram, realPath } from "@baton-handoff/core/internal/system";
import { type Baton, createBaton } from "@baton-handoff/operations";
import type { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { hostsOf } from "./hosts/of-command.js";
import { warn } from "./terminal/output.js";
import { reportProgress } from "./terminal/progress.js";

export const version: string = manifest.version;

/** Baton for this process, in the directory that `--cwd` names. */
export function openBaton(command: Command): Baton {
  const script = realPath(process.argv[1] ?? "");
  // A command may run several operations, which meet the same trouble.
  const told = new Set<string>();
  return createBaton({
    adapters: hostsOf(command),
    cwd: command.optsWithGlobals().cwd,
    runtime: { directory: dirname(script), version },
    // A plugin's copy runs with no `baton` on PATH.
    command: findProgram("baton", process.env) ? ["baton"] : ["node", script],
    onWarning(message) {
      if (!told.has(message)) warn([message]);
      told.add(message);
    },
    onProgress: reportProgress,
  });
}
