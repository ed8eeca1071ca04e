import { compiled } from "../../system/index.js";

/** Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, kana and Han. */
const unspaced = "\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3041-\u30FF\u3400-\u9FFF";
const termPattern = new RegExp(`[${unspaced}]+|(?:(?![${unspaced}])[\\p{L}\\p{M}\\p{N}_])+`, "gu");
const startsUnspaced = new RegExp(`^[${unspaced}]`);

export function isUnspaced(term: string): boolean {
  return startsUnspaced.test(term);
}

/** Lower-case words, and pairs of characters where a script does not mark its words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of text.normalize("NFKC").toLowerCase().match(compiled(termPattern)) ?? []) {
    if (word.length === 1 || !isUnspaced(word)) terms.push(word);
    else for (let index = 1; index < word.length; index++) terms.push(word.slice(index - 1, index + 1));
  }
  return terms;
}

/** The same for texts that differ only in their numbers, hashes, case or spacing. */
export function templateOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\b[\da-f]{7,}\b|\d+/g, "0")
    .replace(/\s+/g, " ")
    .trim();
}

/** A length that is comparable between scripts: a Han, kana or Hangul character counts as two and a half. */
export function widthOf(text: string): number {
  return text.length + 1.5 * (text.match(/[\u3041-\u30FF\u3400-\u9FFF\uAC00-\uD7AF]/g)?.length ?? 0);
}
