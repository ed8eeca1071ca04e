import { code } from "../quote.js";

/** A line that starts a function, a type, a test or a section, in most languages. */
const declaration =
  /^(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|async|abstract) )*(?:func|function|fn|def|class|interface|type|struct|enum|trait|impl|module) |^export const |^(?:test|it|describe)\(|^#{1,4} /;
const aside = /^(?:\/\/|\/?\*|#(?!#)|import |package |use |from \S+ import )/;

interface Line {
  text: string;
  place: number;
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim().replace(/\s+/g, " ") || []);
}

/** The lines of a text that the other lacks. */
function linesOnlyIn(text: string, other: string): Line[] {
  const known = new Set(linesOf(other));
  return linesOf(text)
    .map((line, place) => ({ text: line, place }))
    .filter((line) => /[\p{L}\p{N}]/u.test(line.text) && !known.has(line.text) && known.add(line.text));
}

/** As many lines as fit, in their order: declarations first, and comments and imports last. */
function showLines(lines: readonly Line[], max: number): string {
  const rank = ({ text }: Line): number => (declaration.test(text) ? 0 : aside.test(text) ? 2 : 1);
  const chosen = new Set<Line>();
  let room = max;
  for (const line of lines.toSorted((a, b) => rank(a) - rank(b))) {
    if (chosen.size > 0 && line.text.length > room) break;
    chosen.add(line);
    room -= line.text.length + 3;
  }
  // Lines that were not neighbours must not read as if they were.
  const parts = lines
    .filter((line) => chosen.has(line))
    .map(({ text, place }, index, all) => {
      if (index === 0) return text;
      return all[index - 1]?.place === place - 1 ? `\n${text}` : ` … ${text}`;
    });
  const shown = code(parts.join(""), max);
  return chosen.size < lines.length ? `${shown} and more` : shown;
}

/** What an edit did, in about `max` characters. Both texts are redacted. Empty when it only moved lines. */
export function gistOfEdit(before: string, after: string, max: number): string {
  const [removed, added] = [linesOnlyIn(before, after), linesOnlyIn(after, before)];
  if (added.length === 0) return removed.length > 0 ? `removed ${showLines(removed, max)}` : "";
  if (removed.length === 0) return `added ${showLines(added, max)}`;
  const fitsBoth = removed.map(({ text }) => text).join().length < max / 2;
  return fitsBoth
    ? `replaced ${showLines(removed, max / 2)} with ${showLines(added, max)}`
    : `now has ${showLines(added, max)}`;
}
