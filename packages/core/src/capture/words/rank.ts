import type { Piece, Stretch } from "../budget.js";
import { tellingLines } from "../digest/results.js";
import { highest, nthIn, type Priority, priorityOf, weights } from "../weights.js";
import { type Novelty, scoreNovelty } from "./novelty.js";
import { type Segment, segmentsOf } from "./segments.js";
import { widthOf } from "./terms.js";
import { bareReply, isDecision, questionMark, type Turn } from "./turn.js";

export interface RankedTurn {
  turn: Turn;
  stretches: Stretch[];
  /** Decides whether what the turn replies to is shown. */
  replyTo?: Piece;
}

/** A turn up to this wide is kept or cut whole. */
const shortTurn = 140;
const nudge = 40;
/** A turn's number and quotation mark. */
const overhead = 7;
const lastPriority = priorityOf("repeats", 0.95);

/** `lateness` runs from 0 to 1, and puts the later of two equals first. */
function priorityOfSentence({ score, kind }: Novelty, lateness: number, allFit: boolean): Priority {
  const order = 1 - Math.min(0.98, score) - lateness / 1e4;
  if (allFit || kind === "novel") return priorityOf("words", kind === "repeat" ? 2 - lateness : order);
  return kind === "routine"
    ? priorityOf("state", 0.6 + order / 3)
    : priorityOf("repeats", 0.9 - lateness / 2);
}

/** A pasted log gives way before anything the user typed. In a recent turn, its telling lines stay longer. */
function rankPasted(text: string, age: number, telling: Set<string>): Stretch[] {
  const bulk: Piece = { priority: lastPriority, size: text.length };
  if (telling.size === 0) return [{ text, piece: bulk }];
  return text.split(/(?<=\n)/).map((line) => ({
    text: line,
    piece: telling.delete(line.trim())
      ? { priority: nthIn(age === 0 ? "words" : "state", age), size: line.length }
      : bulk,
  }));
}

/** Splits each turn into stretches, and ranks them. */
export function rankTurns(turns: readonly Turn[], budget: number): RankedTurn[] {
  const entries = turns.map((turn, index) => {
    const segments = segmentsOf(turn.text);
    const replyTo: Segment = { text: turn.replyTo ?? "", pasted: false };
    const age = turns.length - 1 - index;
    const decides = isDecision(turn);
    const isNoted = turn.noted && widthOf(turn.text) > bareReply && !questionMark.test(turn.text);
    const { openingOrDecision, recent, decay, acknowledged } = weights.turn;
    const bonus =
      index === 0 || decides ? openingOrDecision : recent * decay ** age + (isNoted ? acknowledged : 0);
    return {
      turn,
      segments,
      replyTo,
      age,
      decides,
      bonus,
      prose: segments.filter(({ pasted }) => !pasted),
    };
  });
  const novelty = new Map<Segment, Novelty | undefined>();
  const said = entries.flatMap(({ prose, bonus }) => prose.map((segment) => ({ segment, bonus })));
  for (const list of [said, entries.map(({ replyTo, bonus }) => ({ segment: replyTo, bonus }))]) {
    const scores = scoreNovelty(
      list.map(({ segment }) => segment.text),
      list.map(({ bonus }) => bonus),
    );
    for (const [index, { segment }] of list.entries()) novelty.set(segment, scores[index]);
  }
  const allFit =
    said.reduce((sum, { segment }) => sum + segment.text.length, overhead * turns.length) <
    budget * weights.turn.allFitShare;
  /** Repeated nudges stay or go together: some of them are only noise. */
  const nudges: Piece = { priority: priorityOf("repeats"), size: 0 };

  return entries.map(({ turn, segments, prose, replyTo, age, decides }, index) => {
    const isEnd = index === 0 || age === 0;
    const rankBy = (segment: Segment, share = 1): Priority => {
      const { score = 0, kind = "repeat" } = novelty.get(segment) ?? {};
      return priorityOfSentence({ score: share * score, kind }, index / turns.length, allFit);
    };

    // A short answer scores little by itself, so it takes the score of its question.
    const answers = decides || questionMark.test(replyTo.text);
    const replyToRank = answers
      ? rankBy(replyTo, decides ? 1 : weights.turn.questionShare)
      : nthIn("spare", age);
    const best = highest(isEnd ? priorityOf("essential") : lastPriority, [
      replyToRank,
      ...prose.map((segment) => rankBy(segment)),
    ]);
    const replyToPiece = turn.replyTo
      ? { priority: decides || (age === 0 && answers) ? best : replyToRank, size: replyTo.text.length }
      : undefined;

    if (widthOf(turn.text) <= shortTurn) {
      const size = turn.text.length + overhead;
      const isNudge = best.tier === "repeats" && widthOf(turn.text) <= nudge;
      if (isNudge) nudges.size += size;
      return {
        turn,
        replyTo: replyToPiece,
        stretches: [{ text: turn.text, piece: isNudge ? nudges : { priority: best, size } }],
      };
    }
    // A turn's first and last sentences frame the rest, so they get half the score of its best one.
    const edgeRank = isEnd ? best : priorityOf(best.tier, (best.order + 1) / 2);
    const logs = age > 5 ? [] : segments.flatMap(({ text, pasted }) => (pasted ? text : []));
    const telling = new Set(tellingLines(logs.join(""), 2));
    const stretches = segments.flatMap((segment): Stretch[] => {
      if (segment.pasted) return rankPasted(segment.text, age, telling);
      const isEdge = segment === prose[0] || segment === prose.at(-1);
      const priority = highest(rankBy(segment), [isEdge ? edgeRank : lastPriority]);
      return [{ text: segment.text, piece: { priority, size: segment.text.length } }];
    });
    return { turn, replyTo: replyToPiece, stretches };
  });
}
