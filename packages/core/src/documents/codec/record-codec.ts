import { type Handoff, onlyNamesRole, type Section, usualHeadings } from "../../model/index.js";
import { normalizeDocument } from "../../system/index.js";
import { type Block, joinBlocks, splitBlocks } from "./blocks.js";
import { completeSlots, createDialect, isEmptyText, isFiller } from "./dialect.js";
import type { Codec, RecordPart } from "./layout.js";
import { type Metadata, mergeMetadata } from "./metadata.js";
import { finishReading, hasSlot, readBlock, readText, startReading } from "./read.js";
import { carriedBy, writeSlot, writeText } from "./write.js";

function isMistakenAtTop(part: RecordPart): (text: string) => boolean {
  return (text) => isEmptyText(text) || isFiller(text, part);
}

function needsNoLabel(section: Section, part: RecordPart): boolean {
  return onlyNamesRole(section) || section.heading.toLowerCase() === part.heading.toLowerCase();
}

/**
 * A codec for a record of text fields, such as a database row. Sections are introduced by bold labels,
 * which still tell them apart once line breaks are gone.
 */
export function createRecordCodec<Key extends string>(
  layout: Record<Key, RecordPart>,
): Codec<Record<Key, string>> {
  const parts = Object.entries(layout) as [Key, RecordPart][];
  const slots = parts.flatMap(([, part]) => part.slots);
  const dialect = createDialect(slots, "label");
  const split = (text: string): Block[] => splitBlocks(normalizeDocument(text), dialect.readMarker);

  function renderPart(part: RecordPart, handoff: Handoff, carried: Metadata): string {
    const blocks = completeSlots(part.slots, slots).flatMap((slot) =>
      writeSlot(slot, handoff, dialect, carried),
    );
    const first = handoff.sections.find((section) => section.role === part.opensWith);
    if (first && part.slots[0]?.holds === first.role && needsNoLabel(first, part)) {
      blocks[0] = writeText(first.text, dialect, isMistakenAtTop(part));
    }
    return joinBlocks(blocks) || (part.filler ?? "");
  }

  function render(handoff: Handoff, carried: Metadata = {}): Record<Key, string> {
    const known = mergeMetadata([carried, carriedBy(slots, handoff)]);
    const fields = parts.map(([key, part]) => [key, renderPart(part, handoff, known)]);
    return Object.fromEntries(fields) as Record<Key, string>;
  }

  const wrote = (record: Record<Key, string>): boolean =>
    parts.some(([key]) => hasSlot(split(record[key]), "title", dialect));

  function parse(record: Record<Key, string>, carried: Metadata = {}): Handoff {
    const reading = startReading(wrote(record), carried);
    for (const [key, part] of parts) {
      const role = part.opensWith;
      for (const { marker, text } of split(record[key])) {
        if (marker) readBlock(marker, text, dialect, reading);
        else if (text === "" || isFiller(text, part)) continue;
        else if (!reading.isOurs) reading.sections.push({ role, heading: part.heading, text });
        else
          reading.sections.push({
            role,
            heading: usualHeadings[role],
            text: readText(text, dialect, isMistakenAtTop(part)),
          });
      }
    }
    return finishReading(reading);
  }

  return { render, parse, wrote };
}
