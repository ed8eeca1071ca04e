import type { Piece } from "../budget.js";
import { gap } from "../scrub.js";

/** A stretch of a text, and the piece that decides whether it stays. */
export interface Stretch {
  text: string;
  piece: Piece;
}

/** The stretches that were kept, word for word, with a mark at each gap. Empty when none was. */
export function excerpt(stretches: readonly Stretch[], kept: ReadonlySet<Piece>): string {
  if (!stretches.some(({ piece }) => kept.has(piece))) return "";
  let result = "";
  let skipped = "";
  for (const { text, piece } of stretches) {
    if (!kept.has(piece)) {
      skipped = text;
      continue;
    }
    const marked = result.slice(-10).trimEnd().endsWith(gap) || text.startsWith(gap);
    if (skipped && !marked) result += gap + (skipped.endsWith("\n") ? "\n" : " ");
    result += text;
    skipped = "";
  }
  return (skipped && !result.trimEnd().endsWith(gap) ? result + gap : result).trimEnd();
}
