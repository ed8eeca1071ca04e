import { findAcrossColours, revealSeparators } from "./escapes.js";
import { matchRules, openingFinder } from "./matching.js";
import { marker, type Span } from "./rule.js";
import { rules } from "./rules/index.js";
import { findInTables } from "./tables.js";
import type { WordFinder } from "./word-finder.js";

/** How many characters are searched rule by rule before one pass for all rules repays its preparation. */
let untilFinder = 300_000;
let finder: WordFinder<string> | undefined;

function findAsWritten(text: string): Span[] {
  const shown = revealSeparators(text);
  untilFinder -= text.length;
  if (untilFinder < 0) finder ??= openingFinder(rules);
  return matchRules(rules, shown, finder?.find(shown)).concat(findInTables(shown));
}

/** A listing or a capture meets the same branches, paths and commands over and over. */
const remembered = { spans: new Map<string, Span[]>(), maxLength: 300, maxTexts: 1000 };

function findSecrets(text: string): Span[] {
  const find = (): Span[] => findAsWritten(text).concat(findAcrossColours(text, findAsWritten));
  if (text.length > remembered.maxLength) return find();
  if (remembered.spans.size === remembered.maxTexts) remembered.spans.clear();
  const spans = remembered.spans.get(text) ?? find();
  remembered.spans.set(text, spans);
  return spans;
}

/** Overlapping spans become one marker, reported under the kind of the earliest rule. */
function replaceSpans(text: string, spans: Span[], kinds: Set<string>): { text: string; markers: number[] } {
  const pieces: string[] = [];
  const markers: number[] = [];
  let position = 0;
  for (const { start, end, kind } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= position) {
      pieces.push(text.slice(position, start), marker);
      markers.push((markers.at(-1) ?? -marker.length) + marker.length + start - position);
      kinds.add(kind);
    }
    position = Math.max(position, end);
  }
  return { text: pieces.join("") + text.slice(position), markers };
}

/** How far from a new marker its effect on the rules can reach, and how much context they get beyond that. */
const reach = 1500;

/** The secrets that begin near the markers. Only there can a second look find what the first did not. */
function findNear(text: string, markers: readonly number[]): Span[] {
  const stretches: [from: number, to: number][] = [];
  for (const at of markers) {
    const last = stretches.at(-1);
    if (last && at - last[1] < 3 * reach) last[1] = at + reach;
    else stretches.push([at - reach, at + reach]);
  }
  return stretches.flatMap(([from, to]) => {
    const offset = Math.max(0, from - reach);
    const end = to + reach;
    const spans = findSecrets(text.slice(offset, end))
      .map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }))
      .filter(({ start }) => start >= from && start <= to);
    // A secret may go on past the stretch.
    return spans.some((span) => span.end > to) && end < text.length ? findSecrets(text) : spans;
  });
}

/** Replaces each secret with `<REDACTED>` and changes nothing else. `kinds` names what was removed, sorted. */
export function redactText(text: string): { text: string; kinds: string[] } {
  return redactNoting(text, () => {});
}

/** The same, for a caller that goes on to remove each secret from texts in which no rule would know it. */
export function redactNoting(text: string, note: (secret: string) => void): ReturnType<typeof redactText> {
  const kinds = new Set<string>();
  let result = text;
  // Removing a secret can bring another within reach of its label, so repeat until nothing is found.
  for (let spans = findSecrets(result); spans.length > 0; ) {
    for (const { start, end } of spans) note(result.slice(start, end));
    const replaced = replaceSpans(result, spans, kinds);
    result = replaced.text;
    spans = findNear(result, replaced.markers);
  }
  return { text: result, kinds: [...kinds].sort() };
}
