import type { Role, Section } from "./handoff.js";

/** Each role's usual name. A heading that says more than this is kept through conversion. */
export const usualHeadings: Readonly<Record<Role, string>> = {
  goal: "Goal",
  user: "What the user said",
  acceptance: "Acceptance criteria",
  constraints: "Constraints",
  done: "Done",
  verified: "Verified",
  open: "Open",
  failed: "Failed approaches",
  decisions: "Decisions",
  files: "Files changed",
  references: "References",
  next: "Next action",
  remaining: "Remaining",
  skills: "Skills",
  questions: "Questions for the user",
  checks: "Check first",
  other: "Notes",
};

/** Other names that say no more than the usual one. The list is part of the formats, so it never changes. */
const plainNames: Readonly<Partial<Record<Role, readonly string[]>>> = {
  goal: ["task", "objective"],
  done: ["completed", "completed work"],
  decisions: ["key decisions", "decisions made"],
  files: ["files", "files modified"],
  next: ["next", "next step", "next steps", "next step — do this first"],
  remaining: ["remaining work"],
  questions: ["questions", "open questions"],
  skills: ["active skill", "suggested next skills"],
};

/** Whether a host's own name for the role can take this heading's place, with nothing lost. */
export function onlyNamesRole({ role, heading }: Pick<Section, "role" | "heading">): boolean {
  const names = ["", usualHeadings[role].toLowerCase(), ...(plainNames[role] ?? [])];
  return names.includes(heading.toLowerCase());
}
