import type { Handoff } from "../../model/index.js";
import { trimBlankLines } from "./blocks.js";
import { escapeValue } from "./escape.js";
import type { Field, FieldSlot } from "./layout.js";
import { type Metadata, mergeMetadata } from "./metadata.js";

function writeField(field: Field, handoff: Handoff): string {
  const value = field.write(handoff);
  // A value that one plain line cannot hold is left to the details.
  const fits = value && escapeValue(value) === value && field.read(value) !== undefined;
  return `${field.label}: ${fits ? value : field.filler}`;
}

export function writeFields(slot: FieldSlot, handoff: Handoff): string {
  const bullet = slot.heading === undefined ? "" : "- ";
  return slot.fields.map((field) => bullet + writeField(field, handoff)).join("\n");
}

/** `rest` is the text without the lines that were understood. */
export function readFields(slot: FieldSlot, text: string): { metadata: Metadata; rest: string } {
  const unread = new Map(slot.fields.map((field) => [field.label.toLowerCase(), field]));
  const found: Metadata[] = [];
  const rest = text.split("\n").filter((line) => {
    const [opening = "", label = ""] = /^(?:[-*] )?([^:]+):/.exec(line) ?? [];
    const field = unread.get(label.toLowerCase());
    if (!field) return true;
    unread.delete(label.toLowerCase());
    const value = line.slice(opening.length).trim();
    const metadata = value.toLowerCase() === field.filler.toLowerCase() ? {} : field.read(value);
    if (metadata) found.push(metadata);
    return metadata === undefined;
  });
  return { metadata: mergeMetadata(found), rest: trimBlankLines(rest) };
}
