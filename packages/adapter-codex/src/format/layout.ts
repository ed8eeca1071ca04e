import type { MarkdownLayout } from "@baton-handoff/core/codec";
import { claimTags } from "./claims.js";
import {
  communicationFields,
  headerFields,
  lifecycleFields,
  recoveryFields,
  workspaceFields,
} from "./fields.js";

const filler = "Unrecorded.";

/** Every slot with a heading is one of the packet's twelve required sections. */
export const layout: MarkdownLayout = {
  banner: "Codex Context Handoff",
  headingsInCode: true,
  slots: [
    { holds: "fields", fields: headerFields },
    { holds: "title", label: "Title", filler },
    { holds: "summary", label: "Summary" },
    { holds: "focus", label: "Focus" },
    { holds: "goal", heading: "Goal", filler },
    { holds: "user" },
    { holds: "acceptance", heading: "Acceptance criteria", filler },
    { holds: "fields", heading: "Communication preferences", fields: communicationFields },
    { holds: "constraints", heading: "Applicable constraints", filler },
    { holds: "fields", heading: "Workspace identity", fields: workspaceFields },
    { holds: "fields", heading: "Source lifecycle", fields: lifecycleFields },
    {
      holds: "verified",
      heading: "Completed and verified",
      filler: "Unrecorded: nothing is marked VERIFIED.",
      markup: claimTags("VERIFIED"),
    },
    { holds: "done" },
    {
      holds: "open",
      heading: "Unverified and open",
      filler: "Unrecorded: nothing is marked UNVERIFIED.",
      markup: claimTags("UNVERIFIED"),
    },
    { holds: "failed", heading: "Failures and discarded approaches", filler },
    { holds: "decisions" },
    { holds: "files" },
    { holds: "references" },
    { holds: "next", heading: "Next action", filler },
    { holds: "remaining" },
    { holds: "skills" },
    { holds: "questions" },
    { holds: "checks", heading: "Destination sentinel", filler },
    { holds: "fields", heading: "Recovery", fields: recoveryFields },
    { holds: "other" },
    { holds: "details" },
  ],
};

export const requiredHeadings: readonly string[] = layout.slots.flatMap((slot) =>
  "heading" in slot && slot.heading ? [slot.heading] : [],
);
