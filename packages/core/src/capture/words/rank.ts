import { graded, type Piece, ranks } from "../budget.js";
import { tellingLines } from "../telling-lines.js";
import type { Stretch } from "./excerpt.js";
import { type Novelty, scoreNovelty } from "./novelty.js";
import { type Segment, segmentsOf } from "./segments.js";
import { widthOf } from "./terms.js";
import { bareReply, questionMark, replyLead, type Turn } from "./turn.js";

export interface RankedTurn {
  turn: Turn;
  stretches: Stretch[];
  /** Decides whether the turn's context is shown. */
  context?: Piece;
}

/** A turn up to this wide is kept or cut whole. */
const shortTurn = 140;
const nudge = 40;
/** A turn's number and quotation mark. */
const overhead = 7;
/** Words that take less than this share of the budget are all kept, however they repeat. */
const modestShare = 0.65;
const lastRank = ranks.repeats + 0.95;

/** `lateness` runs from 0 to 1, and puts the later of two equals first. */
function rankOf({ score, kind }: Novelty, lateness: number, modest: boolean): number {
  const within = 0.99 - Math.min(0.98, score) - lateness / 1e4;
  if (modest || kind === "novel") return ranks.words + (kind === "repeat" ? 0.999 - lateness / 200 : within);
  return kind === "routine" ? ranks.state + 0.6 + within / 3 : ranks.repeats + 0.9 - lateness / 2;
}

/** A pasted log gives way before anything the user typed. In a recent turn, its telling lines stay longer. */
function rankPasted(text: string, age: number, telling: Set<string>): Stretch[] {
  const bulk: Piece = { rank: lastRank, size: text.length };
  if (telling.size === 0) return [{ text, piece: bulk }];
  return text.split(/(?<=\n)/).map((line) => ({
    text: line,
    piece: telling.delete(line.trim())
      ? { rank: graded(age === 0 ? ranks.words : ranks.state, age), size: line.length }
      : bulk,
  }));
}

/** Splits each turn into stretches, and ranks them. */
export function rankTurns(turns: readonly Turn[], budget: number): RankedTurn[] {
  const entries = turns.map((turn, index) => {
    const segments = segmentsOf(turn.text);
    const context: Segment = { text: turn.context ?? "", pasted: false };
    const age = turns.length - 1 - index;
    const isDecision = turn.context !== undefined && !turn.context.startsWith(replyLead);
    const isNoted = turn.noted && widthOf(turn.text) > bareReply && !questionMark.test(turn.text);
    const bonus = index === 0 || isDecision ? 0.2 : 0.15 * 0.7 ** age + (isNoted ? 0.12 : 0);
    return {
      turn,
      segments,
      context,
      age,
      isDecision,
      bonus,
      prose: segments.filter(({ pasted }) => !pasted),
    };
  });
  const novelty = new Map<Segment, Novelty | undefined>();
  const said = entries.flatMap(({ prose, bonus }) => prose.map((segment) => ({ segment, bonus })));
  for (const list of [said, entries.map(({ context, bonus }) => ({ segment: context, bonus }))]) {
    const scores = scoreNovelty(
      list.map(({ segment }) => segment.text),
      list.map(({ bonus }) => bonus),
    );
    for (const [index, { segment }] of list.entries()) novelty.set(segment, scores[index]);
  }
  const modest =
    said.reduce((sum, { segment }) => sum + segment.text.length, overhead * turns.length) <
    budget * modestShare;
  /** Repeated nudges stay or go together: some of them are only noise. */
  const nudges: Piece = { rank: ranks.repeats, size: 0 };

  return entries.map(({ turn, segments, prose, context, age, isDecision }, index) => {
    const isEnd = index === 0 || age === 0;
    const rankBy = (segment: Segment, share = 1): number => {
      const { score = 0, kind = "repeat" } = novelty.get(segment) ?? {};
      return rankOf({ score: share * score, kind }, index / turns.length, modest);
    };

    // A reply to a question is worth what the question is, at a discount for the question's length.
    const answers = isDecision || questionMark.test(context.text);
    const contextRank = answers ? rankBy(context, isDecision ? 1 : 0.5) : graded(ranks.spare, age);
    const best = Math.min(
      isEnd ? ranks.essential : lastRank,
      contextRank,
      ...prose.map((segment) => rankBy(segment)),
    );
    const contextPiece = turn.context
      ? { rank: isDecision || (age === 0 && answers) ? best : contextRank, size: context.text.length }
      : undefined;

    if (widthOf(turn.text) <= shortTurn) {
      const size = turn.text.length + overhead;
      const isNudge = best >= ranks.repeats && widthOf(turn.text) <= nudge;
      if (isNudge) nudges.size += size;
      return {
        turn,
        context: contextPiece,
        stretches: [{ text: turn.text, piece: isNudge ? nudges : { rank: best, size } }],
      };
    }
    // The start and the end of a turn follow its best sentence in, at half its score.
    const edgeRank = isEnd ? best : (best + Math.floor(best) + 1) / 2;
    const logs = age > 5 ? [] : segments.flatMap(({ text, pasted }) => (pasted ? text : []));
    const telling = new Set(tellingLines(logs.join(""), 2));
    const stretches = segments.flatMap((segment): Stretch[] => {
      if (segment.pasted) return rankPasted(segment.text, age, telling);
      const isEdge = segment === prose[0] || segment === prose.at(-1);
      const rank = Math.min(rankBy(segment), isEdge ? edgeRank : lastRank);
      return [{ text: segment.text, piece: { rank, size: segment.text.length } }];
    });
    return { turn, context: contextPiece, stretches };
  });
}
