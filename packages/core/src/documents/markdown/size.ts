import { BatonError } from "../../system/index.js";
import { findCode } from "./fences.js";

/** No handoff comes near it, and the time that a document takes grows with its sections more than with its bytes. */
const maxSections = 3000;

export function checkSectionCount(count: number): void {
  if (count <= maxSections) return;
  throw new BatonError(
    "too-large",
    `The document has more than ${maxSections} sections. Give Baton the part that is the handoff.`,
  );
}

/** The same for Markdown, before anything parses it. */
export function checkHeadingCount(markdown: string): void {
  const lines = markdown.split("\n");
  const code = findCode(lines);
  checkSectionCount(
    lines.filter((line, at) => !code[at] && /^ {0,3}#{1,6}[^#]|^<[a-z][\w-]*>|^(?:={3,}|-{3,})$/i.test(line))
      .length,
  );
}
