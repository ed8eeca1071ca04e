import { isPlaceholder } from "./placeholders.js";
import type { Candidate, Rule, Span } from "./rule.js";
import type { Starts } from "./starts.js";

const contextLength = 200;
const openers: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };
const compiled = new Map<Rule, RegExp>();

function patternOf(rule: Rule): RegExp {
  const pattern =
    compiled.get(rule) ?? new RegExp(rule.pattern, `d${rule.starts ? "y" : "g"}${rule.matchCase ? "" : "i"}`);
  compiled.set(rule, pattern);
  return pattern;
}

/** Drops the punctuation that belongs to the sentence around a bare value. */
function trimPunctuation(value: string): string {
  // A few characters and an ellipsis only hint at a secret.
  if (value.length < 20 && /(?:\.{3}|…)\W{0,3}$/.test(value)) return value;
  let end = value.length;
  for (; end > 0 && value.length - end < 8; end--) {
    const last = value.charAt(end - 1);
    const opener = openers[last];
    const closesBold = last === "*" && value.slice(end - 2, end + 1).includes("**") && !value.includes("***");
    if (!(opener ? !value.includes(opener) : closesBold || ".…,;:?|\\".includes(last))) break;
  }
  return value.slice(0, end);
}

/** Gives the next match from the pattern's `lastIndex` on, trying only `starts` if there are any. */
function searchIn(text: string, pattern: RegExp, starts?: readonly number[]): () => RegExpExecArray | null {
  pattern.lastIndex = 0;
  if (!starts) return () => pattern.exec(text);
  let next = 0;
  return () => {
    for (const from = pattern.lastIndex; next < starts.length; ) {
      const start = starts[next++] ?? 0;
      if (start < from) continue;
      pattern.lastIndex = start;
      const match = pattern.exec(text);
      if (match) return match;
    }
    return null;
  };
}

function scan(rule: Rule, text: string, offset: number, spans: Span[], starts?: readonly number[]): void {
  if (starts?.length === 0) return;
  const pattern = patternOf(rule);
  const nextMatch = searchIn(text, pattern, starts);
  for (let match = nextMatch(); match; match = nextMatch()) {
    const { groups = {}, indices } = match;
    const [start = 0] = indices?.groups?.secret ?? indices?.groups?.quoted ?? indices?.groups?.bare ?? [];
    const value = groups.secret ?? groups.quoted ?? trimPunctuation(groups.bare ?? "");
    const end = start + value.length;
    const candidate: Candidate = {
      value,
      quoted: groups.quoted !== undefined,
      groups,
      before: text.slice(Math.max(0, start - contextLength), start),
      after: text.slice(end, end + contextLength),
    };
    if (!isPlaceholder(value) && (rule.accept?.(candidate) ?? true)) {
      const kind = typeof rule.kind === "string" ? rule.kind : rule.kind(candidate);
      spans.push({ start: offset + start, end: offset + end, kind });
    } else if (candidate.quoted || match[0].length < contextLength) {
      // A harmless value can hold a secret of its own. Long bare ones are skipped, to keep the time linear.
      pattern.lastIndex = Math.max(start, match.index + 1);
    }
  }
}

/** Every secret that the rules find, in the order of the rules. Spans may overlap. */
export function matchRules(rules: readonly Rule[], text: string): Span[] {
  const spans: Span[] = [];
  const found = new Map<Starts, readonly number[]>();
  const startsOf = (find: Starts): readonly number[] => {
    if (!found.has(find)) found.set(find, find(text, startsOf));
    return found.get(find) ?? [];
  };
  for (const rule of rules) {
    if (rule.hint && !rule.hint.test(text)) continue;
    if (!rule.within) scan(rule, text, 0, spans, rule.starts && startsOf(rule.starts));
    else for (const region of text.matchAll(rule.within)) scan(rule, region[0], region.index, spans);
  }
  return spans;
}
