import type { Role } from "./handoff.js";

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
