import { BatonError, type Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { adaptersWith, type Context } from "../context.js";
import { findSessions, type HostSession, type SessionHost } from "../sessions/list.js";
import { loadAncestry } from "../sources/parents.js";
import type { PassOptions } from "./options.js";

/** A session that the work left earlier, and can return to. */
export interface Origin {
  session: HostSession;
  /** The handoff that it left as. */
  handoffId: string;
}

/** The nearest session of this host in the chain of handoffs that starts at `parent`, if it still exists. */
async function findOrigin(
  context: Context,
  host: SessionHost,
  parent: string | undefined,
): Promise<Origin | undefined> {
  for (const [handoffId, { source }] of await loadAncestry(context, parent)) {
    if (source?.host !== host.name || !source.sessionId) continue;
    const sessions = await findSessions(context, [host], { id: source.sessionId });
    const session = sessions.find(({ id }) => id === source.sessionId);
    if (session) return { session, handoffId };
  }
  return undefined;
}

/** The session to resume instead of starting a new one: as `back` says, or as the user answers. */
export async function chooseOrigin(
  context: Context,
  target: Host,
  parent: string | undefined,
  options: PassOptions,
): Promise<Origin | undefined> {
  const host = adaptersWith(context, "sessions").find(({ name }) => name === target.name);
  const mayAsk =
    options.confirm !== undefined && !options.print && !options.headless && target.deliver?.kind === "launch";
  const origin = host && (options.back || mayAsk) ? await findOrigin(context, host, parent) : undefined;
  if (options.back && !origin) {
    const cause = "this work did not come from a session of that host that still exists";
    throw new BatonError("nothing-found", `There is nothing to go back to: ${cause}. Run it without --back.`);
  }
  if (!origin || options.back) return origin;
  const question = `This work came from ${labelOf(target)}. Resume that session with what has happened since?`;
  return (await options.confirm?.(question)) ? origin : undefined;
}
