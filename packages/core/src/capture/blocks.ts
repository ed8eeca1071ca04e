import { findCode } from "../documents/markdown/fences.js";

/** The lines of a text with their line ends, and whether each is part of a code fence. */
export function linesOf(text: string): { line: string; fenced: boolean }[] {
  const lines = text.split(/(?<=\n)/);
  const fenced = findCode(lines.map((line) => line.trimEnd()));
  return lines.map((line, index) => ({ line, fenced: fenced[index] === true }));
}

/** Splits a text into its code fences, each with the blank lines after it, and the prose between them. */
export function splitFences(text: string): { text: string; fenced: boolean }[] {
  const stretches: { text: string; fenced: boolean }[] = [];
  for (const { line, fenced } of linesOf(text)) {
    const last = stretches.at(-1);
    if (last && (last.fenced === fenced || line.trim() === "")) last.text += line;
    else stretches.push({ text: line, fenced });
  }
  return stretches;
}

/** Splits Markdown into its top-level list items, paragraphs and fences, each with its line ends. */
export function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let afterBlank = true;
  let afterFenced = false;
  for (const { line, fenced } of linesOf(text)) {
    const opens = /^(?:[-*+]|\d{1,9}[.)]) /.test(line) || (afterBlank && /^\S/.test(line));
    if ((opens && !(fenced && afterFenced)) || blocks.length === 0) blocks.push(line);
    else blocks[blocks.length - 1] += line;
    afterBlank = line.trim() === "";
    afterFenced = fenced;
  }
  return blocks.filter((block) => block.trim() !== "");
}

/** A block's text without its bullet, number or heading marks, and the indent that goes with them. */
export function bareBlock(block: string): string {
  const marker = /^(?:[-*+]|\d{1,9}[.)]|#{1,6}) +/.exec(block)?.[0] ?? "";
  return block
    .slice(marker.length)
    .replace(new RegExp(`\\n {0,${marker.length}}`, "g"), "\n")
    .trim();
}
