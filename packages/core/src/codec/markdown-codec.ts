import type { Handoff } from "../model/index.js";
import { normalizeDocument } from "../text/index.js";
import { joinBlocks, splitBlocks } from "./blocks.js";
import { completeSlots, createDialect } from "./dialect.js";
import { escapeValue, unescapeValue } from "./escape.js";
import { readFields } from "./fields.js";
import type { Codec, FieldSlot, MarkdownLayout } from "./layout.js";
import { type Metadata, mergeMetadata } from "./metadata.js";
import { nameKey } from "./names.js";
import { finishReading, hasOurMarks, readBlock, readOutside, startReading } from "./read.js";
import { carriedBy, writeSlot } from "./write.js";

/** A codec for a Markdown document whose sections follow a table of slots. */
export function createMarkdownCodec({ banner, slots, headingsInCode }: MarkdownLayout): Codec<string> {
  const dialect = createDialect(slots, "heading", headingsInCode);
  const header = slots.find(
    (slot): slot is FieldSlot => slot.holds === "fields" && slot.heading === undefined,
  );

  function render(handoff: Handoff, carried: Metadata = {}): string {
    const heading = banner ?? escapeValue(handoff.title);
    const known = mergeMetadata([carried, banner ? {} : { title: handoff.title }, carriedBy(slots, handoff)]);
    const blocks = completeSlots(slots).flatMap((slot) => writeSlot(slot, handoff, dialect, known));
    return `${joinBlocks([heading && `# ${heading}`, ...blocks])}\n`;
  }

  function parse(document: string, carried: Metadata = {}): Handoff {
    const blocks = splitBlocks(normalizeDocument(document), dialect.readMarker);
    const reading = startReading(hasOurMarks(blocks, dialect), carried);
    let hasTitle = false;
    let isOpening = true;
    for (const { marker, text } of blocks) {
      const isBanner =
        marker?.kind === "title" && banner !== undefined && nameKey(marker.name) === nameKey(banner);
      // Where the title has a slot of its own, Baton's first heading is always the banner.
      const isTitle: boolean =
        isOpening && marker?.kind === "title" && !hasTitle && !(reading.isOurs && banner);
      if (marker && !isBanner && !isTitle) {
        isOpening &&= marker.kind === "title" && text === "";
        readBlock(marker, text, dialect, reading);
        continue;
      }
      if (marker && !isBanner) reading.metadata.push({ title: unescapeValue(marker.name) });
      hasTitle ||= isTitle && !isBanner;
      const { metadata, rest } = header ? readFields(header, text) : { metadata: {}, rest: text };
      reading.metadata.push(metadata);
      readOutside(rest, reading);
    }
    return finishReading(reading);
  }

  const wrote = (document: string): boolean =>
    hasOurMarks(splitBlocks(normalizeDocument(document), dialect.readMarker), dialect);

  return { render, parse, wrote };
}
