import type { Role } from "../../model/index.js";
import { splitFences } from "../blocks.js";
import { excerpt, type Part, type Piece } from "../budget.js";
import { withoutDecoration } from "../prose.js";
import { blockQuote } from "../quote.js";
import { gap } from "../redactor.js";
import { priorityOf, type Tier } from "../weights.js";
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
  tier: Tier;
  /** How many characters are in that tier. The rest takes spare budget, up to as much again. */
  length: number;
  /** Its headings are worth having alone, as the steps of a plan are. */
  outline?: boolean;
}

interface Point {
  text: string;
  /** The lowest stay longest. */
  order: number;
}

const title = /^(?:#{1,6} .*|(?:\d{1,3}[.)] |\*\*).{0,80}:\**)\s*$/;
const numbered = /^\d{1,3}[.)] /;
/** Code up to this long is usually a command or an error, and part of its sentence. */
const shortCode = 200;

function pointsOf(text: string, outline: boolean): Point[] {
  const segments = splitFences(text)
    .flatMap((block) => (block.fenced ? [{ text: block.text, pasted: true }] : segmentsOf(block.text)))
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
  tier,
  length,
  outline = false,
}: Passage): Part {
  const points = pointsOf(withoutDecoration(text), outline);
  const stretches = points.map(({ text: own, order }, index) => {
    const isEdge = own.length < length / 2 && (index === 0 || (index === points.length - 1 && !outline));
    const piece: Piece = { priority: priorityOf("spare", 1), size: own.length };
    return { text: own, piece, order: isEdge ? 0 : order };
  });
  const pieces: Piece[] = [];
  let total = 0;
  for (const { piece } of stretches.toSorted((a, b) => a.order - b.order)) {
    if (total + piece.size > 2 * length) continue;
    total += piece.size;
    piece.priority = priorityOf(
      total <= length ? tier : "spare",
      total / (total <= length ? length : 2 * length),
    );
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
      if (tier === "spare" || stretches.every(({ piece }) => kept.has(piece))) return undefined;
      return pieces.some((piece) => kept.has(piece)) ? `parts of ${noun}` : noun;
    },
  };
}
