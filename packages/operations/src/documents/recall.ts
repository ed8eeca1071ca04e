import { BatonError, type Source } from "@baton-handoff/core";
import { findPassages, type Passage } from "@baton-handoff/core/internal/capture";
import type { Context } from "../context.js";
import { detectTranscript } from "../sessions/choose.js";
import { findSessions, type SessionRef, sessionHosts } from "../sessions/list.js";
import { loadSource } from "../sources/load.js";
import { loadAncestry } from "../sources/parents.js";
import { findFile, type SourceInput } from "../sources/read.js";

export interface Recalled {
  /** The handoff's own session first, then those that it descends from. */
  passages: (Passage & { host: string; sessionId?: string })[];
  warnings: string[];
}

/** A host may have moved the file since, as archiving does. */
async function findSession(context: Context, source: Source): Promise<SessionRef | undefined> {
  const { host, transcript, sessionId: id } = source;
  const hosts = sessionHosts(context).filter(({ name }) => host === undefined || name === host);
  const path = transcript && findFile(context, transcript);
  const detected = path ? await detectTranscript(context, hosts, path) : undefined;
  if (detected) return { ...detected, id };
  return id ? (await findSessions(context, hosts, { id })).find((session) => session.id === id) : undefined;
}

/** Redacted passages from the transcripts behind a handoff and its parents. */
export async function recall(
  context: Context,
  source: SourceInput,
  keywords: readonly string[],
  { limit = 8 }: { limit?: number } = {},
): Promise<Recalled> {
  const { handoff } = await loadSource(context, source);
  const chain = [handoff, ...(await loadAncestry(context, handoff.parent)).values()];
  const recalled: Recalled = { passages: [], warnings: [] };
  const searched = new Set<string>();
  for (const { source: origin } of chain) {
    if (!origin?.transcript && !origin?.sessionId) continue;
    const session = await findSession(context, origin);
    if (!session) {
      recalled.warnings.push(
        `The transcript of session ${origin.sessionId ?? "unknown"} is not on this machine.`,
      );
      continue;
    }
    const { adapter, path, id } = session;
    const key = JSON.stringify([adapter.name, path, id]);
    if (searched.has(key)) continue;
    searched.add(key);
    const passages = await findPassages(adapter.sessions, path, keywords, {
      id,
      cwd: context.cwd,
      env: context.env,
      limit,
    });
    recalled.passages.push(
      ...passages.map((passage) => ({ ...passage, host: adapter.name, sessionId: origin.sessionId })),
    );
  }
  if (searched.size > 0) return recalled;
  throw new BatonError(
    "not-found",
    recalled.warnings[0] ?? "This handoff names no session, so there is no transcript to search.",
  );
}
