import type { Role } from "../../model/index.js";
import { type Part, type Piece, ranks } from "../budget.js";
import { blockQuote } from "../quote.js";
import { excerpt } from "../words/excerpt.js";
import { segmentsOf } from "../words/segments.js";

interface Passage {
  role: Role;
  heading: string;
  /** A line of ours above the quotation. */
  lead?: string;
  /** Redacted. */
  text: string;
  /** What it is called when it is cut. */
  noun: string;
  rank: number;
  /** How many characters have that rank. The rest takes spare budget, up to as much again. */
  length: number;
}

const outlineLine = /^(?:#{1,6} |\d{1,3}[.)] |\*\*)/;

/** A long text of the agent's, quoted. It keeps its ends, its outline, and the start of each point. */
export function passagePart({ role, heading, lead, text, noun, rank, length }: Passage): Part {
  const segments = segmentsOf(text.trim());
  let depth = 0;
  let fenced = false;
  const stretches = segments.map((segment, index) => {
    const fences = segment.text.match(/^\s*(?:```|~~~)/gm)?.length ?? 0;
    const isCode = segment.pasted || fenced || fences > 0;
    if (fences % 2 === 1) fenced = !fenced;
    if (!isCode) depth = outlineLine.test(segment.text) ? 0 : depth + 1;
    const isEdge = index === 0 || index === segments.length - 1;
    const piece: Piece = { rank, size: segment.text.length };
    return { text: segment.text, piece, order: isCode ? segments.length : isEdge ? 0 : depth };
  });
  const pieces: Piece[] = [];
  let total = 0;
  for (const { piece } of stretches.toSorted((a, b) => a.order - b.order)) {
    if (total + piece.size > 2 * length && total > 0) break;
    total += piece.size;
    piece.rank = total <= length ? rank + (0.9 * total) / length : ranks.spare + (0.4 * total) / length;
    pieces.push(piece);
  }
  return {
    role,
    heading,
    pieces,
    render(kept) {
      const shown = excerpt(stretches, kept);
      return shown && [lead, blockQuote(shown)].filter(Boolean).join("\n\n");
    },
    describeCut(kept) {
      if (rank >= ranks.spare || stretches.every(({ piece }) => kept.has(piece))) return undefined;
      return pieces.some((piece) => kept.has(piece)) ? `parts of ${noun}` : noun;
    },
  };
}
