import { type Vocabulary, vocabularies } from "./vocabulary/index.js";

/** Kana, Han and Hangul, in which a term may start or end at any character. */
const unspaced = /[\u3040-\u30FF\u3400-\u9FFF\uAC00-\uD7A3]/g;

/** The steps of `fold` for text beyond ASCII, short of its punctuation. */
function foldLetters(text: string): string {
  return (
    text
      .normalize("NFKD")
      .toLowerCase()
      // Only its accents tell this French summary from the English verb.
      .replace(/re\u0301sume\u0301?(?![a-z])/g, "synthese")
      .replace(/[\u0300-\u036F'’]/g, "")
      .normalize("NFC")
      .replaceAll("ß", "ss")
      .replace(unspaced, " $& ")
  );
}

/** Removes what two spellings of one word differ in. Commas and `=` stay, for lists of terms. */
function fold(text: string): string {
  // Most text is ASCII, which needs none of the Unicode steps.
  if (!/[^\n -~]/.test(text))
    return text
      .toLowerCase()
      .replaceAll("'", "")
      .replace(/[^a-z0-9,=]+/g, " ");
  return foldLetters(text.replace(/\p{Extended_Pictographic}/gu, " ")).replace(/[^\p{L}\p{N},=]+/gu, " ");
}

/** The words of a text as the vocabulary spells them: no case, accents or punctuation. */
export function wordsOf(text: string): string[] {
  return fold(text).match(/[^ ,=]+/g) ?? [];
}

/** The terms of one vocabulary entry, each as words joined by a space. */
export function termsOf(list: string): string[] {
  // The vocabulary's punctuation is all ASCII, which spares every command the Unicode classes.
  return foldLetters(list)
    .replace(/[^a-z0-9,=\u00C0-\uFFFF]+/g, " ")
    .split(",")
    .map((term) => term.trim().replace("= ", "="));
}

type WordList = Exclude<keyof Vocabulary, "headings" | "facts">;

const lists = new Map<WordList, ReadonlySet<string>>();

/** One word list, over all languages. */
export function wordList(name: WordList): ReadonlySet<string> {
  const list =
    lists.get(name) ?? new Set(termsOf(vocabularies.flatMap((language) => language[name] ?? []).join(",")));
  lists.set(name, list);
  return list;
}

const longestTerm = 10;

export interface Occurrence {
  term: string;
  start: number;
  end: number;
}

/** The known terms among the words, from left to right, taking the longest at each place. */
export function findTerms(words: readonly string[], known: { has(term: string): boolean }): Occurrence[] {
  const found: Occurrence[] = [];
  for (let start = 0; start < words.length; ) {
    let longest: Occurrence | undefined;
    let term = "";
    for (let end = start + 1; end <= Math.min(words.length, start + longestTerm); end++) {
      term = term === "" ? `${words[start]}` : `${term} ${words[end - 1]}`;
      if (known.has(term)) longest = { term, start, end };
    }
    if (longest) found.push(longest);
    start = longest?.end ?? start + 1;
  }
  return found;
}

/** Whether a short text holds nothing but numbers and terms of these lists. */
export function consistsOf(text: string, ...names: WordList[]): boolean {
  if (text.length > 200) return false;
  const words = wordsOf(text).filter((word) => !/^\d+$/.test(word));
  const known = { has: (term: string): boolean => names.some((name) => wordList(name).has(term)) };
  const covered = findTerms(words, known).reduce((sum, { start, end }) => sum + end - start, 0);
  return covered === words.length;
}

/** Empty, or only a word such as "None". */
export function saysNothing(text: string): boolean {
  return consistsOf(text, "nothing");
}

/** Whether a heading calls its document a handoff. */
export function namesHandoff(heading: string): boolean {
  return findTerms(wordsOf(heading.slice(0, 200)), wordList("handoff")).length > 0;
}
