import { basename, dirname, join, resolve, sep } from "node:path";
import type { Place, SessionQuery } from "@baton-handoff/core";
import { asTime, namesIn } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";

/** What a rollout's file name says. */
export interface Rollout {
  path: string;
  threadId: string;
  /** A revert keeps the thread's id and starts a file with an id of its own. */
  rolloutId: string;
}

const rolloutName = /^rollout-(?:\d{4}-\d\d-\d\d(?:T[\d-]{8})?-)?([^_]+?)(?:_(.+?))?\.jsonl(?:\.zst)?$/;
const folders = ["sessions", "archived_sessions"];

export function rolloutAt(path: string, name: string = basename(path)): Rollout | undefined {
  const [, threadId, rolloutId] = rolloutName.exec(name) ?? [];
  return threadId ? { path, threadId, rolloutId: rolloutId ?? threadId } : undefined;
}

type Filter = Pick<SessionQuery, "id" | "onWarning">;

/** `since` is the year, month and day of the earliest folder to look in. */
function* rolloutsIn(
  directory: string,
  depth: number,
  filter: Filter = {},
  since: string[] = [],
): Generator<Rollout> {
  const [earliest = "", ...finer] = since;
  for (const name of namesIn(directory, filter)) {
    const path = directory + sep + name;
    if (name.startsWith("rollout-")) {
      const rollout = name.includes(filter.id ?? "") ? rolloutAt(path, name) : undefined;
      if (rollout?.threadId.startsWith(filter.id ?? "")) yield rollout;
    } else if (depth > 0 && name >= earliest) {
      yield* rolloutsIn(path, depth - 1, filter, name === earliest ? finer : []);
    }
  }
}

/** The day before a thread began, which its id gives away. Folders go by the local date. */
function dayBefore(id = ""): string[] | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7[\da-f-]{21}$/.exec(id) ?? [];
  return high ? asTime(Number.parseInt(high + low, 16) - 86_400_000)?.split(/[-T]/, 3) : undefined;
}

/** The rollouts in a Codex home, of the threads whose id starts as the filter says. */
export function findRollouts(home: string, filter: Filter = {}): Rollout[] {
  const find = (since?: string[]): Rollout[] =>
    folders.flatMap((folder) => [...rolloutsIn(join(home, folder), 3, filter, since)]);
  const since = dayBefore(filter.id);
  const recent = since ? find(since) : [];
  return recent.length > 0 ? recent : find();
}

/** The rollouts that one may refer to: those beside it, those of the home that it is in, and the user's. */
export function rolloutsAround(path: string, place: Place): Rollout[] {
  const parts = resolve(path).split(sep);
  const depth = parts.findLastIndex((part) => folders.includes(part));
  const homes = new Set([...(depth > 0 ? [parts.slice(0, depth).join(sep)] : []), codexHome(place.env)]);
  return [...rolloutsIn(dirname(path), 0), ...[...homes].flatMap((home) => findRollouts(home))];
}

/** The file beside this one that a later revert of its thread started. */
export function successorOf(path: string): Rollout | undefined {
  const rollout = rolloutAt(path);
  const current = rollout && currentRollouts([...rolloutsIn(dirname(path), 0)]).get(rollout.threadId);
  return current?.rolloutId === rollout?.rolloutId ? undefined : current;
}

/** Each thread's current file. Rollout ids grow with time; the times in names are local, and may not. */
export function currentRollouts(rollouts: Rollout[]): Map<string, Rollout> {
  const age = ({ threadId, rolloutId }: Rollout): string => (rolloutId === threadId ? "" : rolloutId);
  const current = new Map<string, Rollout>();
  for (const rollout of rollouts) {
    const other = current.get(rollout.threadId);
    if (!other || age(rollout) > age(other)) current.set(rollout.threadId, rollout);
  }
  return current;
}
