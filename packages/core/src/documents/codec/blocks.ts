import { findCode } from "../markdown/fences.js";
import { isBlank } from "./escape.js";

/** A line that starts a block: a heading of level 1 or 2, or a bold label. */
export interface Marker {
  kind: "title" | "heading" | "label";
  name: string;
  /** What follows a label on its line. */
  rest: string;
}

export interface Block {
  /** Absent for the text before the first marker. */
  marker?: Marker | undefined;
  text: string;
}

export function readHeading(line: string): Marker | undefined {
  const [opening, marks] = /^ {0,3}(##?)(?:[ \t\u00a0]|$)/.exec(line) ?? [];
  if (opening === undefined) return undefined;
  return { kind: marks === "#" ? "title" : "heading", name: line.slice(opening.length).trim(), rest: "" };
}

export function readLabel(line: string): Marker | undefined {
  const [opening, name] = /^\*\*([^*]+)(?::\*\*|\*\*:)[ \t\u00a0]*/.exec(line) ?? [];
  if (opening === undefined || name === undefined) return undefined;
  return { kind: "label", name, rest: line.slice(opening.length) };
}

export function trimBlankLines(lines: readonly string[]): string {
  const hasText = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(0, lines.findIndex(hasText)), lines.findLastIndex(hasText) + 1).join("\n");
}

/** Cuts text at each marker outside code. The first block is whatever stands before them, even nothing. */
export function splitBlocks(text: string, readMarker: (line: string) => Marker | undefined): Block[] {
  const lines = text.split("\n");
  const code = findCode(lines);
  const blocks: { marker?: Marker; lines: string[] }[] = [{ lines: [] }];
  lines.forEach((line, index) => {
    const marker = code[index] ? undefined : readMarker(line);
    if (marker) blocks.push({ marker, lines: [marker.rest] });
    else blocks.at(-1)?.lines.push(line);
  });
  return blocks.map((block) => ({ marker: block.marker, text: trimBlankLines(block.lines) }));
}

export function joinBlocks(blocks: readonly (string | undefined)[]): string {
  return blocks.filter(Boolean).join("\n\n");
}
