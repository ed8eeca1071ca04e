import { clip, countOf, oneLine } from "../system/index.js";
import { gap } from "./redactor.js";

/** The end of the text, at most `max` long with its ellipsis, from a word's start where there is one. */
export function clipStart(text: string, max: number): string {
  if (text.length <= max) return text;
  return `…${text.slice(1 - max).replace(/^(?:\S{0,20} |[\uDC00-\uDFFF])/, "")}`;
}

/** The start and the end of the text. */
export function clipMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = Math.floor((max - gap.length) / 2);
  return `${clip(text, half).replace(/ \S{0,20}…$|…$/, "")} ${gap} ${clipStart(text, half).slice(1)}`;
}

/** Someone's words on one line, in quotation marks that they cannot close. */
export function quoted(text: string, max: number): string {
  return `“${clipMiddle(oneLine(text), max).replace(/[“”]/g, '"')}”`;
}

/** A code span that its text cannot end. */
export function code(text: string, max = 200): string {
  const line = clip(
    text.trim().replace(/\s+/g, (space) => (space.includes("\n") ? " ⏎ " : space)),
    max,
  );
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = "`".repeat(longest + 1);
  return longest > 0 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

/** The text of each code span. */
export function codeSpans(text: string): string[] {
  return [...text.matchAll(/(?<!`)(`{1,9})(?!`)(.{1,400}?)(?<!`)\1(?!`)/g)].map((match) =>
    (match[2] ?? "").trim(),
  );
}

export function blockQuote(text: string, indent = ""): string {
  return text
    .split("\n")
    .map((line) => (line === "" ? `${indent}>` : `${indent}> ${line}`))
    .join("\n");
}

/** `a, b and 3 more`. */
export function someOf(items: readonly string[], max: number): string {
  const shown = items.slice(0, max).join(", ");
  return items.length > max ? `${shown} and ${countOf(items.length - max, "other")}` : shown;
}
