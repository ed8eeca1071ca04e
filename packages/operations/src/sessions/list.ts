import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionInfo } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { listHostSessions } from "@baton-handoff/core/internal/kit/transcripts";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Pickup, readPassed } from "@baton-handoff/core/internal/store";
import { messageOf, pathWithin, realPath } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { type AdapterWith, adapterNamed, adaptersWith, type Context } from "../context.js";
import { shortenIds, shortIdOf } from "./describe.js";

export type SessionHost = AdapterWith<"sessions">;

/** Which session to read: its host, the file that holds it, and its id unless only a file was named. */
export interface SessionRef {
  adapter: SessionHost;
  path: string;
  id?: string;
  shortId?: string;
}

export interface HostSession extends SessionInfo {
  adapter: SessionHost;
  shortId?: string;
}

export interface SessionSummary extends SessionInfo {
  host: string;
  hostLabel: string;
  /** The start of `id` that tells it from the other sessions. */
  shortId?: string;
  /** The handoff that it was last passed on as. */
  passed?: Pickup;
}

export interface SessionsOptions {
  host?: string;
  /** Every project's sessions, not only this worktree's. */
  all?: boolean;
  /** Default: no limit. */
  limit?: number;
}

/** Whether a directory lies in this worktree, and not in another that is nested inside it. */
export function isInWorktree(root: string, directory: string | undefined): boolean {
  if (directory === undefined) return false;
  const start = realPath(directory);
  if (pathWithin(root, start) === undefined) return false;
  for (let level = start; pathWithin(root, level); level = dirname(level)) {
    if (existsSync(join(level, ".git"))) return false;
  }
  return true;
}

export function sessionHosts(context: Context, host?: string): SessionHost[] {
  return host ? [adapterNamed(context, host, "sessions")] : adaptersWith(context, "sessions");
}

/** Newest first. A host that fails, or a session that cannot be read, is a warning. */
export async function findSessions(
  context: Context,
  hosts: readonly SessionHost[],
  query: { within?: string; id?: string },
): Promise<HostSession[]> {
  // The hosts are read side by side, and the slowest sets the pace.
  const shares = hosts.map(() => 0);
  const lists = hosts.map(async (adapter, index): Promise<HostSession[]> => {
    const { cwd, env, warn: onWarning } = context;
    const onProgress = (share: number): void => {
      shares[index] = share;
      context.onProgress?.(Math.min(...shares));
    };
    try {
      const sessions = await listHostSessions(adapter.sessions, {
        cwd,
        env,
        onProgress,
        onWarning,
        ...query,
      });
      return sessions.map((session) => ({ ...session, adapter }));
    } catch (error) {
      context.warn(`The sessions of ${labelOf(adapter)} could not be listed: ${messageOf(error)}`);
      return [];
    } finally {
      shares[index] = 1;
    }
  });
  const { within, id = "" } = query;
  const listed = (await Promise.all(lists)).flat().filter((session) => session.id.startsWith(id));
  const shortIds = shortenIds(listed.map((session) => session.id));
  for (const session of listed) session.shortId = shortIds.get(session.id);
  return listed
    .filter((session) => within === undefined || session.cwd === within || isInWorktree(within, session.cwd))
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
}

/** What may be shown of a session: its request is redacted before it is cut. */
export function summarizeSession(
  context: Context,
  adapter: SessionHost,
  session: SessionInfo & { shortId?: string },
): SessionSummary {
  const { id, path, cwd, commit, updatedAt, ending, headless } = session;
  return {
    host: adapter.name,
    hostLabel: labelOf(adapter),
    id,
    shortId: shortIdOf(session),
    path,
    cwd,
    branch: session.branch && redactText(session.branch).text,
    commit,
    updatedAt,
    ending,
    headless,
    lastRequest: session.lastRequest && safeLine(session.lastRequest),
    passed: readPassed(context.env, adapter.name, id),
  };
}

export async function listSessions(
  context: Context,
  options: SessionsOptions = {},
): Promise<SessionSummary[]> {
  const within = options.all ? undefined : (await context.project()).root;
  const sessions = await findSessions(context, sessionHosts(context, options.host), { within });
  return sessions
    .slice(0, options.limit)
    .map((session) => summarizeSession(context, session.adapter, session));
}
