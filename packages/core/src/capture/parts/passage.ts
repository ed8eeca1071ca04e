import type { Role } from "../../model/index.js";
import { splitFences } from "../blocks.js";
import { excerpt, type Part, type Piece } from "../part.js";
import { withoutDecoration } from "../prose.js";
import { blockQuote } from "../quote.js";
import { gap } from "../redactor.js";
import { nthIn, priorityOf, type Tier } from "../weights.js";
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
  /** How many characters are in that tier, and the tier of the rest. */
  length: number;
  rest: Tier;
  /** A plan is whole, as it was written, whenever it fits. Otherwise its headings are worth having alone. */
  isPlan?: boolean;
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
export function passagePart(passage: Passage): Part {
  const { role, heading, lead, text, noun, tier, length, rest, isPlan = false } = passage;
  const points = pointsOf(withoutDecoration(text), isPlan);
  let offset = 0;
  const stretches = points.map(({ text: own, order }, index) => {
    offset += own.length;
    const isEdge =
      own.length < length / 2 &&
      (index === 0 || offset < length / 4 || (index === points.length - 1 && !isPlan));
    const piece: Piece = { priority: priorityOf(rest), size: own.length };
    return { text: own, piece, order: isEdge ? 0 : order };
  });
  let total = 0;
  for (const { piece } of stretches.toSorted((a, b) => a.order - b.order)) {
    const isFirst = total + piece.size <= length;
    if (isFirst || piece.size < length) total += piece.size;
    piece.priority = isFirst
      ? priorityOf(tier, total / length)
      : nthIn(rest, (5 * (total + piece.size)) / length);
  }
  const whole: Piece = {
    priority: priorityOf(tier === "plan" ? tier : rest, tier === "plan" ? -1 : 1),
    size: text.length,
  };
  const isWhole = (kept: ReadonlySet<Piece>): boolean =>
    kept.has(whole) || stretches.every(({ piece }) => kept.has(piece));
  return {
    role,
    heading,
    pieces: [...(isPlan ? [whole] : []), ...stretches.map(({ piece }) => piece)],
    render(kept) {
      // A gap's mark joins the line before it, unless that closes a fence.
      const shown = kept.has(whole)
        ? text.trim()
        : excerpt(stretches, kept).replace(/(?<![\n`~])\n+\[…\](?=\n|$)/g, ` ${gap}`);
      return shown && [lead, blockQuote(shown)].filter(Boolean).join("\n\n");
    },
    describeCut(kept) {
      if (isWhole(kept)) return undefined;
      return stretches.some(({ piece }) => kept.has(piece)) ? `parts of ${noun}` : noun;
    },
  };
}
