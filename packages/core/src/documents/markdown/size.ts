import { BatonError } from "../../system/index.js";
import { findCode } from "./fences.js";

/** No handoff comes near these, and the time that a document takes grows with them more than with its bytes. */
const limits = { sections: 3000, lines: 40_000 };

export function checkCount(unit: keyof typeof limits, count: number): void {
  if (count <= limits[unit]) return;
  throw new BatonError(
    "too-large",
    `The document has more than ${limits[unit]} ${unit}. Give Baton the part that is the handoff.`,
  );
}

/** Counts a text's lines and Markdown headings, before anything parses it. */
export function checkTextSize(text: string): void {
  const lines = text.split(/\r\n?|\n/);
  checkCount("lines", lines.length);
  const code = findCode(lines);
  const heading = /^ {0,3}#{1,6}[^#]|^<[a-z][\w-]*>|^(?:={3,}|-{3,})$/i;
  checkCount("sections", lines.filter((line, at) => !code[at] && heading.test(line)).length);
}
