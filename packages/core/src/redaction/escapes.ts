import type { Span } from "./rule.js";

const colour = String.raw`(?:\x1b|\\{1,8}u001b)\[[\d;]{0,20}[mK]`;
const separators = new RegExp(
  String.raw`\\{1,8}(?:[nrt]|u0026)|&#(?:9|10|13|32);|${colour}|\r(?!\n)|[\u00a0\u3000\ufeff]`,
  "g",
);
const colourInWord = new RegExp(String.raw`[\w-](?<!${colour})(?:${colour}){1,4}[\w-]`);
const colourOrCharacter = new RegExp(`${colour}|(.)`, "gs");

/**
 * Shows the rules a text as it would print: escaped line ends become real ones, and colour codes
 * and odd spaces become spaces. The length stays the same, so positions hold for the original.
 */
export function revealSeparators(text: string): string {
  return text.replace(separators, (found) => {
    if (found.endsWith("n") || found === "&#10;" || found === "\r") return "\n".padStart(found.length);
    return (found.endsWith("u0026") ? "&" : "").padStart(found.length);
  });
}

/** What `find` sees in lines where colour codes divide a word, as `grep --color` does, once they are gone. */
export function findAcrossColours(text: string, find: (line: string) => Span[]): Span[] {
  if (!text.includes("\x1b[") && !text.includes("u001b[")) return [];
  const spans: Span[] = [];
  for (const { 0: line, index: offset } of text.matchAll(/.+/g)) {
    if (!colourInWord.test(line)) continue;
    const positions: number[] = [];
    const plain = line.replace(colourOrCharacter, (_, character: string | undefined, at: number) => {
      if (character !== undefined) positions.push(offset + at);
      return character ?? "";
    });
    for (const { start, end, kind } of find(plain))
      spans.push({ start: positions[start] ?? 0, end: (positions[end - 1] ?? 0) + 1, kind });
  }
  return spans;
}
