import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import type { Context } from "../context.js";
import { findWaitingPull } from "../remote/pulled-worktree.js";
import { chooseTranscript, detectTranscript, type SessionChoice, sessionsById } from "../sessions/choose.js";
import { type SessionRef, sessionHosts } from "../sessions/list.js";
import { findFile, isSource, isTranscriptName, type SourceInput } from "./read.js";
import { findByStart } from "./stored.js";

export type Named = { session: SessionRef } | { source: SourceInput };

async function namesSession(context: Context, name: string, host: string | undefined): Promise<boolean> {
  const file = findFile(context, name);
  if (file)
    return (
      isTranscriptName(file) || (await detectTranscript(context, sessionHosts(context), file)) !== undefined
    );
  if (await isSource(context, name)) return false;
  const [handoff] = await findByStart(context, name);
  if (!handoff) return true;
  const [session] = await sessionsById(context, name, host);
  if (!session || session.id === name) return session !== undefined;
  const both = `the handoff ${handoff.id} and the session ${session.id}`;
  throw new BatonError("ambiguous", `${safeLine(name)} is the start of both ${both}. Give more of it.`);
}

/**
 * What an argument that may be a handoff or a session names. Without one, it is what was just pulled here,
 * or else the likeliest session.
 */
export async function findNamed(
  context: Context,
  { source, ...choice }: Omit<SessionChoice, "session"> & { source?: SourceInput },
): Promise<Named> {
  if (typeof source === "object") return { source };
  if (source !== undefined && !(await namesSession(context, source, choice.host))) return { source };
  const pulled = source === undefined && !choice.host && (await findWaitingPull(context));
  if (pulled) return { source: pulled };
  return { session: await chooseTranscript(context, { ...choice, session: source }) };
}
