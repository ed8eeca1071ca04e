import type { Role } from "../../model/index.js";
import { type Part, type Piece, ranks } from "../budget.js";
import { withoutDecoration } from "../prose.js";
import { blockQuote } from "../quote.js";
import { gap } from "../scrub.js";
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
  /** Its headings are worth having alone, as the steps of a plan are. */
  outline?: boolean;
}

interface Point {
  text: string;
  /** The lowest stay longest. */
  order: number;
}

const fence = /(^[ \t]*(?:```|~~~).*\n[\s\S]*?(?:^[ \t]*(?:```|~~~)[ \t]*$\n*|(?![\s\S])))/m;
const title = /^(?:#{1,6} .*|(?:\d{1,3}[.)] |\*\*).{0,80}:\**)\s*$/;
const numbered = /^\d{1,3}[.)] /;
/** Code up to this long is usually a command or an error, and part of its sentence. */
const shortCode = 200;

function pointsOf(text: string, outline: boolean): Point[] {
  const segments = text
    .split(fence)
    .flatMap((block, index) => (index % 2 === 1 ? [{ text: block, pasted: true }] : segmentsOf(block)))
    .filter((segment) => segment.text !== "");
  const points: Point[] = [];
  let depth = 0;
  let waiting = "";
  for (const { text: own, pasted } of segments) {
    const isCode = pasted && own.length > shortCode;
    if (title.test(own) && !pasted) {
      depth = 0;
      // A title with nothing under it says nothing, so it stays or goes with its first sentence.
      if (outline) points.push({ text: own, order: own.startsWith("*") ? 2 : own.search(/[^#]/) / 10 });
      else waiting += own;
      continue;
    }
    depth = numbered.test(own) ? 1 : depth + 1;
    points.push({ text: waiting + own, order: isCode ? segments.length : depth });
    waiting = "";
  }
  return waiting ? [...points, { text: waiting, order: 1 }] : points;
}

/** A long text of the agent's, quoted. It keeps its ends, its outline, and the start of each point. */
export function passagePart({
  role,
  heading,
  lead,
  text,
  noun,
  rank,
  length,
  outline = false,
}: Passage): Part {
  const points = pointsOf(withoutDecoration(text), outline);
  const stretches = points.map(({ text: own, order }, index) => {
    const isEdge = own.length < length / 2 && (index === 0 || (index === points.length - 1 && !outline));
    const piece: Piece = { rank, size: own.length };
    return { text: own, piece, order: isEdge ? 0 : order };
  });
  const pieces: Piece[] = [];
  let total = 0;
  for (const { piece } of stretches.toSorted((a, b) => a.order - b.order)) {
    if (total + piece.size > 2 * length) continue;
    total += piece.size;
    piece.rank = total <= length ? rank + (0.9 * total) / length : ranks.spare + (0.4 * total) / length;
    pieces.push(piece);
  }
  return {
    role,
    heading,
    pieces,
    render(kept) {
      // A gap's mark joins the line before it, unless that closes a fence.
      const shown = excerpt(stretches, kept).replace(/(?<![\n`~])\n+\[…\](?=\n|$)/g, ` ${gap}`);
      return shown && [lead, blockQuote(shown)].filter(Boolean).join("\n\n");
    },
    describeCut(kept) {
      if (rank >= ranks.spare || stretches.every(({ piece }) => kept.has(piece))) return undefined;
      return pieces.some((piece) => kept.has(piece)) ? `parts of ${noun}` : noun;
    },
  };
}
