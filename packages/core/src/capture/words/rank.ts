import { tellingLines } from "../digest/results.js";
import type { Piece, Stretch } from "../part.js";
import { comparePriority, highest, lowest, nthIn, type Priority, priorityOf, weights } from "../weights.js";
import { onlyUrges, soundsLikeOrder } from "./cues.js";
import { type Novelty, type Standing, scoreNovelty } from "./novelty.js";
import { findNewWork } from "./requests.js";
import { type Segment, segmentsOf } from "./segments.js";
import { widthOf } from "./terms.js";
import { bareReply, isDecision, latestRequest, questionMark, type Turn } from "./turn.js";

export interface RankedTurn {
  turn: Turn;
  stretches: Stretch[];
  /** Decides whether what the turn replies to is shown. */
  replyTo?: Piece;
}

/** A turn up to this wide is kept or cut whole. */
const shortTurn = 140;
/** A turn's number and quotation mark. */
const overhead = 7;
/** In a longer turn, the wording of an order is more likely part of a pasted prompt than a rule. */
const typedTurn = 1500;
/** The turns before the latest, which it often leans on. */
const recentTurns = 2;
const lastPriority = priorityOf("repeats", 0.95);

interface ScoredTurn {
  turn: Turn;
  /** How many turns follow it. */
  age: number;
  segments: Segment[];
  prose: Segment[];
  replyTo: Segment;
}

function standingOf({ turn, age }: ScoredTurn, { text }: Segment, isOpening: boolean): Standing {
  const { openingOrDecision, recent, decay, acknowledged } = weights.turn;
  const width = widthOf(turn.text);
  const isNoted = turn.noted === true && width > bareReply && !questionMark.test(turn.text);
  const isOrder = width < typedTurn && soundsLikeOrder(text) && !questionMark.test(text);
  return {
    bonus:
      isOpening || isDecision(turn)
        ? openingOrDecision
        : recent * decay ** age + (isNoted ? acknowledged : 0),
    isRule:
      isOrder ||
      isDecision(turn) ||
      (isNoted && width < 2 * shortTurn) ||
      (age <= recentTurns && width < typedTurn),
  };
}

/** `lateness` runs from 0 to 1, and puts the later of two equals first. */
function priorityOfSentence({ score, kind, isRule }: Novelty, lateness: number, allFit: boolean): Priority {
  const order = 1 - Math.min(0.98, score) - lateness / 1e4;
  if (kind === "repeat")
    return allFit || isRule ? priorityOf("words", 2 - lateness) : priorityOf("repeats", 0.9 - lateness / 2);
  if (isRule) return priorityOf("rules", order);
  return allFit || kind === "novel" ? priorityOf("topWords", order) : priorityOf("findings", 0.6 + order / 3);
}

function pieceOf(priority: Priority, size: number): Piece {
  return { priority, size, isOrdered: /^(?:rules|topWords|words)$/.test(priority.tier) };
}

/** A pasted log gives way before anything the user typed. In a recent turn, its telling lines stay longer. */
function rankPasted(text: string, age: number, telling: Set<string>): Stretch[] {
  const isBrief = age === 0 && text.length < typedTurn;
  const bulk: Piece = { priority: isBrief ? nthIn("live", 4) : lastPriority, size: text.length };
  if (telling.size === 0) return [{ text, piece: bulk }];
  return text.split(/(?<=\n)/).map((line) => ({
    text: line,
    piece: telling.delete(line.trim())
      ? { priority: nthIn(age === 0 ? "rules" : "findings", age), size: line.length }
      : bulk,
  }));
}

function scoreSegments(entries: readonly ScoredTurn[]): Map<Segment, Novelty | undefined> {
  const novelty = new Map<Segment, Novelty | undefined>();
  for (const segmentsIn of [({ prose }: ScoredTurn) => prose, ({ replyTo }: ScoredTurn) => [replyTo]]) {
    const list = entries.flatMap((entry, index) =>
      segmentsIn(entry).map((segment) => ({ segment, standing: standingOf(entry, segment, index === 0) })),
    );
    const scores = scoreNovelty(
      list.map(({ segment }) => segment.text),
      list.map(({ standing }) => standing),
    );
    for (const [index, { segment }] of list.entries()) novelty.set(segment, scores[index]);
  }
  return novelty;
}

/** Splits each turn into stretches, and gives each its priority. */
export function rankTurns(turns: readonly Turn[], budget: number): RankedTurn[] {
  const latest = latestRequest(turns);
  const entries = turns.map((turn, index): ScoredTurn => {
    const segments = segmentsOf(turn.text);
    const prose = segments.filter(({ pasted }) => !pasted);
    return {
      turn,
      segments,
      prose,
      age: turns.length - 1 - index,
      replyTo: { text: turn.replyTo ?? "", pasted: false },
    };
  });
  const novelty = scoreSegments(entries);
  const total = entries
    .flatMap(({ prose }) => prose)
    .reduce((sum, { text }) => sum + text.length, overhead * turns.length);
  const allFit = total < budget * weights.turn.allFitShare;
  const isOneJob = findNewWork(turns) === undefined;
  const lastOfText = new Map(turns.map((turn) => [turn.text, turn]));
  /** Repeated nudges stay or go together: some of them are only noise. */
  const nudges: Piece = { priority: priorityOf("repeats"), size: 0 };

  return entries.map(({ turn, segments, prose, replyTo, age }, index) => {
    const isEnd = index === 0 || turn === latest;
    const priorityFor = (segment: Segment, share = 1): Priority => {
      const { score = 0, kind = "repeat", isRule = false } = novelty.get(segment) ?? {};
      return priorityOfSentence({ score: share * score, kind, isRule }, index / turns.length, allFit);
    };
    // One of a numbered series still says something of its own, and an inherited turn was chosen once already.
    const isNoise = lastOfText.get(turn.text) !== turn || onlyUrges.test(turn.text);
    const least = isNoise
      ? lastPriority
      : priorityOf(
          turn.inherited ? "words" : "earlier",
          (turn.inherited ? 2 : 0.5) - index / turns.length / 4,
        );
    const best = highest(
      isEnd ? priorityOf("essential") : least,
      prose.map((segment) => priorityFor(segment)),
    );

    // A short answer scores little by itself, so it takes the score of its question.
    const answers = isDecision(turn) || questionMark.test(replyTo.text);
    const asked = answers
      ? priorityFor(replyTo, isDecision(turn) ? 1 : weights.turn.questionShare)
      : nthIn("earlier", age);
    const whole = highest(best, [asked]);
    const leadPriority =
      isDecision(turn) || (turn === latest && answers)
        ? whole
        : lowest(asked, widthOf(turn.text) <= bareReply ? priorityOf("words", 0.9) : nthIn("findings", age));
    const lead = turn.replyTo ? { priority: leadPriority, size: replyTo.text.length } : undefined;

    if (widthOf(turn.text) <= shortTurn) {
      const size = turn.text.length + overhead;
      const isNudge = comparePriority(best, nudges.priority) >= 0 && !answers && isNoise;
      if (isNudge) nudges.size += size;
      const piece = isNudge ? nudges : pieceOf(answers ? whole : best, size);
      return { turn, replyTo: lead, stretches: [{ text: turn.text, piece }] };
    }
    // A turn's first and last sentences frame the rest, so they get half the score of its best one.
    const edge = isEnd
      ? best
      : priorityOf(best.tier === "rules" ? "topWords" : best.tier, (best.order + 1) / 2);
    const logs = age > 5 ? [] : segments.flatMap(({ text, pasted }) => (pasted ? text : []));
    const telling = new Set(tellingLines(logs.join(""), 2));
    let room =
      budget *
      (turn === latest ? weights.share.latestRequest : isEnd && isOneJob ? weights.share.openingRequest : 0);
    const stretches = segments.flatMap((segment): Stretch[] => {
      if (segment.pasted) return rankPasted(segment.text, age, telling);
      room -= segment.text.length;
      const isEdge = segment === prose[0] || segment === prose.at(-1);
      const floor = isEdge
        ? edge
        : room >= 0
          ? nthIn("essential", 5)
          : turn === latest
            ? nthIn("live", 5)
            : lastPriority;
      return [
        { text: segment.text, piece: pieceOf(highest(priorityFor(segment), [floor]), segment.text.length) },
      ];
    });
    return { turn, replyTo: lead, stretches };
  });
}
