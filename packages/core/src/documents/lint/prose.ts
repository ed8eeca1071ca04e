import type { Handoff, Section } from "../../model/index.js";
import { linesOf } from "../freeform/lines.js";

/** The sections that the writer answers for: all but the user's words. */
export function writersSections(handoff: Handoff): Section[] {
  return handoff.sections.filter(({ role }) => role !== "user");
}

/** The writer's own lines: no code blocks, and no quotations. */
export function proseLines({ text }: Section): string[] {
  return linesOf(text)
    .filter((line) => !line.fenced && !isQuotation(line.text))
    .map((line) => line.text);
}

export function isQuotation(line: string): boolean {
  return /^[ \t]*(?:(?:[-*+]|\d{1,4}[.)]) +)?>/.test(line);
}

/** A line without its inline code and quoted words. */
export function withoutQuotes(line: string): string {
  return line.replace(/`[^`]{0,500}`|"[^"]{0,500}"|“[^“”]{0,500}”|「[^「」]{0,500}」/g, "…");
}
