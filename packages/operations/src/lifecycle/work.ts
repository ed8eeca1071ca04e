import { existsSync } from "node:fs";
import { BatonError, type Host } from "@baton-handoff/core";
import type { LifecycleWork, SafetyJob } from "@baton-handoff/core/internal/lifecycle";
import { readResumed, recordResumed } from "@baton-handoff/core/internal/store";
import type { Candidate } from "@baton-handoff/core/internal/store/discovery";
import { adapterNamed, type BatonOptions, type Context, createContext } from "../context.js";
import { projectHandoffs, sessionHandoffs } from "../discovery/stored.js";
import { saveSafetyCapture } from "../saving/safety.js";
import { inspectSession } from "../sessions/inspect.js";
import { restoreSession } from "./restore.js";

const recentMs = 7 * 24 * 3_600_000;

async function saveSession(
  context: Context,
  { host, sessionId, transcript, ended }: SafetyJob,
): Promise<void> {
  const [latest] = ended ? await sessionHandoffs(context, sessionId) : [];
  if (latest && latest.time >= (ended?.activeAt ?? Infinity)) return;
  const inspected = await inspectSession(context, {
    adapter: adapterNamed(context, host, "sessions"),
    path: transcript,
  }).catch((error) => {
    // A session in which the user has said nothing has nothing to lose.
    if (error instanceof BatonError && error.code === "no-turns") return;
    // Archiving ends a session and moves its transcript.
    if (!ended || existsSync(transcript)) throw error;
  });
  if (!inspected) return;
  const { trivial, session } = inspected.facts.digest;
  // A headless run can exit before its hook for the usage limit has run.
  if (ended && trivial && !latest && session.ending !== "usage-limit") return;
  await saveSafetyCapture(context, inspected);
}

/** Each session's latest handoff, unless someone has taken that session's work up since. */
async function listRecent(context: Context): ReturnType<LifecycleWork["listRecent"]> {
  const sessions = new Map<string, Candidate[]>();
  for (const handoff of await projectHandoffs(context)) {
    if (Date.now() - handoff.time > recentMs) break;
    const session = handoff.metadata?.source?.sessionId ?? handoff.id;
    sessions.set(session, [...(sessions.get(session) ?? []), handoff]);
  }
  return [...sessions.values()].flatMap((handoffs) => {
    const [latest] = handoffs;
    if (!latest || latest.metadata?.status === "complete") return [];
    const taken = handoffs.some(
      ({ id }) => Date.parse(readResumed(context.env, id)?.at ?? "") >= latest.time,
    );
    return taken ? [] : [{ id: latest.id, createdAt: new Date(latest.time).toISOString() }];
  });
}

export function createLifecycleWork(options: BatonOptions<Host>): LifecycleWork {
  const open = async (cwd: string): Promise<Context> => {
    const context = createContext({ ...options, cwd });
    await context.store.adopt();
    return context;
  };
  return {
    save: async (job) => saveSession(await open(job.cwd), job),
    restore: async (query) => restoreSession(await open(query.cwd), query),
    recordPickup: async (id) =>
      recordResumed(options.env ?? process.env, { id, at: new Date().toISOString() }),
    listRecent: async (cwd) => listRecent(await open(cwd)),
  };
}
