import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionInfo } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Pickup, readPickup } from "@baton-handoff/core/internal/store";
import { pathWithin, realPath } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { type AdapterWith, adapterNamed, adaptersWith, type Context } from "../context.js";

export type SessionHost = AdapterWith<"sessions">;

export interface HostSession extends SessionInfo {
  adapter: SessionHost;
}

export interface SessionSummary extends SessionInfo {
  host: string;
  hostLabel: string;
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

/** Newest first. */
export async function findSessions(
  context: Context,
  hosts: readonly SessionHost[],
  query: { within?: string; id?: string },
): Promise<HostSession[]> {
  // The hosts are read side by side, and the slowest sets the pace.
  const shares = hosts.map(() => 0);
  const lists = hosts.map(async (adapter, index) => {
    const { cwd, env } = context;
    const onProgress = (share: number): void => {
      shares[index] = share;
      context.onProgress?.(Math.min(...shares));
    };
    const sessions = await adapter.sessions.list({ cwd, env, onProgress, ...query });
    shares[index] = 1;
    return sessions.map((session) => Object.assign(session, { adapter }));
  });
  const { within } = query;
  return (await Promise.all(lists))
    .flat()
    .filter((session) => within === undefined || session.cwd === within || isInWorktree(within, session.cwd))
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
}

/** What may be shown of a session: its request is redacted before it is cut. */
export function summarizeSession(
  context: Context,
  adapter: SessionHost,
  session: SessionInfo,
): SessionSummary {
  const { id, path, cwd, commit, updatedAt, ending, headless } = session;
  const branch = session.branch && redactText(session.branch).text;
  const lastRequest = session.lastRequest && safeLine(session.lastRequest);
  const passed = readPickup(context.env, "passed", id);
  const [host, hostLabel] = [adapter.name, labelOf(adapter)];
  return { host, hostLabel, id, path, cwd, branch, commit, updatedAt, ending, headless, lastRequest, passed };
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
