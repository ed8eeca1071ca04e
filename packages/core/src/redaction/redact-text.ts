import { findAcrossColours, revealSeparators } from "./escapes.js";
import { matchRules } from "./matching.js";
import { marker, type Span } from "./rule.js";
import { rules } from "./rules/index.js";
import { findInTables } from "./tables.js";

function findAsWritten(text: string): Span[] {
  const shown = revealSeparators(text);
  return matchRules(rules, shown).concat(findInTables(shown));
}

function findSecrets(text: string): Span[] {
  return findAsWritten(text).concat(findAcrossColours(text, findAsWritten));
}

/** Overlapping spans become one marker, reported under the kind of the earliest rule. */
function replaceSpans(text: string, spans: Span[], kinds: Set<string>): string {
  const pieces: string[] = [];
  let position = 0;
  for (const { start, end, kind } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= position) {
      pieces.push(text.slice(position, start), marker);
      kinds.add(kind);
    }
    position = Math.max(position, end);
  }
  return pieces.join("") + text.slice(position);
}

/** Replaces each secret with `<REDACTED>` and changes nothing else. `kinds` names what was removed, sorted. */
export function redactText(text: string): { text: string; kinds: string[] } {
  const kinds = new Set<string>();
  let result = text;
  // Removing a secret can bring another within reach of its label, so repeat until nothing is found.
  for (let spans = findSecrets(result); spans.length > 0; spans = findSecrets(result)) {
    result = replaceSpans(result, spans, kinds);
  }
  return { text: result, kinds: [...kinds].sort() };
}
