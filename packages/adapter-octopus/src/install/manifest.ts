// Octopus reads its manifest line by line, not as YAML, so it is edited as text and by Octopus's rules.

import { BatonError } from "@baton-handoff/core/internal/system";
import { command } from "./files.js";

/** A line with the line end that comes before it, so that a missing final newline needs no special case. */
interface Line {
  lead: string;
  text: string;
}

/** Lines `start` to `end`, without `end`. */
interface Span {
  start: number;
  end: number;
}

// The comment above the entry records what else was changed, so a teammate's uninstall can undo it too.
const mark = "# Added by `baton install octopus`";
const madeList = `${mark}, with this list`;
const replacedHeader = `${mark}, in place of: `;

const header = "commands:";
const emptyHeader = /^commands:\s*(?:\[\s*\]|null|~)/;
const usableHeader = /^commands:\s*(?:(?:\[\s*\]|null|~)\s*)?(?:#.*)?$/;
const entryStart = new RegExp(`^\\s+-\\s+name:\\s+${command.name}(?:\\s|$)`);

const isContent = ({ text }: Line): boolean => /^\s*[^\s#]/.test(text);
const isTopLevel = ({ text }: Line): boolean => /^[^\s#]/.test(text);
const indentOf = ({ text }: Line): string => text.slice(0, text.length - text.trimStart().length);

function splitLines(manifest: string): Line[] {
  const bom = manifest.startsWith("\uFEFF") ? "\uFEFF" : "";
  const parts = [bom, ...manifest.slice(bom.length).split(/(\r?\n)/)];
  return Array.from({ length: parts.length / 2 }, (_, index) => ({
    lead: parts[2 * index] ?? "",
    text: parts[2 * index + 1] ?? "",
  }));
}

function joinLines(lines: readonly Line[]): string {
  return lines.map(({ lead, text }) => lead + text).join("");
}

function refuse(path: string, index: number, problem: string): never {
  const message = `Line ${index + 1} of ${path} ${problem}, then try again. Nothing was changed.`;
  throw new BatonError("invalid-document", message);
}

function checkReadable(lines: readonly Line[], path: string): void {
  for (const [index, line] of lines.entries()) {
    if (!isTopLevel(line) || /^(?:[\w-]+:|---\s*$)/.test(line.text)) continue;
    if (/^[<=>|]{7}/.test(line.text)) refuse(path, index, "is a merge conflict marker. Resolve the conflict");
    if (line.text.startsWith("-")) refuse(path, index, "is a list item that Octopus skips. Indent it");
    refuse(path, index, "is not a `key:` line, so Octopus cannot read it. Correct it");
  }
}

/** From `start` to the last line with content before the next line that `ends` accepts. */
function spanFrom(lines: readonly Line[], start: number, ends: (line: Line) => boolean): Span {
  const next = lines.findIndex((line, index) => index > start && ends(line));
  return { start, end: lines.slice(0, next < 0 ? undefined : next).findLastIndex(isContent) + 1 };
}

function findLists(lines: readonly Line[]): Span[] {
  return lines.flatMap(({ text }, index) =>
    text.startsWith(header) ? spanFrom(lines, index, isTopLevel) : [],
  );
}

/** The entry with Baton's name, whoever wrote it. */
interface Entry extends Span {
  list: Span;
  /** Baton's comment, if the list still has it. */
  note: Line | undefined;
  ours: boolean;
}

function findEntry(lines: readonly Line[]): Entry | undefined {
  for (const list of findLists(lines)) {
    const items = lines.slice(list.start, list.end);
    const dash = items.find(({ text }) => entryStart.test(text));
    if (!dash) continue;
    const depth = indentOf(dash).length;
    const ends = (line: Line): boolean => isContent(line) && indentOf(line).length <= depth;
    const { start, end } = spanFrom(lines, lines.indexOf(dash), ends);
    const note = items.find(({ text }) => text.trimStart().startsWith(mark));
    const runsOurs = lines.slice(start, end).some(({ text }) => text.trim() === `run: ${command.run}`);
    return { start, end, list, note, ours: runsOurs || note !== undefined };
  }
  return undefined;
}

export function hasCommand(manifest: string): boolean {
  return findEntry(splitLines(manifest))?.ours ?? false;
}

/** The manifest with Baton's command at the end of `commands:`. `path` is what messages call it. */
export function addCommand(manifest: string, path: string): string {
  const lines = splitLines(manifest);
  checkReadable(lines, path);
  const existing = findEntry(lines);
  if (existing?.ours) return manifest;
  if (existing) refuse(path, existing.start, `already has a command named ${command.name}. Rename it`);

  const insert = (index: number, texts: readonly string[]): string =>
    joinLines(lines.toSpliced(index, 0, ...texts.map((text) => ({ lead: lines[1]?.lead ?? "\n", text }))));
  const entry = (indent: string, note: string): string[] =>
    [note, `- name: ${command.name}`, `  description: ${command.description}`, `  run: ${command.run}`].map(
      (text) => indent + text,
    );

  const list = findLists(lines).at(-1);
  const [opening, ...items] = list ? lines.slice(list.start, list.end) : [];
  if (!list || !opening) {
    const finalNewline = lines.length > 1 && lines.at(-1)?.text === "";
    return insert(lines.length - (finalNewline ? 1 : 0), [header, ...entry("  ", madeList)]);
  }
  if (!usableHeader.test(opening.text)) {
    refuse(
      path,
      list.start,
      "lists commands inline, which Octopus cannot read. Write one `- name:` entry each",
    );
  }
  const first = items.find(isContent);
  if (first && emptyHeader.test(opening.text)) {
    refuse(
      path,
      list.start,
      "says that there are no commands, but some follow. Delete what is after its colon",
    );
  }
  // Octopus sees no list under a header that has anything after its colon, even a comment.
  const note = opening.text === header ? mark : replacedHeader + opening.text;
  opening.text = header;
  return insert(list.end, entry(first ? indentOf(first) : "  ", note));
}

/** Undoes `addCommand`, and keeps every edit made since. */
export function removeCommand(manifest: string): string {
  const lines = splitLines(manifest);
  const entry = findEntry(lines);
  const opening = entry && lines[entry.list.start];
  if (!entry?.ours || !opening) return manifest;

  const { start, end, list } = entry;
  const note = entry.note?.text.trimStart() ?? "";
  const others = [...lines.slice(list.start + 1, start), ...lines.slice(end, list.end)].some(isContent);
  const rest = lines.toSpliced(start, end - start).filter((line) => line !== entry.note);
  if (note === madeList && !others) rest.splice(list.start, 1);
  if (note.startsWith(replacedHeader)) {
    const original = note.slice(replacedHeader.length);
    if (!(others && emptyHeader.test(original))) opening.text = original;
  }
  return joinLines(rest);
}
