import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { GoalStatus, ThreadFacts, ThreadService } from "@baton-handoff/core";
import { pathWithin, realPath, shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { judgeArchive, planArchive } from "./archive-rules.js";
import { listRunning, problemOf, type ThreadHost } from "./authority.js";
import type { Transfer } from "./transfers.js";
import { hostId, type SourceOutcome } from "./types.js";

/** How long a source's turn is waited for by a command that someone is waiting on, and by `--wait`. */
export const turnWaits = { briefMs: 5000, longMs: 10 * 60_000 };

export interface SourceClosure {
  context: Context;
  host: ThreadHost;
  service: ThreadService;
  transfer: Transfer;
  threadId?: string;
  authorized: boolean;
  /** Reasons of the caller's own not to archive. */
  unsafe?: string[];
}

/** The source, just before it would be archived. */
export interface SourceState {
  thread?: ThreadFacts;
  goal: GoalStatus;
  blockers: string[];
}

async function inspectSource({ context, service, threadId, transfer }: SourceClosure): Promise<SourceState> {
  if (!threadId) return { goal: "unknown", blockers: [] };
  const thread = await service.read(threadId);
  // The id may come from a handoff, which is untrusted.
  if (!thread || pathWithin((await context.project()).root, realPath(thread.cwd)) === undefined) {
    return { goal: "unknown", blockers: ["this checkout has no thread with the source's id"] };
  }
  const goal = thread.archived ? (transfer.sourceGoal ?? "unknown") : await service.goal(threadId);
  return { thread, goal, blockers: [] };
}

/** Reads the source and, when nothing blocks its archival, pauses its Goal, which a restore would set going. */
export async function prepareSource(closure: SourceClosure): Promise<SourceState> {
  const { context, host, service, threadId, transfer, unsafe = [] } = closure;
  const state = await inspectSource(closure).catch(
    (error): SourceState => ({ goal: "unknown", blockers: [problemOf(error)] }),
  );
  const plan = planArchive({
    destinationVerified: transfer.verified,
    destinationRegression: transfer.objection !== undefined,
    destinationDiscoverable: transfer.title !== undefined,
    packetAvailable: existsSync(transfer.path),
    sourceThreadId: threadId,
    sourceHostId: hostId,
    goalStatus: state.goal,
    authorized: closure.authorized,
    apiAvailable: true,
    confirmationAvailable: true,
    alreadyArchived: state.thread?.archived,
    unsafe: [...unsafe, ...listRunning(context, host, threadId).map((work) => `${work} is under way`)],
  });
  const blockers = [...state.blockers, ...plan.blockers];
  if (!threadId || blockers.length > 0 || !plan.archive || state.goal !== "active")
    return { ...state, blockers };
  try {
    await service.pauseGoal(threadId);
    const goal = await service.goal(threadId);
    return { ...state, goal, blockers: goal === "paused" ? [] : ["its Goal could not be paused"] };
  } catch (error) {
    return { ...state, blockers: [problemOf(error)] };
  }
}

async function turnEnds(service: ThreadService, threadId: string, waitMs: number): Promise<boolean> {
  const deadline = Date.now() + waitMs;
  while ((await service.read(threadId))?.busy) {
    if (Date.now() >= deadline) return false;
    await pause(250);
  }
  return true;
}

/** The turn that asked for the archival cannot end while this process keeps it waiting. */
async function archiveInBackground({ context, host }: SourceClosure, threadId: string): Promise<boolean> {
  if (!context.runtime) return false;
  const args = [
    join(context.runtime.directory, "baton.mjs"),
    host.name,
    "archive",
    threadId,
    "--requested",
    "--wait",
  ];
  const { cwd, env } = context;
  const child = spawn(process.execPath, args, {
    cwd,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  return once(child, "spawn").then(
    () => true,
    () => false,
  );
}

type Result = { failure?: string; pending?: boolean };

async function archiveThread(closure: SourceClosure, threadId: string, waitMs: number): Promise<Result> {
  const { service } = closure;
  // Archiving would interrupt the turn.
  if (!(await turnEnds(service, threadId, waitMs))) {
    const pending = waitMs < turnWaits.longMs && (await archiveInBackground(closure, threadId));
    return { failure: "its turn is still running", pending };
  }
  const refusal = await service.archive(threadId).then(() => undefined, problemOf);
  if ((await service.read(threadId))?.archived) return {};
  return { failure: refusal ?? "the list of archived threads does not show it" };
}

/** Archives the source unless something blocks that, and reads the result back. */
export async function closeSource(
  closure: SourceClosure,
  state: SourceState,
  waitMs: number,
): Promise<SourceOutcome> {
  const { host, threadId } = closure;
  const isDue = threadId !== undefined && state.blockers.length === 0 && !state.thread?.archived;
  const { failure, pending = false }: Result = isDue
    ? await archiveThread(closure, threadId, waitMs).catch((error) => ({ failure: problemOf(error) }))
    : {};
  const blockers = failure ? [failure] : state.blockers;
  const archived = state.thread?.archived === true || blockers.length === 0;
  const decision = judgeArchive({
    destinationVerified: true,
    goalStatus: state.goal,
    archiveConfirmed: archived,
  });
  const outcome = {
    ...decision,
    blockers: archived ? [] : blockers,
    threadId: threadId ?? null,
    hostId,
    goal: state.goal,
    pending,
  } as const;
  if (!threadId || !state.thread) return outcome;
  return archived || pending
    ? { ...outcome, undo: shellLine(host.threads.restoreCommand(threadId)) }
    : { ...outcome, manual: shellLine(host.threads.archiveCommand(threadId)) };
}
