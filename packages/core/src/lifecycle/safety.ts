import { existsSync } from "node:fs";
import type { EventContext, SafetyJob } from "./context.js";

/** Hosts cancel a session's last hook within seconds. Most saves are complete after this long. */
const lastHookWaitMs = 900;

export function jobFor({ host, event: { sessionId, transcript, cwd } }: EventContext): SafetyJob {
  return { host, sessionId, transcript, cwd };
}

export async function saveBeforeCompaction(context: EventContext): Promise<undefined> {
  await context.work.save(jobFor(context));
  context.state.write("saved", "");
}

/** The transcript outlasts compaction, so a save that was missed before it can be made up. */
export async function saveAfterCompaction(context: EventContext): Promise<void> {
  if (context.state.consume("saved") === undefined)
    await context.work.save(jobFor(context)).catch(context.report);
}

export async function saveAfterFailure(context: EventContext): Promise<undefined> {
  await context.saveDetached(jobFor(context), lastHookWaitMs);
}

/** A host may run no hook when its limit is reached, so this saves once a minute from shortly before. */
export async function saveNearLimit(context: EventContext): Promise<undefined> {
  if (context.state.claim(`saved-${Math.floor(Date.now() / 60_000)}`))
    await context.saveDetached(jobFor(context), 0);
}

function lastJobFor(context: EventContext): SafetyJob | undefined {
  const job = jobFor(context);
  const { activeAt } = context.facts;
  // A session that ends before its first prompt has no transcript, and that is no fault.
  if (activeAt === undefined && !existsSync(job.transcript ?? "")) return undefined;
  return { ...job, ended: { activeAt } };
}

export async function saveAtEnd(context: EventContext): Promise<undefined> {
  const job = lastJobFor(context);
  if (job) await context.saveDetached(job, lastHookWaitMs);
}

export async function saveCleared(context: EventContext): Promise<void> {
  const job = lastJobFor(context);
  if (job) await context.work.save(job).catch(context.report);
}
