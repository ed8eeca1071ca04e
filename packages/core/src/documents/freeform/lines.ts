import { findCode } from "../markdown/index.js";

export interface Line {
  text: string;
  /** Part of a fenced code block, its fences included. */
  fenced: boolean;
}

/** Splits Markdown into lines that know whether they are code. */
export function linesOf(markdown: string): Line[] {
  const lines = markdown.split("\n");
  const code = findCode(lines);
  return lines.map((text, index) => ({ text, fenced: code[index] === true }));
}

/** Joins lines without the blank ones at either end. The first line keeps its indentation. */
export function joinLines(lines: readonly string[]): string {
  const first = lines.findIndex((line) => line.trim() !== "");
  return first === -1 ? "" : lines.slice(first).join("\n").trimEnd();
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** Removes the indentation that all the lines share. */
export function dedent(lines: readonly string[]): string[] {
  const shared = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(shared));
}

/** What may stand before the text of a line: indentation, quotation marks, a bullet, a checkbox. */
export const linePrefix: RegExp = /^[ \t>]*(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] +)?)?/;

export const listItem: RegExp = /^[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]/;
