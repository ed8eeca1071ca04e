import { existsSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { BatonError, type Host } from "@baton-handoff/core";
import {
  type LifecycleWork,
  logHookFailure,
  type OfferedHandoff,
  type SafetyJob,
} from "@baton-handoff/core/internal/lifecycle";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readResumed, recordResumed } from "@baton-handoff/core/internal/store";
import { adapterNamed, type BatonOptions, type Context, createContext } from "../context.js";
import { projectEntries } from "../discovery/entries.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { suggestPass } from "../pass/successors.js";
import { saveSafetyCapture } from "../saving/safety.js";
import { inspectSession } from "../sessions/inspect.js";
import { findSessions, type HostSession } from "../sessions/list.js";
import { restoreSession } from "./restore.js";

const recentMs = 7 * 24 * 3_600_000;
/** A host writes a failure to the transcript a moment after its hook starts. */
const recordWait = { tries: 10, pauseMs: 200 };

async function findById(context: Context, { host, sessionId }: SafetyJob): Promise<HostSession | undefined> {
  const sessions = await findSessions(context, [adapterNamed(context, host, "sessions")], { id: sessionId });
  return sessions.find(({ id }) => id === sessionId);
}

/** Some versions of a host give an empty or a stale path, and archiving moves a transcript. */
async function locateTranscript(context: Context, job: SafetyJob): Promise<string | undefined> {
  const { transcript, sessionId, ended } = job;
  if (transcript?.includes(sessionId) && existsSync(transcript)) return transcript;
  const found = (await findById(context, job))?.path;
  // Reading a missing file reports it, which is right unless the session is over.
  return found ?? (ended && !existsSync(transcript ?? "") ? undefined : transcript);
}

async function saveSession(context: Context, job: SafetyJob): Promise<void> {
  const { host, sessionId, ended } = job;
  const [latest] = ended ? await sessionHandoffs(context, sessionId) : [];
  if (latest && latest.time >= (ended?.activeAt ?? Infinity)) return;
  const path = await locateTranscript(context, job);
  if (!path) return;
  const adapter = adapterNamed(context, host, "sessions");
  const inspected = await inspectSession(context, { adapter, path }).catch((error) => {
    // A session in which the user has said nothing has nothing to lose.
    if (!(error instanceof BatonError && error.code === "no-turns")) throw error;
  });
  if (!inspected) return;
  const { trivial, session } = inspected.facts.digest;
  // A headless run can exit before its hook for the usage limit has run.
  if (ended && trivial && !latest && session.ending !== "usage-limit") return;
  await saveSafetyCapture(context, inspected);
}

async function findLimit(context: Context, job: SafetyJob): ReturnType<LifecycleWork["findLimit"]> {
  for (let tried = 0; tried < recordWait.tries; tried++) {
    const session = await findById(context, job);
    if (session?.ending === "usage-limit") return { resetsAt: session.resetsAt };
    if (session?.ending === "error") break;
    await pause(recordWait.pauseMs);
  }
  return undefined;
}

/** Each recent piece of work that is not complete, unless someone has taken it up since its newest handoff. */
async function listRecent(context: Context): Promise<OfferedHandoff[]> {
  const isTakenUp = (id: string, since: number): boolean =>
    Date.parse(readResumed(context.env, id)?.at ?? "") >= since;
  return (await projectEntries(context))
    .filter(({ time, status }) => Date.now() - time <= recentMs && status !== "complete")
    .filter(({ ids, time }) => !ids.some((id) => isTakenUp(id, time)))
    .map(({ id, time, branch, status, nextAction }) => ({
      id,
      createdAt: new Date(time).toISOString(),
      branch: branch && safeLine(branch, 60),
      status: status?.replace("_", " "),
      nextAction: nextAction && safeLine(nextAction, 120),
    }));
}

export function createLifecycleWork(options: BatonOptions<Host>): LifecycleWork {
  const env = options.env ?? process.env;
  const open = async (cwd: string): Promise<Context> => {
    const context = createContext({ ...options, cwd });
    await context.store.adopt();
    return context;
  };
  return {
    save: async (job) => saveSession(await open(job.cwd), job),
    restore: async (query) => restoreSession(await open(query.cwd), query),
    recordPickup: async (id) => recordResumed(env, { id, at: new Date().toISOString() }),
    listRecent: async (cwd) => listRecent(await open(cwd)),
    suggestPass: async (host, cwd) => suggestPass(await open(cwd), host),
    findLimit: async (job) => findLimit(await open(job.cwd), job),
    logFailure: async (where, error) => logHookFailure(env, where, error),
  };
}
