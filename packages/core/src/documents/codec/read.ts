import { type Handoff, type Section, usualHeadings } from "../../model/index.js";
import { clip, oneLine } from "../../system/index.js";
import { readLooseBody } from "../freeform/index.js";
import { type Block, type Marker, readLabel, splitBlocks } from "./blocks.js";
import { detailsHeading, readDetails } from "./details.js";
import {
  type Dialect,
  isEmptyText,
  isFiller,
  isMistakenIn,
  isRoleSlot,
  nameOf,
  splitSubheading,
} from "./dialect.js";
import { unescapeText, unescapeValue, unguard } from "./escape.js";
import { readFields } from "./fields.js";
import type { RoleSlot, Slot } from "./layout.js";
import { assembleHandoff, type Metadata, mergeMetadata } from "./metadata.js";
import { readName } from "./names.js";

/** What the blocks of a document have yielded so far. */
export interface Reading {
  /** Whether Baton wrote the document. Nothing that Baton adds is removed from anyone else's. */
  isOurs: boolean;
  metadata: Metadata[];
  details: string[];
  sections: Section[];
  filled: Set<Slot>;
}

export function startReading(isOurs: boolean, carried: Metadata): Reading {
  return { isOurs, metadata: [carried], details: [], sections: [], filled: new Set() };
}

export function readText(text: string, dialect: Dialect, isMistaken = isEmptyText): string {
  return isEmptyText(text) ? "" : unescapeText(unguard(text, isMistaken), dialect.reserved);
}

export function hasSlot(blocks: readonly Block[], holds: Slot["holds"], dialect: Dialect): boolean {
  return blocks.some(({ marker }) => marker && dialect.slotNamed(marker.name)?.holds === holds);
}

function readRole(slot: RoleSlot, text: string, dialect: Dialect): Section {
  const subheading = splitSubheading(text, slot);
  const marked = text.slice(subheading?.length ?? 0);
  const implied = (slot.literal && nameOf(slot)) || usualHeadings[slot.holds];
  return {
    role: slot.holds,
    heading: subheading ? unescapeValue(subheading.name) : implied,
    text: readText(slot.markup?.remove(marked) ?? marked, dialect, isMistakenIn(slot)),
  };
}

function readSlot(slot: Slot, { name }: Marker, text: string, dialect: Dialect, reading: Reading): void {
  const { sections, metadata, filled } = reading;
  if (slot.holds === "details") {
    reading.details.push(text);
  } else if (slot.holds !== "fields" && isFiller(text, slot)) {
    return;
  } else if (isRoleSlot(slot)) {
    sections.push(reading.isOurs ? readRole(slot, text, dialect) : { role: slot.holds, heading: name, text });
  } else if (filled.has(slot)) {
    sections.push({ role: "other", heading: name, text });
  } else if (slot.holds === "fields") {
    const fields = readFields(slot, text);
    metadata.push(fields.metadata);
    if (fields.rest !== "")
      sections.push({ role: "other", heading: slot.heading ?? name, text: fields.rest });
  } else {
    metadata.push({ [slot.holds]: readText(text, dialect, isMistakenIn(slot)) });
  }
  filled.add(slot);
}

/** Text that stands outside every slot and heading, where other writers put bold labels of their own. */
export function readOutside(text: string, reading: Reading): void {
  if (text === "") return;
  const { title, sections } = readLooseBody(text);
  if (title) reading.sections.push({ role: "other", heading: title, text: "" });
  for (const section of sections) reading.sections.push(section);
}

export function readBlock(marker: Marker, text: string, dialect: Dialect, reading: Reading): void {
  const slot = dialect.slotNamed(marker.name);
  if (!slot) {
    reading.sections.push({
      ...readName(marker.name),
      text: reading.isOurs ? readText(text, dialect) : text,
    });
  } else if (reading.isOurs || marker.kind !== "label") {
    readSlot(slot, marker, text, dialect, reading);
  } else {
    // In someone else's document, the next bold label ends this one, whatever it says.
    const [own] = splitBlocks(text, readLabel);
    readSlot(slot, marker, own?.text ?? "", dialect, reading);
    readOutside(text.slice(own?.text.length).trim(), reading);
  }
}

function titleFrom(sections: readonly Section[]): string {
  const goal = sections.find((section) => section.role === "goal")?.text ?? "";
  return clip(oneLine(goal.split("\n", 1)[0] ?? "").replace(/^[-*] /, ""), 100);
}

export function finishReading({ isOurs, metadata, details, sections }: Reading): Handoff {
  const { metadata: all, rest } = readDetails(details.join("\n"), mergeMetadata(metadata));
  if (rest !== "") sections.push({ role: "other", heading: detailsHeading, text: rest });
  return assembleHandoff({ ...all, title: all.title ?? (isOurs ? "" : titleFrom(sections)) }, sections);
}
