import type { Role } from "../../model/index.js";
import { type Meaning, vocabularies } from "./vocabulary/index.js";
import { findTerms, termsOf, wordList, wordsOf } from "./words.js";

/** What a heading, label, tag or key was taken to mean. */
export interface Sense {
  meaning: Meaning;
  role: Role;
  /** The whole name is a known term, numbering and asides apart. */
  exact: boolean;
}

const broaderRoles: Readonly<Record<Exclude<Meaning, Role>, Role>> = {
  background: "goal",
  deferred: "remaining",
  resuming: "next",
  underway: "open",
  state: "other",
  context: "other",
  audience: "next",
  negation: "other",
};

const opposites: Readonly<Partial<Record<Meaning, Meaning>>> = {
  done: "remaining",
  verified: "open",
  decisions: "questions",
  goal: "constraints",
  next: "deferred",
};

/** These give way to any other term: "Summary of changes" is about changes. */
const weak: readonly Meaning[] = ["background", "state", "context", "other", "audience"];

const aside = /[(（[【][^()（）[\]【】]*[)）\]】]/g;
const numbering = /^[^\p{L}\p{N}]*(?:(?:[a-z]|[ivx]{1,4})[.)]\s|[一二三四五六七八九十]{1,2}[、.．])/iu;
const partSeparator = /[/&:：—–|,，、+·・]|\s-+\s|\sand\s/i;

let index: Map<string, Meaning> | undefined;

function meanings(): Map<string, Meaning> {
  index ??= new Map(
    vocabularies
      .flatMap((language) => Object.entries(language.headings) as [Meaning, string][])
      .flatMap(([meaning, list]) => termsOf(list).map((term): [string, Meaning] => [term, meaning]))
      .reverse(),
  );
  return index;
}

function unnumbered(text: string): string[] {
  const words = wordsOf(text.replace(numbering, ""));
  const first = words.findIndex((word) => !/^\d+$/.test(word));
  return first === -1 ? [] : words.slice(first);
}

function wholeMeaning(words: readonly string[]): Meaning | undefined {
  const term = words.join(" ");
  const meaning = meanings().get(`=${term}`) ?? meanings().get(term);
  return meaning === "negation" ? undefined : meaning;
}

function meaningsInPart(part: string): Meaning[] {
  const words = unnumbered(part);
  const whole = wholeMeaning(words);
  if (whole) return [whole];
  let negatedUntil = -1;
  return findTerms(words, meanings()).flatMap(({ term, start, end }) => {
    const meaning = meanings().get(term) ?? "other";
    if (meaning !== "negation") return (start <= negatedUntil && opposites[meaning]) || meaning;
    negatedUntil = end + 2;
    return [];
  });
}

/** A heading that combines meanings takes the first, except that a next action is never hidden. */
function leadingMeaning(text: string): Meaning | undefined {
  const found = text.split(partSeparator).flatMap(meaningsInPart);
  if (found.includes("next")) return "next";
  return found.find((one) => !weak.includes(one)) ?? found.find((one) => one !== "audience") ?? found[0];
}

function toSense(meaning: Meaning, exact: boolean): Sense {
  const role =
    meaning in broaderRoles ? broaderRoles[meaning as keyof typeof broaderRoles] : (meaning as Role);
  return { meaning, role, exact };
}

/** Undefined when the vocabulary knows nothing in the name. */
export function senseOf(name: string): Sense | undefined {
  const text = name.slice(0, 200).replace(/(?<=\S)`[^`]*`|`[^`]*[./_(][^`]*`/g, " code ");
  const main = text.replace(aside, " ");
  const whole = wholeMeaning(unnumbered(main.trim() === "" ? text : main));
  if (whole) return toSense(whole, true);
  const leading = leadingMeaning(main);
  // A part of a heading is too little to give text the user's weight.
  if (leading) return toSense(leading === "user" ? "other" : leading, false);
  const [opener] = /[?？]\W*$/.test(main) ? findTerms(unnumbered(main), wordList("definitionOpeners")) : [];
  if (opener?.start === 0) return toSense("background", false);
  // "Phase 4 (next)". Any other aside only comments on its heading.
  const pointer = text
    .match(aside)
    ?.map(leadingMeaning)
    .find((one) => one === "next" || one === "resuming");
  return pointer && toSense(pointer, false);
}

function partsOf(heading: string): string[][] {
  const parts = heading
    .slice(0, 200)
    .split(/[(（[【]/)
    .flatMap((part) => part.split(partSeparator));
  return parts.map(unnumbered).filter((words) => words.length > 0);
}

/** "Suggested next tasks" is about the next step. "What happened next" and "Risks in the next phase" are not. */
function isAboutNext(words: readonly string[]): boolean {
  const [first] = findTerms(words, meanings());
  if (!first || meanings().get(first.term) !== "next") return false;
  const term = words.slice(first.start, first.end);
  return (first.start === 0 || term.length > 1) && findTerms(term, wordList("nextWords")).length > 0;
}

/** How plainly a heading names the next step: with nothing else, in a whole part of it, or among other words. */
export type Naming = "alone" | "part" | "words";

export function namingOfNext(heading: string): Naming | undefined {
  const saysNext = (words: readonly string[]): boolean => wholeMeaning(words) === "next";
  const parts = partsOf(heading);
  const isPast = (words: readonly string[]): boolean =>
    wholeMeaning(words) === "done" || findTerms(words, wordList("outdated")).some(({ start }) => start === 0);
  if (parts.some(isPast)) return undefined;
  const main = partsOf(heading.replace(aside, " "));
  const sense = senseOf(heading);
  if ((sense?.meaning === "next" && sense.exact) || (main.length > 0 && main.every(saysNext))) return "alone";
  if (parts.some(saysNext)) return "part";
  return parts.some(isAboutNext) ? "words" : undefined;
}

/** The role of a section under this heading, in any language that Baton knows; else `other`. */
export function roleOfHeading(heading: string): Role {
  return senseOf(heading)?.role ?? "other";
}

/** Turns a tag or key such as `next_action` or `nextAction` into a heading. */
export function headingOfKey(key: string): string {
  const spaced = key
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/[\s_]+/g, " ")
    .trim();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
