import { existsSync } from "node:fs";
import type { EventContext, SafetyJob } from "./context.js";

/** Hosts cancel a session's last hook within seconds. Most saves are complete after this long. */
const lastHookWaitMs = 900;

/** Undefined when the host keeps no transcript. */
function jobFor({ host, event: { sessionId, transcript, cwd } }: EventContext): SafetyJob | undefined {
  return transcript ? { host, sessionId, transcript, cwd } : undefined;
}

export async function saveBeforeCompaction(context: EventContext): Promise<undefined> {
  const job = jobFor(context);
  if (!job) return;
  await context.work.save(job);
  context.state.write("saved", "");
}

/** The transcript outlasts compaction, so a save that was missed before it can be made up. */
export async function saveAfterCompaction(context: EventContext): Promise<void> {
  const job = jobFor(context);
  if (job && context.state.consume("saved") === undefined) await context.work.save(job).catch(context.report);
}

export async function saveAfterFailure(context: EventContext): Promise<undefined> {
  const job = jobFor(context);
  if (job) await context.saveDetached(job, lastHookWaitMs);
}

/** A host may run no hook when its limit is reached, so this saves once a minute from shortly before. */
export async function saveNearLimit(context: EventContext): Promise<undefined> {
  const job = jobFor(context);
  if (job && context.state.claim(`saved-${Math.floor(Date.now() / 60_000)}`))
    await context.saveDetached(job, 0);
}

function lastJobFor(context: EventContext): SafetyJob | undefined {
  const job = jobFor(context);
  const { activeAt } = context.facts;
  // A session that ends before its first prompt has no transcript, and that is no fault.
  if (!job || (activeAt === undefined && !existsSync(job.transcript))) return undefined;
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
