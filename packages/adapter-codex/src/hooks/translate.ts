import { existsSync } from "node:fs";
import type { Env, HookEvent, HookSession, ToolCall } from "@baton-handoff/core";
import { type Json, textAt } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";
import { currentRollouts, findRollouts } from "../sessions/rollouts.js";

const startSources = ["startup", "resume", "fork", "clear", "compact"] as const;

function callOf(payload: Json): ToolCall {
  const id = textAt(payload, "tool_use_id") ?? "";
  if (payload.tool_name === "apply_patch") return { id, edits: true };
  if (payload.tool_name === "Bash") return { id, command: textAt(payload, "tool_input", "command") };
  // A call to Baton's MCP server is Baton running, not work of the session's.
  const tool = /^mcp__baton__(\w+)$/.exec(textAt(payload, "tool_name") ?? "")?.[1];
  return { id, command: tool && `baton ${tool}` };
}

/** Archiving moves a rollout, so the path can be stale. An ephemeral thread has none, and gives null. */
function locateRollout(threadId: string, given: unknown, env: Env): string | undefined {
  if (typeof given !== "string") return undefined;
  if (existsSync(given)) return given;
  const found = currentRollouts(findRollouts(codexHome(env), { id: threadId })).get(threadId);
  return found?.path ?? (given || undefined);
}

export function translate(payload: Json, env: Env): HookEvent | undefined {
  const sessionId = textAt(payload, "session_id");
  const cwd = textAt(payload, "cwd");
  if (!sessionId || !cwd) throw new Error("The payload has no session_id or no cwd.");
  const session: HookSession = {
    sessionId,
    cwd,
    transcript: locateRollout(sessionId, payload.transcript_path, env),
    // A subagent's events carry the root's session_id.
    subagent: textAt(payload, "agent_id") !== undefined,
    accountFolder: env.CODEX_HOME,
    planning: payload.permission_mode === "plan",
  };

  switch (payload.hook_event_name) {
    case "SessionStart": {
      const source = startSources.find((known) => known === payload.source);
      return source && { ...session, type: "start", source };
    }
    case "UserPromptSubmit":
      return { ...session, type: "prompt", text: textAt(payload, "prompt") ?? "" };
    case "PreToolUse":
      return { ...session, type: "tool-start", call: callOf(payload) };
    case "PostToolUse":
      return { ...session, type: "tool-end", call: callOf(payload) };
    case "Stop":
      return { ...session, type: "turn-end" };
    case "PreCompact":
      return { ...session, type: "compacting" };
    // After /compact, SessionStart waits for the next turn, and comes once however many there were.
    case "PostCompact":
      return { ...session, type: "compacted" };
    case "SessionEnd":
      return { ...session, type: "end", cleared: false };
    default:
      return undefined;
  }
}
