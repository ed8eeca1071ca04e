import type { Context } from "../context.js";
import { findSessions, type HostSession, type SessionHost, sessionHosts } from "./list.js";

/** The host and session whose agent is running Baton. The host may not have written the session yet. */
export interface CallingAgent {
  adapter: SessionHost;
  id: string;
}

/** A host that starts another passes its variables on, so several hosts may claim the call. */
function claims(context: Context, host?: string): CallingAgent[] {
  return sessionHosts(context, host).flatMap((adapter) => {
    try {
      const id = adapter.sessions.calling(context);
      return id ? [{ adapter, id }] : [];
    } catch {
      // A host that cannot say is not the caller. Listing its sessions reports the failure.
      return [];
    }
  });
}

/** The calling session as its host lists it. Of several claims, the one that was last active wins. */
export async function findCallingSession(context: Context, host?: string): Promise<HostSession | undefined> {
  const found = claims(context, host).map(async ({ adapter, id }) =>
    (await findSessions(context, [adapter], { id })).filter((session) => session.id === id),
  );
  return (await Promise.all(found))
    .flat()
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))[0];
}

/** The same session, also before its host has written it. Nothing is read unless several hosts claim the call. */
export async function findCaller(context: Context): Promise<CallingAgent | undefined> {
  const [first, ...others] = claims(context);
  return (others.length > 0 ? await findCallingSession(context) : undefined) ?? first;
}
