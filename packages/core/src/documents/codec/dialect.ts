import { type Role, roles } from "../../model/index.js";
import { type Marker, readHeading, readLabel } from "./blocks.js";
import { detailsHeading } from "./details.js";
import type { Reserved } from "./escape.js";
import type { RoleSlot, Slot } from "./layout.js";
import { nameKey } from "./names.js";

/** What a table of slots means for the lines of a document. Writer and reader share it. */
export interface Dialect {
  /** What introduces a section that has no slot. */
  own: "heading" | "label";
  readMarker(line: string): Marker | undefined;
  slotNamed(name: string): Slot | undefined;
  reserved: Reserved;
}

export const emptyText = "(empty)";

export function isRoleSlot(slot: Slot): slot is RoleSlot {
  return roles.includes(slot.holds as Role);
}

export function labelOf(slot: Slot): string | undefined {
  return "label" in slot ? slot.label : undefined;
}

export function nameOf(slot: Slot): string | undefined {
  return slot.holds === "details" ? detailsHeading : (slot.heading ?? labelOf(slot));
}

export function isFiller(text: string, slot: Pick<RoleSlot, "filler" | "blanks">): boolean {
  const fillers = [slot.filler, ...(slot.blanks ?? [])];
  const written = text.trimEnd();
  return fillers.some(
    (filler) => filler?.length === written.length && filler.toLowerCase() === written.toLowerCase(),
  );
}

export function isEmptyText(text: string): boolean {
  return isFiller(text, { filler: emptyText });
}

/** The heading that opens a slot's text: `### heading` below a heading, `*heading:*` after a label. */
export function splitSubheading(text: string, slot: Slot): { name: string; length: number } | undefined {
  const pattern = labelOf(slot) === undefined ? /^### ([^\n]+)\n*/ : /^\*([^*\n]+):\*(?: |\n|$)/;
  const [opening, name] = pattern.exec(text) ?? [];
  return opening === undefined || name === undefined ? undefined : { name, length: opening.length };
}

/** Whether text in this slot would be taken for something else. */
export function isMistakenIn(slot: Slot): (text: string) => boolean {
  return (text) =>
    isEmptyText(text) ||
    ("filler" in slot && isFiller(text, slot)) ||
    (isRoleSlot(slot) && splitSubheading(text, slot) !== undefined);
}

export function createDialect(slots: readonly Slot[], own: Dialect["own"], headingsInCode = false): Dialect {
  const named = new Map(
    slots.flatMap((slot) => (nameOf(slot) ? [[nameKey(nameOf(slot) ?? ""), slot] as const] : [])),
  );
  const slotNamed = (name: string): Slot | undefined => named.get(nameKey(name));
  const readMarker = (line: string): Marker | undefined => {
    const label = readLabel(line);
    if (own === "label") return label;
    const slot = label && slotNamed(label.name);
    return slot && labelOf(slot) !== undefined ? label : readHeading(line);
  };
  const reserved: Reserved = {
    inProse: (line) => (readMarker(line) ?? readHeading(line)) !== undefined,
    inCode: headingsInCode ? (line) => /^##(?:\s|$)/.test(line) : undefined,
  };
  return { own, readMarker, slotNamed, reserved };
}

/** The table, with a place before the details for each role that it leaves out. */
export function completeSlots(slots: readonly Slot[], elsewhere: readonly Slot[] = []): Slot[] {
  const placed = new Set([...slots, ...elsewhere].map((slot) => slot.holds));
  const missing = roles.filter((role) => !placed.has(role)).map((holds) => ({ holds }));
  return slots.flatMap((slot): Slot[] => (slot.holds === "details" ? [...missing, slot] : [slot]));
}
