import * as z from "zod/mini";
import { defineTool, optional, type Tool } from "./tool.js";

export const codexThreadTools: readonly Tool[] = [
  defineTool({
    name: "fresh_thread",
    description:
      "Move the work to a new Codex thread that holds the handoff and none of this history; Baton checks the workspace, then titles and pins the thread. Do not call it while an edit, test or build is running. On HANDOFF VERIFIED, tell the user how to open the thread and end your turn; on any other verdict the work stays here. A second call makes no second thread.",
    input: {
      source: optional(z.string(), "A handoff's id or path. Omit it to capture the calling thread."),
      requested: optional(z.boolean(), "True only if the user asked for a fresh thread"),
      archive: optional(
        z.boolean(),
        "True only if the user asked to archive the source thread; false if they asked to keep it",
      ),
      another: optional(z.boolean(), "True only if the user wants a further thread for work that has one"),
      now: optional(z.boolean(), "True only if the user said not to wait for running work"),
    },
    // The new thread calls the user's model, and may archive the source.
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    run: (baton, { source, requested = false, ...rest }) =>
      baton.freshThread({ ...rest, requested, source: source || undefined }),
  }),
  defineTool({
    name: "archive_source",
    description:
      "Pause the Goal of a Codex thread whose work has gone to a verified fresh thread, and archive it once its turn ends. The user can restore it.",
    input: {
      threadId: optional(z.string(), "The source thread's real id. Omit it for the calling thread."),
      requested: optional(z.boolean(), "True only if the user asked to archive it"),
    },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
    run: (baton, { threadId, requested = false }) => baton.archiveSource({ threadId, requested }),
  }),
];
