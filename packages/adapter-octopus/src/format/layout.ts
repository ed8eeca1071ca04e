import type { MarkdownLayout } from "@baton-handoff/core/codec";
import { unrecordedFlag } from "./decisions.js";

const filler = "Unrecorded.";

/** Octopus asks for a narrative, then durable references, then the skills to run. */
export const layout: MarkdownLayout = {
  banner: "Context Handoff",
  slots: [
    { holds: "title", label: "Title", filler },
    { holds: "focus", label: "Focus" },
    { holds: "summary", heading: "Session summary", filler },
    { holds: "goal" },
    { holds: "user" },
    { holds: "acceptance" },
    { holds: "constraints" },
    { holds: "done" },
    { holds: "verified" },
    { holds: "open" },
    { holds: "failed" },
    { holds: "decisions", heading: "Decisions", markup: unrecordedFlag },
    { holds: "files" },
    { holds: "next" },
    { holds: "remaining" },
    { holds: "questions" },
    { holds: "checks" },
    { holds: "other" },
    { holds: "references", heading: "Durable references", filler },
    { holds: "skills", label: "Suggested next skills", filler },
    { holds: "details" },
  ],
};
