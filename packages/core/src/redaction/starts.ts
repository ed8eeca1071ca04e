// Many rules begin at the same few places. Finding those once is several times faster than a search for each rule.

import { re } from "./fragments.js";
import { nameStrength, settingWord, tokenWord } from "./names.js";

/** Gives every position, in order, at which a match of a rule's pattern can begin. */
export type Starts = (text: string, startsOf: (other: Starts) => readonly number[]) => readonly number[];

let keyword: RegExp | undefined;

/** Where a word for a password, a key or a token begins, also inside another such word. */
export const keywordStarts: Starts = (text) => {
  keyword ??= new RegExp(
    re`${settingWord}|${tokenWord}|_key|pw|(?:my|db) ?pass|clave|clé|chave|chiave|schlüssel|ключ|login`,
    "gi",
  );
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
  const strengths = new Map<string, boolean>();
  return startsOf(keywordStarts).filter((start) => {
    nameAt ??= new RegExp(settingName, "yi");
    nameAt.lastIndex = start;
    const name = nameAt.exec(text)?.[1];
    if (name === undefined) return false;
    if (!strengths.has(name)) strengths.set(name, nameStrength(name) !== undefined);
    return strengths.get(name);
  });
};

/** Where a word begins that has at least 16 of a token's characters ahead of it. `%2F` ends a word too. */
export const tokenStarts: Starts = (text) => {
  const starts: number[] = [];
  const boundary = /%[\dA-F]{2}|[^A-Za-z\d]/g;
  for (const { 0: run, index } of text.matchAll(/(?<![\w.+/~$=%-])[\w.+/~$=%-]{16,}/g)) {
    starts.push(index);
    boundary.lastIndex = 0;
    while (boundary.test(run) && boundary.lastIndex <= run.length - 16) {
      if (run[boundary.lastIndex - 3] === "%") starts.push(index + boundary.lastIndex - 2);
      starts.push(index + boundary.lastIndex);
    }
  }
  return starts;
};
