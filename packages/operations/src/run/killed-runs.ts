import { rmSync } from "node:fs";
import type { Context } from "../context.js";
import { endProcesses, isLaunchAlive } from "../launch/processes.js";
import { type ListedRun, listRuns } from "./record.js";

/** The runs of this tree whose Baton was killed. Oldest first. */
export async function findKilledRuns(context: Context): Promise<ListedRun[]> {
  const { root } = await context.project();
  return listRuns(context.env).filter((run) => run.root === root && !run.isGoing);
}

/** Ends whatever killed runs have left at work in this tree, and forgets them. */
export async function clearKilledRuns(context: Context, runs: readonly ListedRun[]): Promise<void> {
  for (const { launchId, path } of runs) {
    if (launchId && (await isLaunchAlive(launchId))) {
      await endProcesses({ launchId });
      context.warn("An earlier run here was killed. What it left running has been ended.");
    }
    rmSync(path, { force: true });
  }
}
