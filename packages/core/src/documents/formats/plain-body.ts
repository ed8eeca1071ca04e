import { type Handoff, type Section, usualHeadings } from "../../model/index.js";
import { oneLine } from "../../system/index.js";
import { joinBlocks, readHeading } from "../codec/blocks.js";
import { escapeText, type Reserved } from "../codec/escape.js";

const headings: Reserved = { inProse: (line) => readHeading(line) !== undefined };

function renderSection({ role, heading, text }: Section, index: number): string {
  const isIntroduction = index === 0 && heading === "" && role === "other";
  const body = escapeText(text.trimEnd(), headings);
  return isIntroduction ? body : `## ${oneLine(heading) || usualHeadings[role]}\n${body}`.trimEnd();
}

/** The title, summary, focus and sections as plain Markdown for a model. It is not meant to be read back. */
export function renderBody({ title, summary, focus, sections }: Handoff): string {
  const isRepeated = sections.some(({ text }) => text.trim() === summary.trim());
  const opening = [
    title && `# ${oneLine(title)}`,
    isRepeated ? undefined : escapeText(summary.trim(), headings),
    focus && escapeText(`Focus: ${focus.trim()}`, headings),
  ];
  return `${joinBlocks([...opening, ...sections.map(renderSection)])}\n`;
}
