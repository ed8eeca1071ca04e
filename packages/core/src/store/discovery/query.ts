/** One word of a query. */
export interface Term {
  /** As typed. */
  word: string;
  /** The part that ASCII text has to contain. */
  stem: string;
  /** Whether folded text holds it. */
  isIn(folded: string): boolean;
}

const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const smallWords = new Set("a about an and for from handoff in of on the to with".split(" "));
/** Anything but ASCII, dashes and curly quotes. */
const foldable = /[^\t-~\u2010-\u2027]/;

/** Text without letter case, accents or width. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (!foldable.test(lower)) return lower;
  return lower
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

/** Where words are not spaced, a phrase matches when half of its character pairs do. */
function unspacedTerm(word: string): Term {
  const characters = [...word];
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  const parts = pairs.length > 0 ? pairs : [word];
  const needed = Math.max(1, Math.floor(parts.length / 2));
  return {
    word,
    stem: word,
    isIn: (folded) => parts.filter((part) => folded.includes(part)).length >= needed,
  };
}

/** A spaced word matches at the start of another, without its commonest English endings. */
function spacedTerm(word: string): Term {
  const stem = word.replace(/(?<=.{4})(?:ing|ed|es|s)$/, "");
  const atWordStart = new RegExp(`(?<![a-z0-9])${stem}${/\d$/.test(stem) ? "(?!\\d)" : ""}`);
  return { word, stem, isIn: (folded) => folded.includes(stem) && atWordStart.test(folded) };
}

/** In UTF-8, a byte to a character: the start of anything but ASCII, dashes and curly quotes. */
const foldableBytes = /[\xc2-\xe1\xe3-\xf4]|\xe2(?!\x80[\x90-\xa7])/;

/** Makes a quick test that a file passes if its name, or the bytes of its fields, may hold one of the terms. */
export function mayHoldTest(terms: readonly Term[]): (bytes: string, name: string) => boolean {
  // An escape can stand for a letter, or for the space before one.
  const hint = new RegExp([...terms.map(({ stem }) => stem), '\\\\[^"\\\\]'].join("|"), "i");
  return (bytes, name) =>
    hint.test(bytes) || hint.test(name) || foldableBytes.test(bytes) || foldable.test(name);
}

function termsIn(folded: string): Term[] {
  // A pattern of Unicode properties takes as long to compile as a thousand handoffs do to read.
  if (!foldable.test(folded)) return (folded.match(/[a-z0-9]+/g) ?? []).map(spacedTerm);
  const pattern = new RegExp(`([${unspaced}]+)|(?:(?![${unspaced}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
  return [...folded.matchAll(pattern)].map(([word, isUnspaced]) =>
    isUnspaced ? unspacedTerm(word) : spacedTerm(word),
  );
}

export function parseQuery(keywords: readonly string[]): Term[] {
  const terms = termsIn(fold(keywords.join(" ")));
  const telling = terms.filter(({ word }) => !smallWords.has(word));
  return telling.length > 0 ? telling : terms;
}
