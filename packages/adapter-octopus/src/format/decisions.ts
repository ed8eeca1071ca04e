// Octopus wants a decision that no document records to be flagged. The flag is a line after the list,
// so the decisions themselves stay word for word.

import { findCode } from "@baton-handoff/core/internal/documents/markdown";

/** A document, a link, an issue or a commit. */
const durableRecord =
  /\w\.(?:mdx?|rst|adoc|txt)\b|https?:\/\/|\b(?:ADR|RFC|PRD)[ -]?\d|#\d|\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[\da-f]{7,40}\b/i;
const itemStart = /^(?:[-*+]|\d{1,9}[.)]) /;

const opening = "\n\n_Unrecorded (no document, issue or commit holds ";
const flag = (which: string): string => `${opening}it): ${which}._`;

/** Text that is not a list counts as one decision. */
function itemsOf(text: string): string[] {
  const lines = text.split("\n");
  const code = findCode(lines);
  const starts = lines.flatMap((line, index) => (itemStart.test(line) && !code[index] ? index : []));
  return starts.length > 0
    ? starts.map((start, index) => lines.slice(start, starts[index + 1]).join("\n"))
    : [text];
}

function remove(text: string): string {
  const start = text.lastIndexOf(opening);
  return start >= 0 && /^it\): [^\n]+\._$/.test(text.slice(start + opening.length))
    ? text.slice(0, start)
    : text;
}

function add(text: string): string {
  const items = itemsOf(text);
  const numbers = items.flatMap((item, index) => (durableRecord.test(item) ? [] : index + 1));
  if (numbers.length === items.length)
    return text + flag(items.length > 1 ? "every decision above" : "the above");
  if (numbers.length > 0)
    return text + flag(`item${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")} above`);
  // Reading removes one flag, so text that ends in one of its own needs another.
  return remove(text) === text ? text : text + flag("as noted above");
}

export const unrecordedFlag = { add, remove };
