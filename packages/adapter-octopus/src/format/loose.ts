// Octopus gives its model no template, only the parts that a handoff should have.

import type { Handoff, Section } from "@baton-handoff/core";
import { readLoose, readLooseBody } from "@baton-handoff/core/internal/documents/freeform";
import { findCode } from "@baton-handoff/core/internal/documents/markdown";
import { textOfRole } from "@baton-handoff/core/internal/model";

/** A heading or bold label that only Octopus's documents have. */
export const ownPart = /^(?:#{1,6} |\*\*)(?:\d[.)] )?(?:Suggested next skills|Durable references)\b/i;

const focusName = "(?:(?:next[ -])?session )?focus(?: for [\\w ]{1,40})?";
const focusHeading = new RegExp(`^${focusName}$`, "i");
const focusLine = new RegExp(`^(?:> )?\\*{0,2}${focusName}(?::\\*{0,2}|\\*\\*:) +(.+)`, "im");

/** Octopus's bold labels end a section even where the rest of the document uses headings. */
function splitAtOwnParts(section: Section): Section[] {
  const lines = section.text.split("\n");
  const code = findCode(lines);
  const starts = lines.flatMap((line, index) =>
    !code[index] && line.startsWith("**") && ownPart.test(line) ? index : [],
  );
  if (starts.length === 0) return [section];
  const parts = starts.flatMap(
    (start, index) => readLooseBody(lines.slice(start, starts[index + 1]).join("\n")).sections,
  );
  return [{ ...section, text: lines.slice(0, starts[0]).join("\n").trimEnd() }, ...parts];
}

/** The focus stands word for word in the opening, under a heading or after a label. */
function findFocus(sections: readonly Section[]): string | undefined {
  const opening = sections.slice(0, 3);
  const titled = opening.find(({ heading }) => focusHeading.test(heading));
  return titled?.text.split("\n\n", 1)[0] ?? focusLine.exec(opening.map(({ text }) => text).join("\n"))?.[1];
}

function withOwnRole(section: Section): Section {
  return /Suggested next skills/i.test(section.heading) && !section.heading.includes("(from ")
    ? { ...section, role: "skills" }
    : section;
}

/** Octopus has no next action but the first skill that it suggests. */
function withNextAction(handoff: Handoff): Handoff {
  const text = /^(?:\d+[.)]|[-*]) (.+)/m.exec(textOfRole(handoff, "skills"))?.[1];
  if (text === undefined || textOfRole(handoff, "next") !== "") return handoff;
  const next: Section = { role: "next", heading: "Next action (from the first suggested skill)", text };
  return { ...handoff, sections: [...handoff.sections, next] };
}

export function readLooseOctopus(text: string): Handoff {
  const handoff = readLoose(text);
  const sections = handoff.sections.flatMap(splitAtOwnParts).map(withOwnRole);
  const focus = handoff.focus ?? findFocus(sections);
  return withNextAction({ ...handoff, ...(focus && { focus }), sections });
}
