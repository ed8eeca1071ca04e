import { compiled } from "../system/index.js";
import { openingsOf } from "./openings.js";
import { isPlaceholder } from "./placeholders.js";
import type { Candidate, Rule, Span } from "./rule.js";
import { keywordPattern, type Openings, type Starts } from "./starts.js";
import { WordFinder } from "./word-finder.js";

const contextLength = 200;
const openers: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };
const byFlag = { g: new Map<Rule, RegExp>(), y: new Map<Rule, RegExp>(), dy: new Map<Rule, RegExp>() };

function patternOf(rule: Rule, flag: keyof typeof byFlag): RegExp {
  const pattern =
    byFlag[flag].get(rule) ?? compiled(new RegExp(rule.pattern, `${flag}${rule.matchCase ? "" : "i"}`));
  byFlag[flag].set(rule, pattern);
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

/** Where a match's value begins. The flag `d` doubles the cost of a match, so it settles only what is in doubt. */
function startOfValue(rule: Rule, match: RegExpExecArray, value: string): number {
  const at = match[0].indexOf(value);
  if (at !== -1 && !match[0].includes(value, at + 1)) return match.index + at;
  const pattern = patternOf(rule, "dy");
  pattern.lastIndex = match.index;
  const groups = pattern.exec(match.input)?.indices?.groups;
  return (groups?.secret ?? groups?.quoted ?? groups?.bare)?.[0] ?? 0;
}

function scan(rule: Rule, text: string, offset: number, spans: Span[], starts?: readonly number[]): void {
  if (starts?.length === 0) return;
  const pattern = patternOf(rule, starts ? "y" : "g");
  const nextMatch = searchIn(text, pattern, starts);
  for (let match = nextMatch(); match; match = nextMatch()) {
    const { groups = {} } = match;
    const start = startOfValue(rule, match, groups.secret ?? groups.quoted ?? groups.bare ?? "");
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

/** One pass for the openings of all the rules. It takes some milliseconds to prepare. */
export function openingFinder(rules: readonly Rule[]): WordFinder<string> {
  const patterns = [
    keywordPattern,
    ...rules.flatMap((rule) => (rule.starts || rule.within ? [] : rule.pattern)),
  ];
  const lists = new Map<string, string[]>();
  for (const pattern of patterns) {
    const openings = openingsOf(pattern);
    if (openings) lists.set(pattern, openings);
  }
  return new WordFinder(lists);
}

function matchRule(rule: Rule, text: string, starts: readonly number[] | undefined): Span[] {
  const spans: Span[] = [];
  if (!rule.within) scan(rule, text, 0, spans, starts);
  else for (const region of text.matchAll(rule.within)) scan(rule, region[0], region.index, spans);
  return spans;
}

/** Every secret that the rules find, in the order of the rules. Spans may overlap. `openings` only saves time. */
export function matchRules(rules: readonly Rule[], text: string, openings?: Openings): Span[] {
  const found = new Map<Starts, readonly number[]>();
  const startsOf = (find: Starts): readonly number[] => {
    if (!found.has(find)) found.set(find, find(text, startsOf, openings));
    return found.get(find) ?? [];
  };
  return rules.flatMap((rule) => {
    const starts = (): readonly number[] | undefined =>
      rule.starts ? startsOf(rule.starts) : openings?.get(rule.pattern);
    const isHinted = (): boolean => !rule.hint || compiled(rule.hint).test(text);
    const hasFewStarts = openings && (starts()?.length ?? text.length) < text.length / 100;
    if (!hasFewStarts) return isHinted() ? matchRule(rule, text, starts()) : [];
    // Trying a few positions is quicker than searching for the hint.
    const spans = matchRule(rule, text, starts());
    return spans.length > 0 && isHinted() ? spans : [];
  });
}
