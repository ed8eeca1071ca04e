import type { Sessions } from "@baton-handoff/core";

// Most commands read no session, so the readers load only when they are used.
export const codexSessions: Sessions = {
  instructionFiles: ["AGENTS.md"],
  // In a subagent, only the first names the session that the user sees.
  calling: ({ env }) => env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || undefined,
  list: async (query) => (await import("./list.js")).listSessions(query),
  detect: async (path) => (await import("./read.js")).isRollout(path),
  read: async (path, options) => (await import("./read.js")).readSession(path, options),
};
