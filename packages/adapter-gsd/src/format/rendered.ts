// The forms in which GSD shows a checkpoint. Baton only reads them.

import type { Handoff } from "@baton-handoff/core";
import { findCode, toUtc } from "@baton-handoff/core/internal/documents/markdown";
import { type CheckpointText, codec, readCheckpoint } from "./checkpoint.js";

const continueTitle = /^# Work Checkpoint [—–-] (M\d\S*)[ \t]*$/im;
const continueHeadings = ["Confirmed Context", "Unresolved", "Evidence", "Next Action"];
const resumeSource = /^Source: Work Checkpoint of (\S+) saved (\S+) \((\w+)\)[ \t]*$/im;

/** Whether the pattern's line opens the text, after at most a title of somebody's own and GSD's heading. */
function opensWith(text: string, pattern: RegExp): boolean {
  const line = pattern.exec(text);
  if (!line || /^(?:---|# (?:Session|Context|Codex Context) Handoff\n)/i.test(text)) return false;
  return (
    text
      .slice(0, line.index)
      .split("\n")
      .filter((above) => above.trim() !== "").length <= 3
  );
}

export function isContinueFile(text: string): boolean {
  return opensWith(text, continueTitle) && /^(?:\*\*Kind:\*\*|## Confirmed Context)/im.test(text);
}

export function isResumeState(text: string): boolean {
  return opensWith(text, resumeSource);
}

/**
 * Cuts text at `##` headings that come in a known order. GSD does not escape a field, so a heading may
 * be part of one: each is taken at its last place before the next. `repeats` says that this happened.
 */
export function splitInOrder(
  text: string,
  headings: readonly string[],
): { head: string; bodies: string[]; repeats: boolean } {
  const lines = text.replace(/\n<!-- gsd:state-version=[^\n]*-->\s*$/, "").split("\n");
  const code = findCode(lines);
  const names = lines.map((line, index) => (code[index] ? "" : line.trim().toLowerCase()));
  const wanted = headings.map((heading) => `## ${heading.toLowerCase()}`);
  let end = lines.length;
  let found = 0;
  const bodies = wanted.toReversed().map((heading, fromEnd) => {
    const before = names.slice(0, end);
    const start = fromEnd === wanted.length - 1 ? before.indexOf(heading) : before.lastIndexOf(heading);
    if (start < 0) return "";
    const body = lines.slice(start + 1, end).join("\n");
    end = start;
    found++;
    return body;
  });
  const repeats = names.filter((name) => wanted.includes(name)).length > found;
  return { head: lines.slice(0, end).join("\n"), bodies: bodies.reverse(), repeats };
}

export function isAmbiguous(text: string): boolean {
  return isContinueFile(text) && splitInOrder(text, continueHeadings).repeats;
}

function toText([
  confirmedContext = "",
  unresolved = "",
  evidence = "",
  nextAction = "",
]: string[]): CheckpointText {
  return { confirmedContext, unresolved, evidence, nextAction };
}

function withNotes(handoff: Handoff, notes: string): Handoff {
  const text = notes.trim();
  return text === ""
    ? handoff
    : { ...handoff, sections: [{ role: "other", heading: "", text }, ...handoff.sections] };
}

export function readContinueFile(text: string): Handoff {
  const { head, bodies } = splitInOrder(text, continueHeadings);
  const kind = /^\*\*Kind:\*\* *(\S+) *$/im;
  const saved = /^\*\*Saved:\*\* *(\S+) *$/im;
  const handoff = readCheckpoint(
    { unit: continueTitle.exec(head)?.[1], kind: kind.exec(head)?.[1], text: toText(bodies) },
    { createdAt: toUtc(saved.exec(head)?.[1] ?? "") },
  );
  return withNotes(handoff, head.replace(continueTitle, "").replace(kind, "").replace(saved, ""));
}

/** GSD flattened each field to one line. Baton's labels show where its sections and details began. */
function restoreBreaks(field: string): string {
  const [text = "", details] = field
    .replace(/ (?=\*\*[^*]{1,200}:\*\*)/g, "\n")
    .split("**Handoff details:**");
  return details === undefined
    ? text
    : `${text}**Handoff details:**${details.replace(/ (?=- [A-Z][\w ]{1,40}:)/g, "\n")}`;
}

export function readResumeState(text: string): Handoff {
  const [, unit, saved = "", kind] = resumeSource.exec(text) ?? [];
  let notes = text.replace(/^## Resume State[ \t]*$/im, "").replace(resumeSource, "");
  const fields = ["Completed", "Remaining", "Evidence", "Next action"].map((label) => {
    // Text copied from a web page has no-break spaces.
    const opening = `[-*] ${label}`.replaceAll(" ", "[ \u00a0]");
    const line = new RegExp(`^${opening}:(.*)\\n?`, "im");
    const value = line.exec(notes)?.[1]?.trim() ?? "";
    notes = notes.replace(line, "");
    return value;
  });
  const restored = codec.wrote(toText(fields)) ? fields.map(restoreBreaks) : fields;
  return withNotes(
    readCheckpoint({ unit, kind, text: toText(restored) }, { createdAt: toUtc(saved) }),
    notes,
  );
}
