import type { Span } from "./rule.js";

const colour = String.raw`(?:\x1b|\\{1,8}u001b)\[[\d;]{0,20}[mK]`;
const separators = new RegExp(
  String.raw`\\{1,8}(?:[nrt]|u0026)|&#(?:9|10|13|32);|${colour}|\r(?!\n)|[\u00a0\u3000\ufeff]`,
  "g",
);
const colourInWord = new RegExp(String.raw`[\w-](?<!${colour})(?:${colour}){1,4}[\w-]`);
const colours = new RegExp(colour, "g");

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

/** What `find` sees once the colour codes are gone, in a text where they divide a word, as `grep --color` does. */
export function findAcrossColours(text: string, find: (plain: string) => Span[]): Span[] {
  if (!(text.includes("\x1b[") || text.includes("u001b[")) || !colourInWord.test(text)) return [];
  const plain = text.replace(colours, "");
  // How much was removed before each character that is left.
  const shifts = new Uint32Array(plain.length);
  let [from, removed] = [0, 0];
  for (const { 0: code, index } of text.matchAll(colours)) {
    shifts.fill(removed, from, index - removed);
    from = index - removed;
    removed += code.length;
  }
  shifts.fill(removed, from);
  return find(plain).map(({ start, end, kind }) => ({
    start: start + (shifts[start] ?? 0),
    end: end + (shifts[end - 1] ?? 0),
    kind,
  }));
}
