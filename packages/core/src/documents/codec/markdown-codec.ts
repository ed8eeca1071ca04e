import type { Handoff } from "../../model/index.js";
import { normalizeDocument } from "../../system/index.js";
import { type Block, joinBlocks, splitBlocks } from "./blocks.js";
import { completeSlots, createDialect } from "./dialect.js";
import { readFields } from "./fields.js";
import type { Codec, FieldSlot, MarkdownLayout } from "./layout.js";
import { type Metadata, mergeMetadata } from "./metadata.js";
import { nameKey } from "./names.js";
import { finishReading, hasSlot, readBlock, readOutside, startReading } from "./read.js";
import { carriedBy, writeSlot } from "./write.js";

/** A codec for a Markdown document whose sections follow a table of slots. */
export function createMarkdownCodec({ banner, slots, headingsInCode }: MarkdownLayout): Codec<string> {
  const dialect = createDialect(slots, "heading", headingsInCode);
  const header = slots.find(
    (slot): slot is FieldSlot => slot.holds === "fields" && slot.heading === undefined,
  );

  const split = (document: string): Block[] => splitBlocks(normalizeDocument(document), dialect.readMarker);
  const isBanner = ({ marker }: Block): boolean =>
    marker?.kind === "title" && nameKey(marker.name) === nameKey(banner);
  // Any two of the three will do, since a person may have changed or removed one.
  const isOurs = (blocks: readonly Block[]): boolean =>
    [blocks.some(isBanner), hasSlot(blocks, "title", dialect), hasSlot(blocks, "details", dialect)].filter(
      Boolean,
    ).length >= 2;

  function render(handoff: Handoff, carried: Metadata = {}): string {
    const known = mergeMetadata([carried, carriedBy(slots, handoff)]);
    const blocks = completeSlots(slots).flatMap((slot) => writeSlot(slot, handoff, dialect, known));
    return `${joinBlocks([`# ${banner}`, ...blocks])}\n`;
  }

  function parse(document: string, carried: Metadata = {}): Handoff {
    const blocks = split(document);
    const reading = startReading(isOurs(blocks), carried);
    const bannerBlock = blocks.find(isBanner);
    // Other writers put a title of their own in the banner's place.
    const first = blocks[1];
    const titleBlock =
      !reading.isOurs && first?.marker?.kind === "title" && first !== bannerBlock ? first : undefined;
    reading.metadata.push({ title: titleBlock?.marker?.name });
    for (const block of blocks) {
      if (block.marker && block !== bannerBlock && block !== titleBlock) {
        readBlock(block.marker, block.text, dialect, reading);
      } else {
        const { metadata, rest } = header
          ? readFields(header, block.text)
          : { metadata: {}, rest: block.text };
        reading.metadata.push(metadata);
        readOutside(rest, reading);
      }
    }
    return finishReading(reading);
  }

  return { render, parse, wrote: (document) => isOurs(split(document)) };
}
