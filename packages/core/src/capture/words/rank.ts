import { type Piece, ranks } from "../budget.js";
import type { Stretch } from "./excerpt.js";
import { scoreNovelty } from "./novelty.js";
import { segmentsOf } from "./segments.js";
import { widthOf } from "./terms.js";
import type { Turn } from "./turn.js";

/** A turn up to this long is kept or cut whole. */
const shortTurn = 140;
const nudge = 40;
/** The number and the quotation mark. */
const overhead = 7;

/** Splits each turn into stretches, and ranks them. */
export function rankTurns(turns: readonly Turn[], budget: number): Stretch[][] {
  const segmented = turns.map(({ text }) => segmentsOf(text));
  const prose = segmented.flat().filter(({ pasted }) => !pasted);
  const scores = scoreNovelty(prose.map(({ text }) => text));
  const novelty = new Map(prose.map((segment, index) => [segment, { ...scores[index], index }]));
  const allFit = prose.reduce((sum, { text }) => sum + text.length, overhead * turns.length) < budget * 0.6;
  const nudges: Piece = { rank: allFit ? ranks.words + 0.999 : ranks.repeats, size: 0 };

  return turns.map((turn, turnIndex) => {
    const segments = segmented[turnIndex] ?? [];
    const isEnd = turnIndex === 0 || turnIndex === turns.length - 1;
    const spoken = segments.filter(({ pasted }) => !pasted);
    const rankOf = (segment: (typeof segments)[number]): number => {
      const { score = 0, repeated, index = 0 } = novelty.get(segment) ?? {};
      const lateness = index / (prose.length * 1e4);
      const isEdge = segment === spoken[0] || segment === spoken.at(-1);
      if (isEnd && isEdge) return ranks.essential + (turnIndex === 0 ? 0.02 : 0.01);
      if (turn.decisive && isEdge) return ranks.words + 0.2 - lateness;
      if (repeated && !allFit) return ranks.repeats + 0.9 - index / (prose.length * 2);
      return ranks.words + 0.99 - Math.min(0.98, score + (isEnd ? 0.15 : 0)) - lateness;
    };
    if (widthOf(turn.text) <= shortTurn) {
      const rank = Math.min(isEnd ? ranks.essential + 0.02 : ranks.repeats + 0.9, ...spoken.map(rankOf));
      const size = turn.text.length + overhead;
      const isNudge = rank >= ranks.repeats && widthOf(turn.text) <= nudge;
      if (isNudge) nudges.size += size;
      return [{ text: turn.text, piece: isNudge ? nudges : { rank, size } }];
    }
    return segments.map((segment) => ({
      text: segment.text,
      piece: { rank: segment.pasted ? ranks.repeats + 0.95 : rankOf(segment), size: segment.text.length },
    }));
  });
}
