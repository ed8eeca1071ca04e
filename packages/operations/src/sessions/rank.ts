import { pathWithin, realPath } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { lineagesOf, maxLater } from "./continued.js";
import { findRepositorySessions, type HostSession, type SessionHost } from "./list.js";
import { passedAt } from "./passed.js";
import { resolveLinks } from "./place.js";

/** How long a limit marks the session that is meant. */
const limitWindowMs = 60 * 60_000;
/** After this long a session is old. */
export const dayMs: number = 24 * 3_600_000;
/** Sessions that were last active this close together are as likely as each other. */
const tieWindowMs = 2 * 60_000;
/** How many of each host's newest sessions are ranked first, which nearly always settles it. */
const firstLook = 50;

type Test = (session: HostSession) => boolean;

/** What the ranking asks of a session. */
interface Tests {
  isWaiting: Test;
  isAttended: Test;
  isInThisWorktree: Test;
  isOfAnotherHost: Test;
  /** In this folder, above it or below it, as opposed to a sibling of it. */
  isInLine: Test;
}

const timeOf = ({ updatedAt }: HostSession): number => Date.parse(updatedAt);
const isAtLimit: Test = ({ ending }) => ending === "usage-limit";
const isRecent: Test = (session) => Date.now() - timeOf(session) <= limitWindowMs;
/** A script's run that has just failed is as much the work in hand as a session at a terminal. */
const hasJustFailed: Test = (session) =>
  isRecent(session) && (session.ending === "error" || session.ending === "context-full");

/** Applies each test in turn, unless no session passes it. */
export function prefer(sessions: readonly HostSession[], ...tests: Test[]): HostSession[] {
  let kept = [...sessions];
  for (const test of tests) if (kept.some(test)) kept = kept.filter(test);
  return kept;
}

function nearNewest(sessions: readonly HostSession[], windowMs: number): HostSession[] {
  const newest = sessions[0] ? timeOf(sessions[0]) : 0;
  return sessions.filter((session) => !(newest - timeOf(session) > windowMs));
}

/** Parallel worktrees meet a limit together, so time does not tell which of the others is meant. */
function amongLimits(limited: readonly HostSession[], tests: Tests): HostSession[] {
  const byWorktree = new Map<string | undefined, HostSession[]>();
  for (const session of prefer(limited, tests.isInThisWorktree)) {
    byWorktree.set(session.worktree, [...(byWorktree.get(session.worktree) ?? []), session]);
  }
  return [...byWorktree.values()].flatMap((sessions) =>
    nearNewest(prefer(sessions, tests.isOfAnotherHost, tests.isInLine), tieWindowMs),
  );
}

function likeliest(sessions: readonly HostSession[], tests: Tests): HostSession[] {
  const isWaitingAtLimit: Test = (session) => isAtLimit(session) && tests.isWaiting(session);
  const limited = sessions.filter((session) => isRecent(session) && isWaitingAtLimit(session));
  if (limited.length > 0) return amongLimits(limited, tests);

  const near = prefer(
    sessions,
    tests.isOfAnotherHost,
    tests.isInThisWorktree,
    tests.isAttended,
    tests.isInLine,
  );
  // On the morning after, a limit in the last hour of work still marks the session that is meant.
  const lastHour = near.some(isRecent) ? near : prefer(nearNewest(near, limitWindowMs), isWaitingAtLimit);
  return prefer(nearNewest(lastHour, tieWindowMs), tests.isWaiting);
}

/** People's sessions. Where work met a limit or was passed on within the day, last week's is not what is meant. */
function contenders(sessions: readonly HostSession[], tests: Tests): HostSession[] {
  const people = prefer(sessions, ({ automated }) => !automated);
  const today = people.filter((session) => Date.now() - timeOf(session) <= dayMs);
  return today.some((session) => isAtLimit(session) || !tests.isWaiting(session)) ? today : people;
}

async function rank(
  context: Context,
  sessions: readonly HostSession[],
  given: Tests,
): Promise<HostSession[]> {
  let left = contenders(sessions, given);
  const { isContinued, isSuccessor } = lineagesOf(context, left);
  // A headless run that was given a handoff holds a person's work.
  const successors = new Set<HostSession>();
  const tests = { ...given, isAttended: (one: HostSession) => given.isAttended(one) || successors.has(one) };
  const newest = left.slice(0, maxLater);
  // Only the winners, and the sessions that they passed over, are worth reading.
  for (;;) {
    const best = likeliest(left, tests);
    const known = successors.size;
    for (const one of newest) {
      const isPassedOver = best.some((winner) => timeOf(one) > timeOf(winner)) && !best.includes(one);
      if (isPassedOver && !tests.isAttended(one) && (await isSuccessor(one))) successors.add(one);
    }
    if (successors.size > known) continue;
    const stale = new Set<HostSession>();
    for (const session of best) if (await isContinued(session)) stale.add(session);
    if (stale.size === 0) return best;
    left = left.filter((session) => !stale.has(session));
  }
}

/** Whether no session that the first look missed could beat the winner. */
function isSettled(winner: HostSession, seen: readonly HostSession[], tests: Tests): boolean {
  const hosts = new Set(seen.map(({ adapter }) => adapter));
  const lastSeen = [...hosts].flatMap(
    (host) => seen.filter(({ adapter }) => adapter === host)[firstLook - 1] ?? [],
  );
  const isIdeal = [tests.isAttended, tests.isOfAnotherHost, tests.isInThisWorktree, tests.isInLine].every(
    (test) => test(winner),
  );
  const hasWon =
    !winner.automated && (isIdeal || (isRecent(winner) && isAtLimit(winner) && tests.isWaiting(winner)));
  // Another machine's clock may have dated the winner in the future.
  const horizon = Math.min(timeOf(winner), Date.now()) - limitWindowMs;
  return lastSeen.every((last) => hasWon && timeOf(last) < horizon);
}

/**
 * The sessions of this repository that the user most likely means: one, or several that are as likely.
 * `sessions` are those that were ranked, newest first. `destination` is the host that the work is going to.
 */
export async function findLikeliest(
  context: Context,
  hosts: readonly SessionHost[],
  destination?: string,
): Promise<{ best: HostSession[]; sessions: HostSession[] }> {
  const newest = await findRepositorySessions(context, hosts, firstLook);
  const { root } = await context.project();
  const here = realPath(context.cwd);
  const tests: Tests = {
    isWaiting: (session) => passedAt(context, session) === undefined,
    isAttended: (session) => !session.headless || hasJustFailed(session),
    isInThisWorktree: ({ worktree }) => worktree === root,
    isOfAnotherHost: ({ adapter }) => adapter.name !== destination,
    isInLine({ cwd = root }) {
      const folder = here === root ? root : resolveLinks(cwd);
      return (pathWithin(here, folder) ?? pathWithin(folder, here)) !== undefined;
    },
  };
  const best = await rank(context, newest, tests);
  if (best.every((winner) => isSettled(winner, newest, tests))) return { best, sessions: newest };
  const sessions = await findRepositorySessions(context, hosts);
  return { best: await rank(context, sessions, tests), sessions };
}
