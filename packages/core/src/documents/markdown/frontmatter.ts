import matter from "gray-matter";
import { BatonError, normalizeDocument } from "../../system/index.js";
import { isJsonObject, type Json, type JsonObject, readJsonLines, tryJson } from "./json.js";
import { quoteTypedValues } from "./typed-yaml.js";
import { invalidYaml, parseYaml } from "./yaml.js";

export interface Frontmatter {
  data: JsonObject;
  body: string;
}

/** The unparsed text between a document's opening `---` lines, and what follows them. */
export interface FrontmatterBlock {
  source: string;
  body: string;
}

const closingLine = /\n---[ \t]*(?:\n|$)/;

/** The `---` line that opens a document, if one does, and all from the end of that line on. */
function afterOpeningLine(text: string): [opening: string | undefined, rest: string] {
  const document = normalizeDocument(text);
  const [opening] = /^---[ \t]*(?=\n)/.exec(document) ?? [];
  return [opening, document.slice(opening?.length)];
}

/** Finds closed frontmatter without parsing it, for listings and detection. Never throws. */
export function splitFrontmatter(text: string): FrontmatterBlock | undefined {
  const [opening, rest] = afterOpeningLine(text);
  const closing = opening && closingLine.exec(rest);
  if (!closing) return undefined;
  return { source: rest.slice(1, closing.index), body: rest.slice(closing.index + closing[0].length) };
}

/** People put a title above the frontmatter, which hides it. This moves such a line to the top of the body. */
export function withFrontmatterFirst(text: string, asTitle = (line: string): string => line): string {
  const document = normalizeDocument(text);
  const [top, title] =
    /^([^\s{-][^\n]{0,300})\n\s*(?=---[ \t]*\n(?:[\w-]+:|\{))/.exec(document.slice(0, 1000)) ?? [];
  const block = top === undefined ? undefined : splitFrontmatter(document.slice(top.length));
  if (!block || title === undefined) return text;
  // Blank lines take the title's place, so that messages count lines as the file does.
  return `${top?.replace(/[^\n]/g, "")}---\n${block.source}\n---\n${asTitle(title)}\n\n${block.body}`;
}

/** What a format is declared in: the frontmatter's text or, when it is never closed, its first paragraph. */
export function frontmatterSource(text: string): string {
  const closed = splitFrontmatter(withFrontmatterFirst(text));
  if (closed) return closed.source;
  const document = normalizeDocument(text);
  return /^---[ \t]*\n/.test(document) ? (document.split("\n\n", 1)[0] ?? "") : "";
}

/** gray-matter, and so many other readers, would run such a block as code. */
export function refuseExecutable(text: string): void {
  if (!/^\s*---[ \t]*(?:js|javascript|coffee|coffeescript|cson)[ \t]*(?:[\r\n]|$)/i.test(text)) return;
  throw new BatonError(
    "executable-frontmatter",
    "The document opens with a script as frontmatter, which Baton never runs. Rewrite it as YAML between --- lines.",
  );
}

function readData(source: string, firstLine: number): Json {
  const object = source.trimStart().startsWith("{") ? tryJson(source) : undefined;
  return object ?? readJsonLines(source) ?? parseYaml(quoteTypedValues(source), firstLine);
}

const opensWithKey = /^(?:[ \t]*(?:#.*)?\n){0,20}[ \t]*(?:\{|["']?[\p{L}\p{N}_][^\s:]{0,80}:(?:\s|$))/u;

/**
 * Reads YAML or JSON frontmatter. Undefined when there is none, as when the first `---` is only a rule.
 * Throws `executable-frontmatter` and `invalid-yaml`.
 */
export function readFrontmatter(text: string): Frontmatter | undefined {
  refuseExecutable(text);
  const [opening, rest] = afterOpeningLine(text);
  if (!opening) return undefined;
  const openingLine = text.slice(0, Math.max(0, text.search(/\S/))).split("\n").length;
  const hasKeys = opensWithKey.test(rest.slice(1));
  const end = rest.search(closingLine);
  if (end < 0) {
    if (!hasKeys) return undefined;
    throw invalidYaml(openingLine, "the frontmatter is never closed; end it with a line of ---");
  }
  if (!hasKeys && rest.slice(0, end).trim() !== "") return undefined;

  // gray-matter picks an engine from the opening line and closes at any line that starts with ---, so it
  // gets both lines tidy. Its search for comments takes quadratic time over a long run of blank lines.
  const block = rest.slice(0, end).replace(/\n(?:[ \t]*\n){100,}/g, "\n\n");
  const { data, content } = matter(`---${block}${rest.slice(end).replace(closingLine, "\n---\n\n")}`, {
    delimiters: ["---", "---\n"],
    engines: { yaml: (source) => ({ value: readData(source.slice(1), openingLine + 1) }) },
  });
  const value: Json = hasKeys ? data.value : {};
  return isJsonObject(value) ? { data: value, body: content } : undefined;
}
