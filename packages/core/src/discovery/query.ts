/** One word of a query. */
export interface Term {
  /** As typed. */
  word: string;
  /** Whether folded text holds it. */
  isIn(folded: string): boolean;
}

const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const smallWords = new Set("a about an and for from handoff in of on the to with".split(" "));

/** Text without letter case, accents or width. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^\t-~]/.test(lower)) return lower;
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
  return { word, isIn: (folded) => parts.filter((part) => folded.includes(part)).length >= needed };
}

/** A spaced word matches at the start of another, without its commonest English endings. */
function spacedTerm(word: string): Term {
  const stem = word.replace(/(?<=.{4})(?:ing|ed|es|s)$/, "");
  const atWordStart = new RegExp(`(?<![a-z0-9])${stem}${/\d$/.test(stem) ? "(?!\\d)" : ""}`);
  return { word, isIn: (folded) => folded.includes(stem) && atWordStart.test(folded) };
}

export function parseQuery(keywords: readonly string[]): Term[] {
  const pattern = new RegExp(`([${unspaced}]+)|(?:(?![${unspaced}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
  const terms = [...fold(keywords.join(" ")).matchAll(pattern)].map(([word, isUnspaced]) =>
    isUnspaced ? unspacedTerm(word) : spacedTerm(word),
  );
  const telling = terms.filter(({ word }) => !smallWords.has(word));
  return telling.length > 0 ? telling : terms;
}
