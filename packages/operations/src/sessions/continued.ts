import { createHash } from "node:crypto";
import type { SessionEvent } from "@baton-handoff/core";
import { readSession } from "@baton-handoff/core/internal/kit/transcripts";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import type { HostSession } from "./list.js";
import { passedAt } from "./passed.js";

/** How many later sessions are read to see where they came from. */
export const maxLater = 8;

/** What shows where a session came from. */
interface Lineage {
  /** The handoffs that were delivered to it. */
  handoffs: Set<string>;
  /** A hash of each message in order. A fork begins with all of its original's. */
  messages: string[];
}

async function readLineage(context: Context, { adapter, path, id }: HostSession): Promise<Lineage> {
  const lineage: Lineage = { handoffs: new Set(), messages: [] };
  const onEvent = (event: SessionEvent): void => {
    if (event.type === "handoff") lineage.handoffs.add(event.id);
    if (event.type !== "user" && event.type !== "agent") return;
    lineage.messages.push(createHash("sha256").update(event.text).digest("base64"));
  };
  const { cwd, env } = context;
  // A session that cannot be read continues nothing. Choosing it reports the cause.
  await readSession(adapter.sessions, path, { id, cwd, env, skim: true, onEvent }).catch(() => undefined);
  return lineage;
}

function isForkOf(later: Lineage, { messages }: Lineage): boolean {
  const copies = messages.every((message, index) => later.messages[index] === message);
  return messages.length > 0 && later.messages.length > messages.length && copies;
}

/** Questions about where sessions came from. Each takes reading, so ask only where the answer matters. */
export interface Lineages {
  /** Whether a later session was given one of its handoffs or, after a limit, is a fork of it. */
  isContinued(session: HostSession): Promise<boolean>;
  /** Whether it was given a handoff. */
  isSuccessor(session: HostSession): Promise<boolean>;
}

/** `sessions` are newest first. None is read twice. */
export function lineagesOf(context: Context, sessions: readonly HostSession[]): Lineages {
  const lineages = new Map<HostSession, Lineage>();
  const lineageOf = async (session: HostSession): Promise<Lineage> => {
    const lineage = lineages.get(session) ?? (await readLineage(context, session));
    lineages.set(session, lineage);
    return lineage;
  };
  const isFork = async (other: HostSession, session: HostSession): Promise<boolean> =>
    session.ending === "usage-limit" &&
    other.adapter === session.adapter &&
    other.worktree === session.worktree &&
    isForkOf(await lineageOf(other), await lineageOf(session));
  const stoppedAt = (session: HostSession): number =>
    Math.min(Date.parse(session.updatedAt), passedAt(context, session) ?? Infinity);

  return {
    async isContinued(session) {
      const stopped = stoppedAt(session);
      const later = sessions
        .filter(({ updatedAt }) => Date.parse(updatedAt) > stopped)
        .filter((other) => stoppedAt(other) > stopped);
      const handoffs = later.length > 0 ? await sessionHandoffs(context, session.id) : [];
      const received = ({ handoffs: delivered }: Lineage): boolean =>
        handoffs.some(({ id, path }) => delivered.has(id) || delivered.has(path));
      for (const other of later.slice(0, maxLater)) {
        if (handoffs.length > 0 && received(await lineageOf(other))) return true;
        if (await isFork(other, session)) return true;
      }
      return false;
    },
    isSuccessor: async (session) => (await lineageOf(session)).handoffs.size > 0,
  };
}
