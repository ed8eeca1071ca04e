import { weights } from "../weights.js";
import { soundsLikeOrder } from "./cues.js";
import { isUnspaced, templateOf, termsOf } from "./terms.js";

export interface Novelty {
  /** From 0 to 1: how much the text says that the others do not. */
  score: number;
  /** `repeat`: it is said again later, or is one of a numbered series. `routine`: all its words recur. */
  kind: "novel" | "routine" | "repeat";
  /** It is marked as a rule, or is on the subject of an earlier one, which it may correct. */
  isRule: boolean;
}

/** What is known of a text apart from its words. */
export interface Standing {
  bonus: number;
  isRule: boolean;
}

const { sentence } = weights;
/** Fewer texts than this that differ only in their numbers are separate facts. */
const series = 5;
/** A term in at most this many texts can name a subject. */
const rare = 4;

function countEach(values: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function lastIndexes(values: readonly string[]): Map<string, number> {
  return new Map(values.map((value, index) => [value, index]));
}

function lengthOf(term: string): number {
  return isUnspaced(term) ? sentence.unspacedTerm : 1;
}

function sum(terms: readonly string[], amount: (term: string) => number): number {
  return terms.reduce((total, term) => total + amount(term), 0);
}

function worthOf(template: string, weight: number, length: number): number {
  const density = (weight + (template.includes("0") ? sentence.figure : 0)) / (length + sentence.padding);
  const brevity = Math.min(1, (sentence.usualLength / length) ** sentence.lengthPenalty);
  return density * brevity * (/[?？؟]$/.test(template) ? sentence.questionShare : 1);
}

/**
 * Scores texts against each other, in any language: nudges and routine requests are made of words that
 * recur, and a rule brings its own. A text scores at least as high as any earlier one on its subject,
 * whatever bonus that one has.
 */
export function scoreNovelty(sources: readonly string[], standings: readonly Standing[] = []): Novelty[] {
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
    const { bonus = 0, isRule = false } = standings[index] ?? {};
    const score = worthOf(template, weight, sum(terms, lengthOf)) + bonus + (isOrder ? sentence.order : 0);
    const inSeries = (uses.get(template) ?? 0) >= series && lastOfTemplate.get(template) !== index;
    if (inSeries || lastOfText.get(texts[index] ?? "") !== index)
      return {
        score,
        kind: "repeat",
        isRule: isRule && isOrder && lastOfText.get(texts[index] ?? "") === index,
      };

    const rareTerms = terms.filter((term) => countOf(term) <= rare);
    const entry: Novelty & { weight: number } = {
      score,
      weight,
      isRule,
      kind: rareTerms.length > 0 || isOrder ? "novel" : "routine",
    };
    const shared = new Map<typeof entry, number>();
    for (const term of rareTerms.filter((each) => each.length > 2 || isUnspaced(each))) {
      const earlier = earlierWith.get(term) ?? [];
      for (const other of earlier) shared.set(other, (shared.get(other) ?? 0) + weightOf(term));
      earlierWith.set(term, [...earlier, entry]);
    }
    for (const [other, overlap] of shared) {
      if (overlap < sentence.sameSubject * Math.min(weight, other.weight)) continue;
      entry.score = Math.max(entry.score, other.score);
      entry.isRule ||= other.isRule;
    }
    return entry;
  });
}
