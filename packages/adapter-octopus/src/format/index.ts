import type { Format, Handoff, Validation } from "@baton-handoff/core";
import { type Codec, collectFindings, createMarkdownCodec } from "@baton-handoff/core/codec";
import { findCode, refuseExecutable } from "@baton-handoff/core/internal/documents/markdown";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { normalizeDocument } from "@baton-handoff/core/internal/system";
import { layout } from "./layout.js";
import { ownPart, readLooseOctopus } from "./loose.js";

const codec: Codec<string> = createMarkdownCodec(layout);

const skillsLabel = /^\*\*Suggested next skills(?::\*\*|\*\*:)/i;
const skillItem = /^\d+[.)] `[^`\s]+` — \S/;

/** About two screens. */
const maxCharacters = 8000;

function proseLines(text: string): string[] {
  const lines = normalizeDocument(text).split("\n");
  const code = findCode(lines);
  return lines.filter((_, index) => !code[index]);
}

/** A handoff that came from Octopus keeps its headings in every other format, so those are ruled out first. */
const otherFormat =
  /^(?:---[ \t]*\n[^\n#*]*[:{]|# (?:Codex Context Handoff[ \t]*$|Work Checkpoint |Session Handoff\s*\n\*\*(?:Task|Title):)|## Resume State$|\{)/im;

function detect(text: string): boolean {
  const lines = proseLines(text);
  const opening = lines.filter((line) => line.trim() !== "").slice(0, 3);
  const isOurs = opening[0] === `# ${layout.banner}`;
  return (isOurs || !otherFormat.test(opening.join("\n"))) && lines.some((line) => ownPart.test(line));
}

function parse(text: string): Handoff {
  refuseExecutable(text);
  return codec.wrote(text) ? codec.parse(text) : readLooseOctopus(text);
}

function check(text: string, { errors, warnings }: Validation): void {
  const skills = textOfRole(parse(text), "skills");
  if (!proseLines(text).some((line) => skillsLabel.test(line))) {
    errors.push({
      code: "missing-section",
      message: 'Add the line "**Suggested next skills:**" with a numbered list below it.',
    });
  } else if (!skills.split("\n").some((line) => skillItem.test(line))) {
    warnings.push({
      code: "no-skills",
      message: "No skill is suggested in Octopus's form: 1. `name` — reason.",
    });
  }
  if (text.length > maxCharacters) {
    const message =
      "The handoff is longer than two screens. Ticket-sized work belongs in /octopus:doc-spec or doc-prd.";
    warnings.push({ code: "too-large", message });
  }
}

/** What Octopus's context-handoff skill asks a model to write. */
export const octopusFormat: Format = {
  detect,
  parse,
  render: (handoff) => codec.render(handoff),
  validate: (text) => collectFindings((found) => check(text, found)),
};
