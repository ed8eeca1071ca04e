import { isUnspaced, templateOf, termsOf } from "./terms.js";

export interface Novelty {
  /** From 0 to 1: how much the text says that the others do not. */
  score: number;
  /** A later text differs from it only in its numbers. */
  repeated: boolean;
}

/** Terms that short texts are taken to lack, so that two rare words do not outrank a sentence of them. */
const padding = 5;

function countTerms(lists: Iterable<readonly string[]>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const terms of lists) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/**
 * Scores texts against each other, in any language: nudges and routine requests are made of words that
 * recur, and a rule brings its own. A text scores at least as high as any earlier one on its subject.
 */
export function scoreNovelty(texts: readonly string[]): Novelty[] {
  const templates = texts.map(templateOf);
  const latest = new Map(templates.map((template, index) => [template, index]));
  const termsByTemplate = new Map(
    [...latest.keys()].map((template) => [template, [...new Set(termsOf(template))]]),
  );
  const counts = countTerms(termsByTemplate.values());
  const weightOf = (term: string): number => (isUnspaced(term) ? 0.6 : 1) / Math.sqrt(counts.get(term) ?? 1);
  const earlierWith = new Map<string, { score: number; weight: number }[]>();

  return templates.map((template, index) => {
    const terms = termsByTemplate.get(template) ?? [];
    const weight = terms.reduce((sum, term) => sum + weightOf(term), 0);
    const length = terms.reduce((sum, term) => sum + (isUnspaced(term) ? 0.6 : 1), 0);
    const entry = { score: weight / (length + padding), weight };
    if (latest.get(template) !== index) return { score: entry.score, repeated: true };

    const shared = new Map<typeof entry, number>();
    for (const term of terms) {
      if ((counts.get(term) ?? 0) > 4 || (term.length < 3 && !isUnspaced(term))) continue;
      const earlier = earlierWith.get(term) ?? [];
      for (const other of earlier) shared.set(other, (shared.get(other) ?? 0) + weightOf(term));
      earlierWith.set(term, [...earlier, entry]);
    }
    for (const [other, overlap] of shared) {
      if (overlap >= 0.25 * Math.min(weight, other.weight)) entry.score = Math.max(entry.score, other.score);
    }
    return { score: entry.score, repeated: false };
  });
}
