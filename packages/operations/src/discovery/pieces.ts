// The handoffs of one session, and of the sessions that continue it, are one piece of work.

import { statSync } from "node:fs";
import type { Candidate } from "@baton-handoff/core/internal/store/discovery";

/** A copy with another focus keeps its original's time, and is then known by its file's. */
function isNewer(one: Candidate, other: Candidate): boolean {
  if (one.time !== other.time) return one.time > other.time;
  const writtenAt = ({ path }: Candidate): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return writtenAt(one) > writtenAt(other);
}

/** An id that was deleted can be given to other work. Only a safety capture is rewritten under its id. */
function canBeParent(parent: Candidate, child: Candidate): boolean {
  return parent.time <= child.time || parent.metadata?.source?.kind === "safety";
}

/**
 * Makes a function that gives the newest handoff of a candidate's piece of work, which may be the candidate
 * itself. A file outside the store counts as being in `ownFolder`.
 */
export function newestFinder<Found extends Candidate>(
  candidates: readonly Found[],
  ownFolder: string,
): (candidate: Found) => Found {
  // Each handoff that has been superseded points to a newer one of its piece.
  const newer = new Map<Found, Found>();
  const newestOf = (candidate: Found): Found => {
    let newest = candidate;
    for (let next = newer.get(newest); next; next = newer.get(newest)) newest = next;
    if (newest !== candidate) newer.set(candidate, newest);
    return newest;
  };
  const join = (one: Found, other: Found): void => {
    const [a, b] = [newestOf(one), newestOf(other)];
    if (a === b) return;
    if (isNewer(a, b)) newer.set(b, a);
    else newer.set(a, b);
  };
  const firstWith = new Map<string, Found>();
  const share = (key: string, candidate: Found): void => {
    const first = firstWith.get(key);
    if (first) join(first, candidate);
    else firstWith.set(key, candidate);
  };

  const children = candidates.filter(({ metadata }) => metadata?.parent !== undefined);
  const byId = new Map<string, Found>();
  for (const candidate of children.length > 0 ? candidates : []) {
    const { id, path, name } = candidate;
    byId.set(id, candidate);
    if (id === path && !byId.has(`${ownFolder}/${name}`)) byId.set(`${ownFolder}/${name}`, candidate);
  }
  for (const child of children) {
    const parentId = child.metadata?.parent ?? "";
    const parent = byId.get(parentId);
    if (parent && canBeParent(parent, child)) join(parent, child);
    else share(parentId, child);
  }
  for (const candidate of candidates) {
    const { id, path, metadata } = candidate;
    if (!metadata?.source?.sessionId) continue;
    const folder = id === path ? ownFolder : id.slice(0, id.indexOf("/"));
    share(`${folder}\n${metadata.source.host}\n${metadata.source.sessionId}`, candidate);
  }
  return newestOf;
}
