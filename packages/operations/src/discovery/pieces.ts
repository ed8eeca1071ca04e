// The handoffs of one session, and of the sessions that continue it, are one piece of work.

import { statSync } from "node:fs";
import type { Candidate } from "@baton-handoff/core/internal/store/discovery";

/** What ties a handoff to others. */
interface Links {
  /** For a file outside the store: the id that it would have there. */
  alias: string | undefined;
  /** Its host and session, within its project. */
  session: string | undefined;
  parent: string | undefined;
  isSafety: boolean;
}

export interface Linked extends Links, Pick<Candidate, "id" | "path" | "time"> {
  /** Set by `joinPieces` on all but the newest of a piece of work: a newer one of that piece. */
  newer?: this;
}

/** A file outside the store counts as being in `ownFolder`. */
export function linksOf({ id, path, name, metadata }: Candidate, ownFolder: string): Links {
  const source = metadata?.source;
  const folder = id === path ? ownFolder : id.slice(0, id.indexOf("/"));
  return {
    alias: id === path ? `${ownFolder}/${name}` : undefined,
    // Joined, since a string that is cut from a head, or added to one that is, keeps the whole head in memory.
    session: source?.sessionId ? [folder, source.host, source.sessionId].join("\n") : undefined,
    parent: metadata?.parent,
    isSafety: source?.kind === "safety",
  };
}

/** The candidates, sorted into pieces of work. */
export function inPieces(candidates: readonly Candidate[], ownFolder: string): (Candidate & Linked)[] {
  const linked = candidates.map((candidate) => Object.assign(linksOf(candidate, ownFolder), candidate));
  joinPieces(linked);
  return linked;
}

/** A copy with another focus keeps its original's time, and is then known by its file's. */
function isNewer(one: Linked, other: Linked): boolean {
  if (one.time !== other.time) return one.time > other.time;
  const writtenAt = ({ path }: Linked): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return writtenAt(one) > writtenAt(other);
}

/** An id that was deleted can be given to other work. Only a safety capture is rewritten under its id. */
function canBeParent(parent: Linked, child: Linked): boolean {
  return parent.time <= child.time || parent.isSafety;
}

/** After `joinPieces`, the newest handoff of this one's piece of work, which may be itself. */
export function newestOf<Found extends Linked>(candidate: Found): Found {
  let newest = candidate;
  while (newest.newer) newest = newest.newer;
  if (newest !== candidate) candidate.newer = newest;
  return newest;
}

function join(one: Linked, other: Linked): void {
  const a = newestOf(one);
  const b = newestOf(other);
  if (a === b) return;
  if (isNewer(a, b)) b.newer = a;
  else a.newer = b;
}

/** Sorts the handoffs into pieces of work, by setting `newer`. */
export function joinPieces(candidates: readonly Linked[]): void {
  const firstWith = new Map<string, Linked>();
  const share = (key: string, candidate: Linked): void => {
    const first = firstWith.get(key);
    if (first) join(first, candidate);
    else firstWith.set(key, candidate);
  };

  const children = candidates.filter(({ parent }) => parent !== undefined);
  const byId = new Map<string, Linked>();
  for (const candidate of children.length > 0 ? candidates : []) {
    const { id, alias } = candidate;
    byId.set(id, candidate);
    if (alias && !byId.has(alias)) byId.set(alias, candidate);
  }
  for (const child of children) {
    const parent = byId.get(child.parent ?? "");
    if (parent && canBeParent(parent, child)) join(parent, child);
    else share(child.parent ?? "", child);
  }
  for (const candidate of candidates) if (candidate.session) share(candidate.session, candidate);
}
