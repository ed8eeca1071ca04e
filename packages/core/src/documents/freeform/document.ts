import { type Handoff, type Section, textOfRole } from "../../model/index.js";
import { BatonError, clip, normalizeDocument, oneLine, withoutMargin } from "../../system/index.js";
import {
  type Frontmatter,
  isJsonObject,
  parseJson,
  readFrontmatter,
  tryJson,
  withFrontmatterFirst,
} from "../markdown/index.js";
import { type LooseBody, readLooseBody } from "./body.js";
import { type DataReading, readData } from "./data.js";
import { readFacts } from "./facts.js";
import { linePrefix } from "./lines.js";
import { afterOpening, surfaceRoles } from "./surface.js";
import { readYamlBody } from "./yaml-body.js";

/** A chat shows a document inside a code fence, and it is copied with the fence, or with a remark around it. */
function unwrapPasted(text: string): string {
  const lines = text.trimEnd().split("\n");
  const first = lines.findIndex((line) => /^(?:```|~~~|#)/.test(line));
  const [, fence, language] =
    /^(`{3,}|~{3,}) ?(markdown|md|ya?ml|json|text|)\s*$/i.exec(lines[first] ?? "") ?? [];
  if (fence === undefined) return text;
  const isFence = (line: string): boolean => line.trimEnd() === fence;
  const last = lines.findLastIndex(isFence);
  const isMarkdown = /^m/i.test(language ?? "");
  const isWhole = first === 0 && last === lines.length - 1 && !lines.slice(1, last).some(isFence);
  if (last <= first || !(isWhole || (isMarkdown && first <= 4))) return text;
  return normalizeDocument(lines.filter((_, index) => index !== first && index !== last).join("\n"));
}

/** Frontmatter on top, or just under a title, which then opens the body. */
function findFrontmatter(text: string): Frontmatter | undefined {
  const asHeading = (title: string): string => (/^[#<]/.test(title) ? title : `# ${title}`);
  return readFrontmatter(/^[a-z_][\w-]*:/.test(text) ? text : withFrontmatterFirst(text, asHeading));
}

function readBody(body: string, firstLine: number): LooseBody & DataReading {
  const [comments] = /^(?:\/\/.*\n){1,20}(?=\s*\{\s*")/.exec(body) ?? [];
  if (comments) {
    const data = readBody(comments.replace(/.+/g, "") + body.slice(comments.length), firstLine);
    return {
      ...data,
      sections: [{ role: "other", heading: "", text: comments.trimEnd() }, ...data.sections],
    };
  }
  const json = /^\s*\{\s*["}]/.test(body) ? parseJson(body) : /^\s*\[/.test(body) ? tryJson(body) : undefined;
  if (isJsonObject(json)) return readData(Object.entries(json));
  if (json !== undefined) {
    throw new BatonError("invalid-document", "The document is a JSON list. A handoff in JSON is one object.");
  }
  const yaml = readYamlBody(body, firstLine);
  if (!yaml) return { ...readLooseBody(body), metadata: [] };
  const opening = readLooseBody(yaml.opening);
  const data = readData(yaml.entries);
  return { ...opening, sections: [...opening.sections, ...data.sections], metadata: data.metadata };
}

/** When the metadata has a title too, the body's own stays as the heading of its opening text. */
function keepHeading(heading: string, [first, ...others]: readonly Section[]): Section[] {
  if (first?.heading === "") return [{ ...first, heading }, ...others];
  return [{ role: "other", heading, text: "" }, ...(first ? [first] : []), ...others];
}

function firstWords(handoff: Handoff): string {
  const text =
    textOfRole(handoff, "goal") ||
    handoff.summary ||
    textOfRole(handoff, "other") ||
    textOfRole(handoff, "next");
  const line = text.split("\n").find((one) => /^[^`~|].*\p{L}/u.test(one.slice(0, 200))) ?? "";
  return clip(
    oneLine(
      line
        .slice(0, 400)
        .replace(linePrefix, "")
        .replace(/^#+ |\*\*/g, ""),
    ),
    80,
  );
}

/** Reads a document of no known format: Markdown, tags, YAML, JSON or pasted text. */
export function readLoose(source: string): Handoff {
  if (source.includes("\0")) {
    throw new BatonError(
      "not-utf8",
      "The document is binary or UTF-16, not UTF-8 text. Save it as UTF-8 and try again.",
    );
  }
  const text = unwrapPasted(normalizeDocument(withoutMargin(source)));
  const frontmatter = findFrontmatter(text);
  const body = frontmatter?.body ?? text;
  const head = readData(Object.entries(frontmatter?.data ?? {}), { inFrontmatter: true });
  const rest = readBody(body, text.split("\n").length - body.split("\n").length + 1);
  const metadata = [...head.metadata, ...rest.metadata];
  if (rest.title === undefined && head.sections.length + rest.sections.length + metadata.length === 0) {
    throw new BatonError("empty", "The document is empty. Give Baton a handoff with some text in it.");
  }

  const facts = readFacts(metadata, [...head.sections, ...rest.sections]);
  const title = facts.title || rest.title || "";
  const own =
    rest.title === undefined || rest.title === oneLine(title)
      ? rest.sections
      : keepHeading(rest.title, rest.sections);
  const sections = afterOpening(own, head.sections);
  const handoff = surfaceRoles({ version: 1, ...facts, title, sections });
  return { ...handoff, title: title || firstWords(handoff) };
}
