// The handoffs of one session, and of the sessions that continue it, are one piece of work.

import { statSync } from "node:fs";
import type { Candidate } from "@baton-handoff/core/internal/store/discovery";

/** The handoffs of one piece of work. */
export interface Piece {
  newest: Candidate;
  handoffs: Candidate[];
}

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

function join(pieces: Map<string, Piece>, one: Piece, other: Piece): void {
  if (one === other) return;
  const [larger, smaller] = one.handoffs.length < other.handoffs.length ? [other, one] : [one, other];
  if (isNewer(smaller.newest, larger.newest)) larger.newest = smaller.newest;
  for (const handoff of smaller.handoffs) {
    larger.handoffs.push(handoff);
    pieces.set(handoff.id, larger);
  }
}

/** Each candidate's piece of work, by its id. A file outside the store counts as being in `ownFolder`. */
export function groupPieces(candidates: readonly Candidate[], ownFolder: string): Map<string, Piece> {
  const pieces = new Map<string, Piece>();
  const byStoreId = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { id, path, name } = candidate;
    pieces.set(id, { newest: candidate, handoffs: [candidate] });
    const storeId = id === path ? `${ownFolder}/${name}` : id;
    if (!byStoreId.has(storeId)) byStoreId.set(storeId, candidate);
  }

  const link = (one: Candidate, other: Candidate): void =>
    join(pieces, pieces.get(one.id) as Piece, pieces.get(other.id) as Piece);
  const firstWith = new Map<string, Candidate>();
  const share = (key: string, candidate: Candidate): void => {
    const first = firstWith.get(key);
    if (first) link(first, candidate);
    else firstWith.set(key, candidate);
  };
  for (const candidate of candidates) {
    const { id, path, metadata } = candidate;
    const { source, parent: parentId } = metadata ?? {};
    if (source?.sessionId) {
      const folder = id === path ? ownFolder : id.slice(0, id.indexOf("/"));
      share(`${folder}\n${source.host}\n${source.sessionId}`, candidate);
    }
    if (parentId === undefined) continue;
    const parent =
      byStoreId.get(parentId) ?? pieces.get(parentId)?.handoffs.find((one) => one.id === parentId);
    if (parent && canBeParent(parent, candidate)) link(parent, candidate);
    else share(parentId, candidate);
  }
  return pieces;
}
