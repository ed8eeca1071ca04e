import { soundsLikeOrder } from "./orders.js";
import { isUnspaced, templateOf, termsOf } from "./terms.js";

export interface Novelty {
  /** From 0 to 1: how much the text says that the others do not. */
  score: number;
  /** `repeat`: it is said again later, or is one of a numbered series. `routine`: all its words recur. */
  kind: "novel" | "routine" | "repeat";
}

/** Terms that short texts are taken to lack, so that two rare words do not outrank a sentence of them. */
const padding = 4;
/** In terms. A longer text must say more for the room that it takes. */
const usualLength = 10;
/** A question was usually answered when it was asked. */
const questionShare = 0.6;
/** What a figure adds, though all figures count as one common term. */
const figureWeight = 0.7;
/** What the wording of a standing order adds. */
const orderBonus = 0.2;
/** Fewer texts than this that differ only in their numbers are separate facts. */
const series = 5;
/** A term in at most this many texts can name a subject. */
const rare = 4;
/** The share of the shorter text that two texts have in common when they are on one subject. */
const sameSubject = 0.2;

function countEach(values: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function lastIndexes(values: readonly string[]): Map<string, number> {
  return new Map(values.map((value, index) => [value, index]));
}

/** Overlapping pairs of characters are more numerous than words. */
function lengthOf(term: string): number {
  return isUnspaced(term) ? 0.6 : 1;
}

function sum(terms: readonly string[], amount: (term: string) => number): number {
  return terms.reduce((total, term) => total + amount(term), 0);
}

function worthOf(template: string, weight: number, length: number): number {
  const density = (weight + (template.includes("0") ? figureWeight : 0)) / (length + padding);
  const thrift = Math.min(1, (usualLength / length) ** 0.35);
  return density * thrift * (/[?？؟]$/.test(template) ? questionShare : 1);
}

/**
 * Scores texts against each other, in any language: nudges and routine requests are made of words that
 * recur, and a rule brings its own. A text scores at least as high as any earlier one on its subject,
 * whatever bonus that one has.
 */
export function scoreNovelty(sources: readonly string[], bonuses: readonly number[] = []): Novelty[] {
  const texts = sources.map((text) => text.trim());
  const templates = texts.map(templateOf);
  const [lastOfText, lastOfTemplate] = [lastIndexes(texts), lastIndexes(templates)];
  const uses = countEach(templates);
  const termsByTemplate = new Map([...uses.keys()].map((key) => [key, [...new Set(termsOf(key))]]));
  const counts = countEach([...termsByTemplate.values()].flat());
  const countOf = (term: string): number => counts.get(term) ?? 1;
  const weightOf = (term: string): number => lengthOf(term) / Math.sqrt(countOf(term));
  const earlierWith = new Map<string, (Novelty & { weight: number })[]>();

  return templates.map((template, index): Novelty => {
    const terms = termsByTemplate.get(template) ?? [];
    const weight = sum(terms, weightOf);
    const isOrder = terms.length > 1 && soundsLikeOrder(template);
    const score =
      worthOf(template, weight, sum(terms, lengthOf)) + (bonuses[index] ?? 0) + (isOrder ? orderBonus : 0);
    const inSeries = (uses.get(template) ?? 0) >= series && lastOfTemplate.get(template) !== index;
    if (inSeries || lastOfText.get(texts[index] ?? "") !== index) return { score, kind: "repeat" };

    const rareTerms = terms.filter((term) => countOf(term) <= rare);
    const entry = {
      score,
      weight,
      kind: rareTerms.length > 0 || isOrder ? "novel" : "routine",
    } as Novelty & {
      weight: number;
    };
    const shared = new Map<typeof entry, number>();
    for (const term of rareTerms.filter((each) => each.length > 2 || isUnspaced(each))) {
      const earlier = earlierWith.get(term) ?? [];
      for (const other of earlier) shared.set(other, (shared.get(other) ?? 0) + weightOf(term));
      earlierWith.set(term, [...earlier, entry]);
    }
    for (const [other, overlap] of shared) {
      if (overlap >= sameSubject * Math.min(weight, other.weight))
        entry.score = Math.max(entry.score, other.score);
    }
    return entry;
  });
}
