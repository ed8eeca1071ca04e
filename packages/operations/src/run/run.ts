import type { Context } from "../context.js";
import { budgetOf } from "../saving/save.js";
import { checkRun } from "./hosts.js";
import { clearKilledRuns, findKilledRuns } from "./killed-runs.js";
import { pickUp } from "./pick-up.js";
import { RunRecord } from "./record.js";
import { Relay } from "./relay.js";
import type { Ran, RunEvent, RunOptions } from "./types.js";

/** Keeps work going through usage limits: by another host, or by waiting. Warnings come as events. */
export async function run(context: Context, options: RunOptions = {}): Promise<Ran> {
  const told = new Set<string>();
  const tell = (event: RunEvent): void => {
    try {
      options.onEvent?.(event);
    } catch {
      // A closed terminal must not keep the host from being ended, or the handoff from being saved.
    }
  };
  // While a host has the terminal nothing may be printed, so warnings wait for the next event.
  const tellWarnings = (): void => {
    for (const message of options.onEvent ? context.warnings.splice(0) : []) {
      if (!told.has(message)) tell({ type: "warning", message });
      told.add(message);
    }
  };
  const emit = (event: RunEvent): void => {
    tellWarnings();
    tell(event);
  };

  budgetOf(context, options.budget);
  const killed = await findKilledRuns(context);
  const hosts = await checkRun(context, options, killed.at(-1));
  const isNew = options.from === undefined;
  if (isNew) await clearKilledRuns(context, killed);
  const work = isNew ? {} : await pickUp(context, hosts[0] as string, options, killed);
  const record = new RunRecord(context.env, (await context.project()).root, hosts);
  try {
    return await new Relay({ context, options, record, emit }, hosts, work).finish();
  } finally {
    record.remove();
    tellWarnings();
  }
}
