import type { Caller } from "@baton-handoff/core";
import { asObject, textAt, valueAt } from "@baton-handoff/core/kit";

/** Codex starts an MCP server in the plugin's folder with a stripped environment, and names the thread in each call. */
export function readCaller(meta: unknown): Caller | undefined {
  const threadId = textAt(meta, "threadId");
  if (!threadId) return undefined;
  return {
    env: { CODEX_THREAD_ID: threadId, CODEX_SESSION_ID: textAt(meta, "sessionId") },
    // Outside git there is none.
    directories: Object.keys(asObject(valueAt(meta, "x-codex-turn-metadata", "workspaces"))),
  };
}
