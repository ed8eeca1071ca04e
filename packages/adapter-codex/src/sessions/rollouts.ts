import { basename, dirname, join, resolve, sep } from "node:path";
import type { Place } from "@baton-handoff/core/internal/system";
import { entriesOf } from "@baton-handoff/core/internal/system";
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

function* rolloutsIn(directory: string, depth: number): Generator<Rollout> {
  for (const entry of entriesOf(directory)) {
    const path = directory + sep + entry.name;
    const rollout = rolloutAt(path, entry.name);
    if (rollout) yield rollout;
    else if (depth > 0 && !entry.isFile()) yield* rolloutsIn(path, depth - 1);
  }
}

function rolloutsOfHome(home: string): Rollout[] {
  return folders.flatMap((folder) => [...rolloutsIn(join(home, folder), 3)]);
}

export function allRollouts(place: Place): Rollout[] {
  return rolloutsOfHome(codexHome(place.env));
}

/** The rollouts that one may refer to: those beside it, those of the home that it is in, and the user's. */
export function rolloutsAround(path: string, place: Place): Rollout[] {
  const parts = resolve(path).split(sep);
  const depth = parts.findLastIndex((part) => folders.includes(part));
  const homes = new Set([...(depth > 0 ? [parts.slice(0, depth).join(sep)] : []), codexHome(place.env)]);
  return [...rolloutsIn(dirname(path), 0), ...[...homes].flatMap(rolloutsOfHome)];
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
