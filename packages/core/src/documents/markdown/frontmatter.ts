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

/** Finds closed frontmatter without parsing it. Never throws. */
export function splitFrontmatter(text: string): FrontmatterBlock | undefined {
  const document = normalizeDocument(text);
  const opening = /^---[ \t]*(?=\n)/.exec(document);
  if (!opening) return undefined;
  const rest = document.slice(opening[0].length);
  const closing = /\n---[ \t]*(?:\n|$)/.exec(rest);
  if (!closing) return undefined;
  return { source: rest.slice(1, closing.index), body: rest.slice(closing.index + closing[0].length) };
}

/** People put a title above the frontmatter, which hides it. This moves such a line to the top of the body. */
export function withFrontmatterFirst(text: string): string {
  const document = normalizeDocument(text);
  const [top, title] =
    /^([^\s{-][^\n]{0,300})\n\s*(?=---[ \t]*\n(?:[\w-]+:|\{))/.exec(document.slice(0, 1000)) ?? [];
  const block = top === undefined ? undefined : splitFrontmatter(document.slice(top.length));
  if (!block) return text;
  // Blank lines take the title's place, so that messages count lines as the file does.
  return `${top?.replace(/[^\n]/g, "")}---\n${block.source}\n---\n${title}\n\n${block.body}`;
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
  const block = splitFrontmatter(text);
  const openingLine = text.slice(0, Math.max(0, text.search(/\S/))).split("\n").length;
  if (!block) {
    const [opening] = /^---[ \t]*\n/.exec(normalizeDocument(text)) ?? [];
    if (opening === undefined || !opensWithKey.test(normalizeDocument(text).slice(opening.length)))
      return undefined;
    throw invalidYaml(openingLine, "the frontmatter is never closed; end it with a line of ---");
  }
  if (block.source.trim() === "") return { data: {}, body: block.body };
  if (!opensWithKey.test(block.source)) return undefined;
  // gray-matter picks an engine from the opening line and closes at any line that starts with ---,
  // so it gets a plain opening and our own engine. Passing options also turns its cache off.
  const yaml = (): object => ({ value: readData(block.source, openingLine + 1) });
  // Its search for comments takes quadratic time over blank lines.
  const dense = block.source.replace(/\n\s+/g, "\n ");
  const data: Json = matter(`---\n${dense}\n---`, { engines: { yaml } }).data.value;
  return isJsonObject(data) ? { data, body: block.body } : undefined;
}
