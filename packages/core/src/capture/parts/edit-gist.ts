import { code } from "../quote.js";

/** A line that starts a function, a type, a test or a section, in most languages. */
const declaration =
  /^(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|async|abstract) )*(?:func|function|fn|def|class|interface|type|struct|enum|trait|impl|module) |^export const |^(?:test|it|describe)\(|^#{1,4} /;
const aside = /^(?:\/\/|\/?\*|#(?!#)|import |package |use |from \S+ import )/;

/** The lines of a text that the other lacks. */
function linesOnlyIn(text: string, other: string): string[] {
  const known = new Set(other.split("\n").map((line) => line.trim()));
  return [...new Set(text.split("\n").map((line) => line.trim().replace(/\s+/g, " ")))].filter(
    (line) => /[\p{L}\p{N}]/u.test(line) && !known.has(line),
  );
}

/** As many lines as fit, in their order: declarations first, and comments and imports last. */
function showLines(lines: readonly string[], max: number): string {
  const rank = (line: string): number => (declaration.test(line) ? 0 : aside.test(line) ? 2 : 1);
  const chosen = new Set<string>();
  let room = max;
  for (const line of lines.toSorted((a, b) => rank(a) - rank(b))) {
    if (chosen.size > 0 && line.length > room) break;
    chosen.add(line);
    room -= line.length + 3;
  }
  const shown = code(lines.filter((line) => chosen.has(line)).join("\n"), max);
  return chosen.size < lines.length ? `${shown} and more` : shown;
}

/** What an edit did, in about `max` characters. Both texts are redacted. Empty when it only moved lines. */
export function gistOfEdit(before: string, after: string, max: number): string {
  const [removed, added] = [linesOnlyIn(before, after), linesOnlyIn(after, before)];
  if (added.length === 0) return removed.length > 0 ? `removed ${showLines(removed, max)}` : "";
  if (removed.length === 0) return `added ${showLines(added, max)}`;
  const fitsBoth = removed.join().length < max / 2;
  return fitsBoth
    ? `replaced ${showLines(removed, max / 2)} with ${showLines(added, max)}`
    : `now has ${showLines(added, max)}`;
}
