import type { Context } from "../context.js";
import { findSessions, type SessionHost } from "../sessions/list.js";
import { loadAncestry } from "../sources/parents.js";

/** A session that the work left earlier, and can return to. */
export interface Origin {
  sessionId: string;
  /** The handoff that it left as. */
  handoffId: string;
}

/** The nearest session of this host in the chain of handoffs that starts at `parent`, if it still exists. */
export async function findOrigin(
  context: Context,
  host: SessionHost,
  parent: string | undefined,
): Promise<Origin | undefined> {
  for (const [handoffId, { source }] of await loadAncestry(context, parent)) {
    if (source?.host !== host.name || !source.sessionId) continue;
    const [session] = await findSessions(context, [host], { id: source.sessionId });
    if (session) return { sessionId: session.id, handoffId };
  }
  return undefined;
}
