// Many rules begin at the same few places. Finding those once is several times faster than a search for each rule.

import { compiled } from "../system/index.js";
import { re } from "./fragments.js";
import { nameStrength, settingWord, tokenWord } from "./names.js";

/** For each pattern that has them, the positions of its openings in a text. */
export type Openings = ReadonlyMap<string, readonly number[]>;

/** Gives every position, in order, at which a match of a rule's pattern can begin. */
export type Starts = (
  text: string,
  startsOf: (other: Starts) => readonly number[],
  openings?: Openings,
) => readonly number[];

export const keywordPattern = re`${settingWord}|${tokenWord}|_key|pw|(?:my|db) ?pass|clave|clé|chave|chiave|schlüssel|ключ|login`;

let keyword: RegExp | undefined;

/** Where a word for a password, a key or a token begins, also inside another such word. */
export const keywordStarts: Starts = (text, _, openings) => {
  const opened = openings?.get(keywordPattern);
  if (opened) return opened;
  keyword ??= compiled(new RegExp(keywordPattern, "gi"));
  const starts: number[] = [];
  keyword.lastIndex = 0;
  for (let match = keyword.exec(text); match; match = keyword.exec(text)) {
    starts.push(match.index);
    keyword.lastIndex = match.index + 1;
  }
  return starts;
};

/** The name of a setting, from its telling word on. The group `name` holds all of it. */
export const settingName = re`${settingWord}[\w-]{0,24}(?![\w-])(?<=(?<name>[\w.ñ-]{1,80}))`;

let nameAt: RegExp | undefined;

/** The keywords that stand in a name under which a secret may be kept. */
export const settingStarts: Starts = (text, startsOf) => {
  return startsOf(keywordStarts).filter((start) => {
    nameAt ??= compiled(new RegExp(settingName, "yi"));
    nameAt.lastIndex = start;
    const name = nameAt.exec(text)?.[1];
    return name !== undefined && nameStrength(name) !== undefined;
  });
};

const minTokenLength = 16;

/** By character code: 2 for a letter or a digit, and 1 for a token's other characters. */
const tokenCharacters = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return Number(/[\w.+/~$=%-]/.test(character)) + Number(/[A-Za-z\d]/.test(character));
});

function kindAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? (tokenCharacters[code] ?? 0) : 0;
}

function addWordStarts(text: string, from: number, last: number, starts: number[]): void {
  starts.push(from);
  for (let at = from; at < last; at++) {
    if (kindAt(text, at) === 2) continue;
    starts.push(at + 1);
    if (text[at] === "%" && at + 3 <= last && /^[\dA-F]{2}/.test(text.slice(at + 1, at + 3)))
      starts.push(at + 3);
  }
}

/** Where a word begins that has at least 16 of a token's characters ahead of it. `%2F` ends a word too. */
export const tokenStarts: Starts = (text) => {
  const starts: number[] = [];
  // Every run that is long enough holds one of these positions, so most of the text is never read.
  for (let at = minTokenLength - 1; at < text.length; at += minTokenLength) {
    if (kindAt(text, at) === 0) continue;
    let from = at;
    while (from > 0 && kindAt(text, from - 1) > 0) from--;
    while (at < text.length && kindAt(text, at) > 0) at++;
    if (at - from >= minTokenLength) addWordStarts(text, from, at - minTokenLength, starts);
  }
  return starts;
};
