import { type Handoff, onlyNamesRole, type Section, usualHeadings } from "../../model/index.js";
import { opensFence } from "../markdown/fences.js";
import { detailsHeading, writeDetails } from "./details.js";
import { type Dialect, emptyText, isEmptyText, isMistakenIn, isRoleSlot, nameOf } from "./dialect.js";
import { escapeText, escapeValue, guard } from "./escape.js";
import { readFields, writeFields } from "./fields.js";
import type { RoleSlot, Slot, TextSlot } from "./layout.js";
import { type Metadata, mergeMetadata } from "./metadata.js";
import { hasUsualHeading, writeName } from "./names.js";

/** Prose goes on its label's line. A list, a table, a quotation or code needs a line of its own. */
function afterLabel(text: string): string {
  const isProse = /^(?!\d+[.)]\s)[\p{L}\p{N}`"'([/]/u.test(text) && !opensFence(text.split("\n", 1)[0] ?? "");
  return (isProse ? " " : "\n") + text;
}

function writeBlock(kind: Dialect["own"], name: string, text: string): string {
  return kind === "heading" ? `## ${name}\n${text}` : `**${name}:**${afterLabel(text)}`;
}

function writeInSlot(slot: RoleSlot | TextSlot, text: string): string {
  return writeBlock(slot.label === undefined ? "heading" : "label", nameOf(slot) ?? "", text);
}

export function writeText(text: string, dialect: Dialect, isMistaken = isEmptyText): string {
  return text === "" ? emptyText : guard(escapeText(text, dialect.reserved), isMistaken);
}

function headingOf(section: Section): string {
  return hasUsualHeading(section) ? usualHeadings[section.role] : section.heading;
}

function writeOwnSection(section: Section, dialect: Dialect): string {
  const isTaken = (name: string): boolean => dialect.slotNamed(name) !== undefined;
  const name = writeName({ ...section, heading: headingOf(section) }, isTaken, {
    delimiters: dialect.own === "label" ? "*" : "",
  });
  return writeBlock(dialect.own, name, writeText(section.text, dialect));
}

function writeSlotSection(section: Section, slot: RoleSlot, dialect: Dialect): string {
  const plain = writeText(section.text, dialect, isMistakenIn(slot));
  const text = slot.markup?.add(plain) ?? plain;
  const repeatsSlot = section.heading.toLowerCase() === nameOf(slot)?.toLowerCase();
  if (repeatsSlot || (onlyNamesRole(section) && !slot.literal)) return writeInSlot(slot, text);
  if (slot.label === undefined) return writeInSlot(slot, `### ${escapeValue(headingOf(section))}\n${text}`);
  return `**${slot.label}:** *${escapeValue(headingOf(section), "*")}:*${afterLabel(text)}`;
}

/** The first section fills the slot, and any others follow it under their own headings. */
function writeRole(slot: RoleSlot, handoff: Handoff, dialect: Dialect): string[] {
  const sections = handoff.sections.filter((section) => section.role === slot.holds);
  if (sections.length === 0) return slot.filler === undefined ? [] : [writeInSlot(slot, slot.filler)];
  return sections.map((section, index) =>
    index === 0 && nameOf(slot)
      ? writeSlotSection(section, slot, dialect)
      : writeOwnSection(section, dialect),
  );
}

/** `carried` is everything that a reader learns without the details. */
export function writeSlot(slot: Slot, handoff: Handoff, dialect: Dialect, carried: Metadata): string[] {
  if (isRoleSlot(slot)) return writeRole(slot, handoff, dialect);
  if (slot.holds === "fields") {
    const lines = writeFields(slot, handoff);
    return [slot.heading === undefined ? lines : writeBlock("heading", slot.heading, lines)];
  }
  if (slot.holds === "details") {
    const lines = writeDetails(handoff, carried);
    return lines ? [writeBlock(dialect.own, detailsHeading, lines)] : [];
  }
  const value = slot.holds === "focus" ? handoff.focus : handoff[slot.holds] || undefined;
  const text = value === undefined ? slot.filler : writeText(value, dialect, isMistakenIn(slot));
  return text === undefined ? [] : [writeInSlot(slot, text)];
}

/** The metadata that a reader gets from these slots. */
export function carriedBy(slots: readonly Slot[], handoff: Handoff): Metadata {
  const carried = slots.map((slot): Metadata => {
    if (slot.holds === "fields") return readFields(slot, writeFields(slot, handoff)).metadata;
    return isRoleSlot(slot) || slot.holds === "details" ? {} : { [slot.holds]: handoff[slot.holds] };
  });
  return mergeMetadata(carried);
}
