import type { Threads } from "@baton-handoff/core";
import { defuseMentions } from "../launch/defuse.js";
import { readStandingAuthorization } from "./standing.js";

export const codexThreads: Threads = {
  standing: readStandingAuthorization,
  connect: async (place) => (await import("./service.js")).connectThreads(place),
  openCommand: (threadId, prompt) => [
    "codex",
    "resume",
    threadId,
    ...(prompt ? [defuseMentions(prompt)] : []),
  ],
  archiveCommand: (threadId) => ["codex", "archive", threadId],
  restoreCommand: (threadId) => ["codex", "unarchive", threadId],
};
