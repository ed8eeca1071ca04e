import type { Validation } from "@baton-handoff/core";
import { countOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import {
  communicationFields,
  goalStatuses,
  lifecycleFields,
  recoveryFields,
  workspaceFields,
} from "./fields.js";
import { requiredHeadings } from "./layout.js";

const maxCharacters = 12_000;
const minCharacters = 400;

/** As the packet's own validator sees them: even in a code fence, and the last of two equal headings wins. */
function sectionsOf(packet: string): Map<string, string> {
  const [, ...pieces] = `\n${packet}`.split("\n## ");
  return new Map(
    pieces.map((piece) => {
      const [heading = ""] = piece.split("\n", 1);
      return [heading.trim().toLowerCase(), piece.slice(heading.length).trim()];
    }),
  );
}

function fieldValue(section: string, label: string): string | undefined {
  const opening = `- ${label.toLowerCase()}:`;
  const line = section
    .split("\n")
    .map((candidate) => candidate.trim())
    .find((candidate) => candidate.toLowerCase().startsWith(opening));
  return line?.slice(opening.length).trim() || undefined;
}

function hasPlaceholder(text: string, opening: RegExp): boolean {
  const start = text.search(opening);
  return start >= 0 && text.includes("]", start);
}

function checkSections(sections: ReadonlyMap<string, string>, { errors }: Validation): void {
  for (const heading of requiredHeadings) {
    const text = sections.get(heading.toLowerCase());
    if (text === undefined)
      errors.push({ code: "missing-section", message: `Add the section "## ${heading}".` });
    else if (text === "")
      errors.push({
        code: "empty-section",
        message: `"${heading}" is empty. Fill it in, or say that it is unrecorded.`,
      });
    else if (hasPlaceholder(text, /\[(?:fill|tbd)/i))
      errors.push({ code: "placeholder", message: `"${heading}" still holds a placeholder. Fill it in.` });
  }
  for (const [heading, tag] of [
    ["Completed and verified", "VERIFIED"],
    ["Unverified and open", "UNVERIFIED"],
  ] as const) {
    const text = sections.get(heading.toLowerCase());
    if (text && !text.includes(tag))
      errors.push({ code: "missing-tag", message: `"${heading}" must mark its claims ${tag}.` });
  }
}

function checkFields(sections: ReadonlyMap<string, string>, { errors, warnings }: Validation): void {
  const expected = [
    ["Communication preferences", communicationFields, errors],
    ["Source lifecycle", lifecycleFields, errors],
    ["Workspace identity", workspaceFields, warnings],
    ["Recovery", recoveryFields, warnings],
  ] as const;
  for (const [heading, fields, findings] of expected) {
    const text = sections.get(heading.toLowerCase());
    for (const { label } of fields) {
      if (!text || fieldValue(text, label)) continue;
      findings.push({ code: "missing-field", message: `"${heading}" needs a line "- ${label}: …".` });
    }
  }
  const status = fieldValue(sections.get("source lifecycle") ?? "", "Goal status");
  if (status && !goalStatuses.includes(status.toLowerCase())) {
    errors.push({ code: "invalid-value", message: `Goal status must be one of ${goalStatuses.join(", ")}.` });
  }
}

function checkSize(packet: string, { errors, warnings }: Validation): void {
  const size = [...packet].length;
  const has = `The packet has ${countOf(size, "character")}`;
  if (size > maxCharacters)
    errors.push({ code: "too-large", message: `${has}, and the limit is 12,000. Shorten it.` });
  if (size < minCharacters)
    warnings.push({ code: "too-short", message: `${has}, which is too few to carry on from.` });
}

export function checkPacket(packet: string, found: Validation): void {
  const sections = sectionsOf(packet);
  checkSections(sections, found);
  checkFields(sections, found);
  if (hasPlaceholder(packet, /\[TODO/i))
    found.errors.push({
      code: "placeholder",
      message: "The packet still holds a [TODO] placeholder. Fill it in.",
    });
  const { kinds } = redactText(packet);
  if (kinds.length > 0) {
    found.errors.push({
      code: "secret",
      message: `The packet holds a probable secret (${kinds.join(", ")}). Remove it with \`baton redact\`.`,
    });
  }
  checkSize(packet, found);
}
