import { existsSync } from "node:fs";
import type { Moment, SafetyJob } from "./context.js";

/** Hosts cancel a session's last hook within seconds. Most saves are complete after this long. */
const lastHookWaitMs = 900;

/** Undefined when the host keeps no transcript. */
function jobFor({ host, event: { sessionId, transcript, cwd } }: Moment): SafetyJob | undefined {
  return transcript ? { host, sessionId, transcript, cwd } : undefined;
}

export async function saveBeforeCompaction(moment: Moment): Promise<undefined> {
  const job = jobFor(moment);
  if (!job) return;
  await moment.work.save(job);
  moment.memory.note("saved", "");
}

/** The transcript outlasts compaction, so a save that was missed before it can be made up. */
export async function saveAfterCompaction(moment: Moment): Promise<void> {
  const job = jobFor(moment);
  if (job && moment.memory.take("saved") === undefined) await moment.work.save(job).catch(moment.report);
}

export async function saveAfterFailure(moment: Moment): Promise<undefined> {
  const job = jobFor(moment);
  if (job) await moment.saveDetached(job, lastHookWaitMs);
}

/** A host may run no hook when its limit is reached, so this saves once a minute from shortly before. */
export async function saveNearLimit(moment: Moment): Promise<undefined> {
  const job = jobFor(moment);
  if (job && moment.memory.claim(`saved-${Math.floor(Date.now() / 60_000)}`))
    await moment.saveDetached(job, 0);
}

function lastJobFor(moment: Moment): SafetyJob | undefined {
  const job = jobFor(moment);
  const { activeAt } = moment.facts;
  // A session that ends before its first prompt has no transcript, and that is no fault.
  if (!job || (activeAt === undefined && !existsSync(job.transcript))) return undefined;
  return { ...job, ended: { activeAt } };
}

export async function saveAtEnd(moment: Moment): Promise<undefined> {
  const job = lastJobFor(moment);
  if (job) await moment.saveDetached(job, lastHookWaitMs);
}

export async function saveCleared(moment: Moment): Promise<void> {
  const job = lastJobFor(moment);
  if (job) await moment.work.save(job).catch(moment.report);
}
