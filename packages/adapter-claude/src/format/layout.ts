import type { MarkdownLayout } from "@baton-handoff/core/codec";

export const layout: MarkdownLayout = {
  banner: "Session Handoff",
  slots: [
    { holds: "title", label: "Title", filler: "Unrecorded." },
    { holds: "summary", label: "Summary" },
    { holds: "focus", label: "Focus" },
    { holds: "goal", label: "Task", filler: "Unrecorded." },
    { holds: "skills", label: "Active Skill", filler: "Unrecorded.", blanks: ["none", "none.", "n/a"] },
    { holds: "user" },
    { holds: "acceptance" },
    { holds: "done", heading: "Completed" },
    { holds: "verified" },
    { holds: "open" },
    { holds: "next", heading: "Next Step — Do This First", filler: "Unrecorded." },
    { holds: "checks" },
    { holds: "remaining", heading: "Remaining (after next step)" },
    { holds: "failed", heading: "Failed Approaches" },
    // "Use tabs" is a constraint, and means the opposite straight under this heading.
    { holds: "constraints", heading: "Do NOT Do", literal: true },
    { holds: "decisions", heading: "Key Decisions" },
    { holds: "files", heading: "Files Modified" },
    { holds: "references" },
    { holds: "other", heading: "Context" },
    { holds: "questions", heading: "Open Questions" },
    { holds: "details" },
  ],
};
