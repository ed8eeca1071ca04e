import { BatonError, type Format, type Handoff, type Validation } from "@baton-handoff/core";
import { type Codec, collectFindings, createMarkdownCodec } from "@baton-handoff/core/codec";
import { surfaceRoles } from "@baton-handoff/core/internal/documents/freeform";
import {
  type Frontmatter,
  frontmatterSource,
  readFrontmatter,
  withFrontmatterFirst,
} from "@baton-handoff/core/internal/documents/markdown";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import {
  lowerKeys,
  nearestStatus,
  readMetadata,
  statuses,
  toFrontmatter,
  unlistedSections,
  writeFrontmatter,
} from "./frontmatter.js";
import { layout } from "./layout.js";

const codec: Codec<string> = createMarkdownCodec(layout);

function detect(text: string): boolean {
  const source = frontmatterSource(text);
  const hasKey = (key: string): boolean => new RegExp(`(?:^ *|")${key}"?:`, "im").test(source);
  if (hasKey("artifact_contract")) return false;
  if (hasKey("session_id") && (hasKey("format_version") || (hasKey("project") && hasKey("created"))))
    return true;
  // The oldest files have no frontmatter, and many other notes share their title.
  const body = normalizeDocument(text);
  return source === "" && /^# Session Handoff[ \t]*\n\s*\*\*(?:Task|Title):\*\*/i.test(body);
}

function open(text: string): Frontmatter {
  const { data, body } = readFrontmatter(withFrontmatterFirst(text)) ?? { data: {}, body: text };
  const keys = lowerKeys(data);
  if (Number(keys.format_version) > 2) {
    const problem = `This handoff has format_version ${Number(keys.format_version)}, and this Baton reads only up to 2`;
    throw new BatonError("unsupported-version", `${problem}. Update Baton to read it.`);
  }
  return { data: keys, body };
}

function parse(text: string): Handoff {
  const { data, body } = open(text);
  const carried = readMetadata(data);
  const read = codec.parse(body, carried);
  const handoff = { ...read, sections: [...read.sections, ...unlistedSections(data, read)] };
  // When the two disagree, somebody has changed the frontmatter's status since Baton wrote the details.
  if (carried.status && carried.status !== nearestStatus(handoff.status)) handoff.status = carried.status;
  return codec.wrote(body) ? handoff : surfaceRoles(handoff);
}

function render(handoff: Handoff): string {
  const data = toFrontmatter(handoff);
  return `${writeFrontmatter(data)}\n${codec.render(handoff, readMetadata(data))}`;
}

function check(text: string, { errors, warnings }: Validation): void {
  const { data } = open(text);
  const handoff = parse(text);
  if (Number(data.format_version) === 2) {
    for (const [key, example] of Object.entries(toFrontmatter(handoff))) {
      const kind = Array.isArray(example) ? "list" : typeof example;
      const value = data[key];
      const fits = Array.isArray(value) ? kind === "list" : typeof value === kind;
      if (value === undefined)
        errors.push({ code: "missing-key", message: `The frontmatter has no ${key}.` });
      else if (!fits) errors.push({ code: "invalid-value", message: `${key} must be a ${kind}.` });
    }
  } else {
    warnings.push({
      code: "older-format",
      message: "The frontmatter has no format_version 2. Convert the file to update it.",
    });
  }
  if (data.status && !statuses.some((status) => status === readMetadata(data).status)) {
    errors.push({ code: "invalid-value", message: `status must be one of ${statuses.join(", ")}.` });
  }
  if (textOfRole(handoff, "next") === "") {
    warnings.push({
      code: "no-next-action",
      message: 'Nothing is recorded under "Next Step — Do This First".',
    });
  }
}

/** The file of the Claude Code handoff skill, Remembrall. */
export const claudeFormat: Format = {
  detect,
  parse,
  render,
  validate: (text) => collectFindings((found) => check(text, found)),
};
