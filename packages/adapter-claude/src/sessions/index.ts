import type { Sessions } from "@baton-handoff/core";

// Most commands read no session, so the readers load only when they are used.
export const claudeSessions: Sessions = {
  instructionFiles: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
  calling: ({ env }) => env.CLAUDE_CODE_SESSION_ID || undefined,
  list: async (query) => (await import("./list.js")).listSessions(query),
  detect: async (path) => (await import("./read.js")).isClaudeTranscript(path),
  read: async (path, options) => (await import("./read.js")).readSession(path, options),
};
