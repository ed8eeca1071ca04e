import type { Launcher, Place, SessionInfo, Sessions } from "@baton-handoff/core";
import { realPath } from "@baton-handoff/core/internal/system";
import { listDescendants } from "./processes.js";

export interface StartedHost extends Place {
  launcher: Launcher;
  sessions: Sessions;
  /** The session that the launch named. */
  sessionId?: string;
  /** Undefined once the host has exited. */
  pid(): number | undefined;
}

/** Call this before the host starts. It returns the function that finds the session which the host is in. */
export function trackSession(host: StartedHost): () => Promise<SessionInfo | undefined> {
  const { cwd, env, launcher, sessions } = host;
  const startedAt = new Date().toISOString();
  let id = host.sessionId;
  return async () => {
    const pid = host.pid();
    if (pid && launcher.currentSession) {
      id = (await launcher.currentSession({ cwd, env, pids: await listDescendants(pid) })) ?? id;
    }
    if (id) return (await sessions.list({ cwd, env, id })).find((session) => session.id === id);
    const nearby = await sessions.list({ cwd, env, within: realPath(cwd) });
    return nearby.find(({ updatedAt }) => updatedAt >= startedAt);
  };
}
