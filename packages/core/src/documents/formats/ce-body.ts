import type { Handoff, Section } from "../../model/index.js";
import { oneLine } from "../../system/index.js";
import { joinBlocks, readHeading, splitBlocks } from "../codec/blocks.js";
import { detailsHeading, readDetails, writeDetails } from "../codec/details.js";
import { escapeText, escapeValue, type Reserved, unescapeText, unescapeValue } from "../codec/escape.js";
import { assembleHandoff, type Metadata } from "../codec/metadata.js";
import { nameKey, type RoleFinder, readName, writeName } from "../codec/names.js";

const headings: Reserved = { inProse: (line) => readHeading(line) !== undefined };

function isDetails(name: string): boolean {
  return nameKey(name) === nameKey(detailsHeading);
}

function writeSection(section: Section, index: number, findRole: RoleFinder): string {
  const text = escapeText(section.text, headings);
  if (index === 0 && section.heading === "" && section.role === "other" && text !== "") return text;
  return `## ${writeName(section, isDetails, { findRole })}${text && `\n${text}`}`;
}

/** Every section as it is. `carried` and `findRole` are what the frontmatter had room for. */
export function writeBody(handoff: Handoff, carried: Metadata, findRole: RoleFinder): string {
  const title = oneLine(carried.title ?? "");
  const details = writeDetails(handoff, carried);
  return joinBlocks([
    title && `# ${escapeValue(title)}`,
    ...handoff.sections.map((section, index) => writeSection(section, index, findRole)),
    details && `## ${detailsHeading}\n${details}`,
  ]);
}

export function readBody(body: string, carried: Metadata, findRole: RoleFinder): Handoff {
  let metadata = carried;
  const sections: Section[] = [];
  for (const [index, { marker, text }] of splitBlocks(body, readHeading).entries()) {
    const isTitle = index <= 2 && marker?.kind === "title";
    if (!marker || (isTitle && oneLine(unescapeValue(marker.name)) === oneLine(carried.title ?? ""))) {
      if (text !== "") sections.push({ role: "other", heading: "", text: unescapeText(text, headings) });
    } else if (isDetails(marker.name)) {
      const details = readDetails(text, metadata);
      metadata = details.metadata;
      if (details.rest !== "") sections.push({ role: "other", heading: marker.name, text: details.rest });
    } else {
      const { role, heading } = readName(marker.name, findRole);
      sections.push({
        role: isTitle && index === 1 ? "other" : role,
        heading,
        text: unescapeText(text, headings),
      });
    }
  }
  return assembleHandoff(metadata, sections);
}
