import { oneLine } from "../../system/index.js";
import { type Heading, opensFence, outline } from "../markdown/index.js";
import { type Line, linesOf } from "./lines.js";
import { headingOfKey, senseOf } from "./meaning.js";

/** A heading, or a tag that stands in for one. Tags have level 0, and a closing tag has no text. */
export type Marker = Heading;

const tagAlone = /^[ \t]*<(\/?)([A-Za-z][\w-]{1,40})>[ \t]*$/;
const htmlElements =
  /^(?:details|summary|div|span|section|table|thead|tbody|t[rdh]|[uo]l|li|pre|code|script|style|template|html|head|body|center|blockquote|su[bp]|em|strong|kbd|h\d|br|hr)$/i;

function isSectionTag(name: string): boolean {
  return !htmlElements.test(name) && (name.includes("_") || senseOf(headingOfKey(name)) !== undefined);
}

/** Gives each tag of `<goal>text</goal>` a line of its own. */
function separateTags(lines: readonly Line[]): Line[] {
  let open: string | undefined;
  return lines.flatMap((line) => {
    if (line.fenced) return line;
    const name = /^<([A-Za-z][\w-]{1,40})>/.exec(line.text)?.[1];
    const opening = name !== undefined && isSectionTag(name) ? `<${name}>` : "";
    if (opening) open = name;
    const closing = open !== undefined && line.text.trimEnd().endsWith(`</${open}>`) ? `</${open}>` : "";
    if (!opening && !closing) return line;
    const inside = line.text.trimEnd().slice(opening.length, closing ? -closing.length : undefined);
    return [opening, inside, closing]
      .filter((text) => text.trim() !== "")
      .map((text) => ({ text, fenced: false }));
  });
}

function findTags(lines: readonly Line[]): Marker[] {
  const opened = new Set<string>();
  return lines.flatMap(({ text, fenced }, line) => {
    const [, slash, name] = (fenced ? undefined : tagAlone.exec(text)) ?? [];
    if (name === undefined || !(slash ? opened.delete(name.toLowerCase()) : isSectionTag(name))) return [];
    if (!slash) opened.add(name.toLowerCase());
    return { level: 0, text: slash ? "" : headingOfKey(name), line, end: line + 1 };
  });
}

/** Markdown takes any paragraph above `---` for a heading, where the writer often meant a rule. */
function isMeant({ text, line, end }: Heading, lines: readonly Line[]): boolean {
  if (end - line === 1) return text !== "";
  if (end - line > 2 || text.length > 100 || /^[<|]/.test(text)) return false;
  return lines[line + 1]?.text.trim() !== "---" || !/[.。]$|[:：]\**\s*\S/.test(text);
}

/** `##Goal`, or a no-break space after the marks: not Markdown, but plainly meant. */
function findTightHeadings(lines: readonly Line[]): Marker[] {
  return lines.flatMap(({ text, fenced }, line) => {
    const [, marks, name] = (fenced ? undefined : /^(#{1,6})([^# \t].{0,200})$/.exec(text)) ?? [];
    if (marks === undefined || name === undefined || name.trim() === "") return [];
    const meant = /^\s/.test(name) || (marks.length > 1 ? /^\D/.test(name) : senseOf(name)?.exact);
    return meant ? { level: marks.length, text: name.trim(), line, end: line + 1 } : [];
  });
}

/** "1. Setup" above a line of dashes is a list and a rule to Markdown, and a heading to its writer. */
function findNumberedHeadings(lines: readonly Line[]): Marker[] {
  return lines.flatMap(({ text, fenced }, line) => {
    const underline = lines[line + 1]?.text ?? "";
    const standsAlone = (lines[line - 1]?.text ?? "").trim() === "";
    const meant =
      !fenced &&
      standsAlone &&
      /^\d{1,2}[.)] \S.{0,100}$/.test(text) &&
      /^(?:-{5,}|={5,})\s*$/.test(underline);
    return meant ? { level: underline.startsWith("=") ? 1 : 2, text: text.trim(), line, end: line + 2 } : [];
  });
}

/** The document's lines, and the headings and tags among them, in order. */
export function findMarkers(markdown: string): { lines: string[]; markers: Marker[] } {
  const lines = separateTags(linesOf(markdown));
  const tags = findTags(lines);
  const tight = [...findTightHeadings(lines), ...findNumberedHeadings(lines)];
  const taken = new Set([...tags, ...tight].map((marker) => marker.line));
  // Blanking what is already known also keeps a fence that never closes from hiding the headings below it.
  const rest = lines.map(({ text, fenced }, line) =>
    fenced || taken.has(line) || opensFence(text) ? "" : text,
  );
  const headings = outline(rest.join("\n"))
    .filter((heading) => isMeant(heading, lines))
    .map((heading) => ({ ...heading, text: oneLine(heading.text) }));
  return {
    lines: lines.map(({ text }) => text),
    markers: [...tags, ...tight, ...headings].sort((a, b) => a.line - b.line),
  };
}
