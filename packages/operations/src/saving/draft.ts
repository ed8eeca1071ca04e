import { BatonError, type Handoff, type Role, type Status } from "@baton-handoff/core";
import { subjectOfTitle } from "@baton-handoff/core/internal/documents/freeform";
import { statuses, textOfRole, usualHeadings } from "@baton-handoff/core/internal/model";
import { clip, oneLine } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";

export function parseStatus(text: string): Status {
  const status = statuses.find((known) => known === text.toLowerCase().replace(/[- ]/g, "_"));
  if (status) return status;
  throw new BatonError("usage", `The status must be one of: ${statuses.join(", ")}.`);
}

/** Of these paths, those that the draft lists among its changed files. */
export function listedFiles(draft: Handoff, paths: readonly string[]): string[] {
  const listing = ` ${textOfRole(draft, "files").replace(/[\s`*"'(),:;[\]|]|\.(?=\s|$)/g, " ")} `;
  return paths.filter((path) => listing.includes(` ${path} `));
}

/** Lists, under a role, those items that the draft does not mention there yet. */
export function withItems(draft: Handoff, role: Role, items: readonly string[]): Handoff {
  const known = textOfRole(draft, role);
  const lines = items.map(oneLine).filter((item) => !known.includes(item));
  if (lines.length === 0) return draft;
  const text = lines.map((line) => `- ${line}`).join("\n");
  const last = draft.sections.findLast((section) => section.role === role);
  const sections = last
    ? draft.sections.map((section) =>
        section === last ? { ...last, text: `${last.text}\n${text}`.trim() } : section,
      )
    : [...draft.sections, { role, heading: usualHeadings[role], text }];
  return { ...draft, sections };
}

/** Redacted before it is cut, so that no half of a secret is left. */
function firstLine(text: string, max: number, except = ""): string {
  const line =
    redactText(text)
      .text.split("\n")
      .find((candidate) => !["", except].includes(candidate.trim())) ?? "";
  return clip(oneLine(line.replace(/^\s*(?:[-*>]|\d+[.)])\s+/, "")), max);
}

/** Fills the fields that discovery searches from the draft's own words. */
export function withIndex(draft: Handoff): Handoff {
  const goal = textOfRole(draft, "goal");
  const gist = goal || draft.focus || textOfRole(draft, "next") || draft.sections[0]?.text || "";
  const title = (subjectOfTitle(draft.title) === "" && firstLine(gist, 80)) || draft.title || "Handoff";
  const words =
    redactText(title)
      .text.toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{3,}/gu) ?? [];
  return {
    ...draft,
    title,
    summary: draft.summary || firstLine(gist, 200, title) || title,
    keywords: draft.keywords.length > 0 ? draft.keywords : [...new Set(words)].slice(0, 8),
  };
}
