import type { SessionInfo, SessionQuery } from "@baton-handoff/core";
import { baseNameOf, labelOf } from "@baton-handoff/core/internal/adapter";
import { listHostSessions } from "@baton-handoff/core/internal/kit/transcripts";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { type Pickup, readPassed } from "@baton-handoff/core/internal/store";
import { messageOf, realPath } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { type AdapterWith, adapterNamed, adaptersWith, type Context } from "../context.js";
import { shortenIds, shortIdOf } from "./describe.js";
import { repositoryRoots, worktreeOf } from "./place.js";

export type SessionHost = AdapterWith<"sessions">;

/** Which session to read: its host, the file that holds it, and its id unless only a file was named. */
export interface SessionRef {
  adapter: SessionHost;
  path: string;
  id?: string;
  shortId?: string;
  /** As the listing had them, if it was listed. */
  cwd?: string;
  open?: boolean;
}

export interface HostSession extends SessionInfo {
  adapter: SessionHost;
  shortId?: string;
  /** The top of its worktree, when it was found by place. */
  worktree?: string;
}

export interface SessionSummary extends SessionInfo {
  host: string;
  hostLabel: string;
  /** The start of `id` that tells it from the other sessions. */
  shortId?: string;
  /** The handoff that it was last passed on as. */
  passed?: Pickup;
  /** In a search: the line of the user's that matches best. */
  match?: string;
}

/** Every host that has sessions, or the named one and its profiles. */
export function sessionHosts(context: Context, host?: string): SessionHost[] {
  const hosts = adaptersWith(context, "sessions");
  if (!host) return hosts;
  const named = adapterNamed(context, host, "sessions");
  return hosts.filter((each) => each === named || each.profileOf === named.name);
}

/** A profile may have the folder that its host lists too. */
function withoutRepeats(sessions: readonly HostSession[]): HostSession[] {
  if (sessions.every(({ adapter }) => !adapter.profileOf)) return [...sessions];
  const seen = new Set<string>();
  return sessions.filter(({ id, path }) => seen.size < seen.add(`${realPath(path)}\n${id}`).size);
}

/** Newest first. A host that fails, or a session that cannot be read, is a warning. */
export async function findSessions(
  context: Context,
  hosts: readonly SessionHost[],
  query: Pick<SessionQuery, "within" | "withinAny" | "id" | "limit">,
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
  const listed = withoutRepeats(
    (await Promise.all(lists)).flat().filter(({ id }) => id.startsWith(query.id ?? "")),
  );
  const shortIds = shortenIds(listed.map((session) => session.id));
  for (const session of listed) session.shortId = shortIds.get(session.id);
  const roots = query.withinAny ?? (query.within === undefined ? undefined : [query.within]);
  const kept = roots ? inWorktrees(listed, roots) : listed;
  // Sessions of a repository inside this one may have used up a host's limit.
  if (query.limit && listed.length >= query.limit && kept.length < listed.length) {
    return findSessions(context, hosts, { ...query, limit: undefined });
  }
  return kept.sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
}

/** The sessions that last worked in one of these worktrees. */
function inWorktrees(sessions: readonly HostSession[], roots: readonly string[]): HostSession[] {
  const byFolder = new Map<string | undefined, string | undefined>();
  return sessions.filter((session) => {
    if (!byFolder.has(session.cwd)) byFolder.set(session.cwd, worktreeOf(roots, session.cwd));
    session.worktree = byFolder.get(session.cwd);
    return session.worktree !== undefined;
  });
}

/** The sessions of all this repository's worktrees, newest first. */
export async function findRepositorySessions(
  context: Context,
  hosts: readonly SessionHost[],
  limit?: number,
): Promise<HostSession[]> {
  const roots = await repositoryRoots(context);
  // A host may know only `within`, which must then not hide the other worktrees.
  return findSessions(
    context,
    hosts,
    roots.length === 1 ? { within: roots[0], limit } : { withinAny: roots, limit },
  );
}

/** What may be shown of a session: its request is redacted before it is cut. */
export function summarizeSession(
  context: Context,
  adapter: SessionHost,
  session: SessionInfo & { shortId?: string },
): SessionSummary {
  const { id, path, cwd, commit, updatedAt, ending, headless } = session;
  const passed = readPassed(context.env, baseNameOf(adapter), id);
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
    resetsAt: session.resetsAt,
    headless,
    automated: session.automated,
    open: session.open,
    lastRequest: session.lastRequest && safeLine(session.lastRequest),
    passed: passed && { id: passed.id, to: passed.to, at: passed.at },
  };
}
