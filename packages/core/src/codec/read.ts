import { type Handoff, type Section, usualHeadings } from "../model/index.js";
import { readLooseBody } from "../reading/index.js";
import { clip, oneLine } from "../text/index.js";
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
}

export function startReading(isOurs: boolean, carried: Metadata): Reading {
  return { isOurs, metadata: [carried], details: [], sections: [] };
}

export function readText(text: string, dialect: Dialect, isMistaken = isEmptyText): string {
  return isEmptyText(text) ? "" : unescapeText(unguard(text, isMistaken), dialect.reserved);
}

/** Baton writes the title in a slot, or details, and other tools write neither. */
export function hasOurMarks(blocks: readonly Block[], dialect: Dialect): boolean {
  return blocks.some(({ marker }) =>
    ["title", "details"].includes((marker && dialect.slotNamed(marker.name)?.holds) ?? ""),
  );
}

function readRole(slot: RoleSlot, text: string, dialect: Dialect, isOurs: boolean): Section[] {
  if (isFiller(text, slot)) return [];
  const subheading = splitSubheading(text, slot);
  const marked = text.slice(subheading?.length ?? 0);
  const plain = isOurs && slot.markup ? slot.markup.remove(marked) : marked;
  const implied = (slot.literal && nameOf(slot)) || usualHeadings[slot.holds];
  const heading = subheading ? unescapeValue(subheading.name) : implied;
  return [{ role: slot.holds, heading, text: readText(plain, dialect, isMistakenIn(slot)) }];
}

function readSlot(slot: Slot, text: string, dialect: Dialect, reading: Reading): void {
  if (isRoleSlot(slot)) {
    reading.sections.push(...readRole(slot, text, dialect, reading.isOurs));
  } else if (slot.holds === "fields") {
    const { metadata, rest } = readFields(slot, text);
    reading.metadata.push(metadata);
    if (rest !== "") reading.sections.push({ role: "other", heading: slot.heading ?? "", text: rest });
  } else if (isFiller(text, slot)) {
    return;
  } else if (slot.holds === "details") {
    reading.details.push(text);
  } else {
    const value = readText(text, dialect, isMistakenIn(slot));
    const isRepeat = reading.metadata.slice(1).some((known) => known[slot.holds] !== undefined);
    if (isRepeat) reading.sections.push({ role: "other", heading: nameOf(slot) ?? "", text: value });
    else reading.metadata.push({ [slot.holds]: value });
  }
}

/** Text that stands outside every slot and heading, where other writers put bold labels of their own. */
export function readOutside(text: string, reading: Reading): void {
  if (text === "") return;
  const { title, sections } = readLooseBody(text);
  if (title) reading.sections.push({ role: "other", heading: title, text: "" });
  reading.sections = reading.sections.concat(sections);
}

export function readBlock(marker: Marker, text: string, dialect: Dialect, reading: Reading): void {
  const slot = dialect.slotNamed(marker.name);
  if (!slot) {
    reading.sections.push({ ...readName(marker.name), text: readText(text, dialect) });
  } else if (reading.isOurs || marker.kind !== "label") {
    readSlot(slot, text, dialect, reading);
  } else {
    // In someone else's document, the next bold label ends this one, whatever it says.
    const [own] = splitBlocks(text, readLabel);
    readSlot(slot, own?.text ?? "", dialect, reading);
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
