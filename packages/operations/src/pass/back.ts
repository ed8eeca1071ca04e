import { BatonError, type Host } from "@baton-handoff/core";
import { baseNameOf, labelOf } from "@baton-handoff/core/internal/adapter";
import { adaptersWith, type Context } from "../context.js";
import { findSessions, type HostSession, type SessionHost } from "../sessions/list.js";
import { isFolder, isInWorktree } from "../sessions/place.js";
import { loadAncestry } from "../sources/parents.js";
import type { PassOptions } from "./options.js";
import type { Work } from "./work.js";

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
    if (source?.host !== baseNameOf(host) || !source.sessionId) continue;
    const sessions = await findSessions(context, [host], { id: source.sessionId });
    const session = sessions.find(({ id }) => id === source.sessionId);
    if (session) return { session, handoffId };
  }
  return undefined;
}

/** The session to resume instead of starting a new one: as `back` says, or as the user answers, or if there is one. */
export async function chooseOrigin(
  context: Context,
  target: Host,
  { parent, session }: Work,
  options: PassOptions,
  ifPossible = false,
): Promise<Origin | undefined> {
  const host = adaptersWith(context, "sessions").find(({ name }) => name === target.name);
  // Passing a session to its own host asks for a fresh start.
  const isOffered = target.deliver?.kind === "launch" && session?.host !== target.name;
  const mayAsk = isOffered && options.confirm !== undefined && !options.print && !options.headless;
  const origin =
    host && (options.back || ifPossible || mayAsk) ? await findOrigin(context, host, parent) : undefined;
  if (options.back && !origin) {
    const cause = "this work did not come from a session of that host that still exists";
    throw new BatonError("nothing-found", `There is nothing to go back to: ${cause}. Run it without --back.`);
  }
  if (!origin || options.back || ifPossible) return origin;
  const question = `This work came from ${labelOf(target)}. Resume that session with what has happened since?`;
  return (await options.confirm?.(question, true)) ? origin : undefined;
}

/** Some hosts resume a session only from the folder that it began in. That must still be in the work's tree. */
export async function resumeFolder(context: Context, { session }: Origin): Promise<string> {
  const { root } = await context.project();
  const folders = [session.startedIn, session.cwd];
  return folders.find((folder) => folder && isFolder(folder) && isInWorktree(root, folder)) ?? context.cwd;
}
