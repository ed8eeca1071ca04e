import type { Env, HookEvent, HookSession, ToolCall } from "@baton-handoff/core";
import { type Json, numberAt, textAt, valueAt } from "@baton-handoff/core/kit";
import { locateTranscript } from "./transcript.js";

const startSources = ["startup", "resume", "fork", "clear", "compact"] as const;

/** A hook's stderr comes back inside a task notification. This says enough if it ever reaches the model. */
export const wakeSignal = "[Baton has a usage-limit notice for the user. It needs no answer.]";

/** No field of the payload marks the prompts with which Claude Code continues after a limit. */
const continuations = [
  "Your claude.ai usage limit has reset.",
  "Your claude.ai usage is available again before the usage-limit reset.",
  "You can continue now. Continue the task you were working on when the usage limit was reached",
];

function promptKind(text: string): "continuation" | "wake" | undefined {
  if (continuations.some((opening) => text.startsWith(opening))) return "continuation";
  return text.includes(wakeSignal) ? "wake" : undefined;
}

/** Versions without the first variable tell only a script's session from a person's. */
export function isAttended({
  CLAUDE_CODE_SESSION_ATTENDED: attended,
  CLAUDE_CODE_ENTRYPOINT: entry,
}: Env): boolean {
  return attended ? attended !== "0" : !entry?.startsWith("sdk-");
}

/**
 * Other programs load Claude Code's plugins and run their hooks. Claude Code itself sends none of these fields
 * and sets none of these variables, but it inherits the variables when such a program starts it.
 */
function isFromAnotherProgram(payload: Json, env: Env): boolean {
  if (["turn_id", "cursor_version", "conversation_id", "sessionId"].some((field) => field in payload))
    return true;
  if (/(^|[/\\])rollout-[^/\\]*$/.test(textAt(payload, "transcript_path") ?? "")) return true;
  if (env.PLUGIN_ROOT !== undefined && env.PLUGIN_ROOT === env.CLAUDE_PLUGIN_ROOT) return true;
  return env.COPILOT_CLI !== undefined && env.CLAUDE_CODE_SESSION_ID !== textAt(payload, "session_id");
}

function callOf(payload: Json): ToolCall {
  return {
    id: textAt(payload, "tool_use_id") ?? "",
    command: textAt(payload, "tool_input", "command"),
    prepares:
      payload.permission_mode === "plan" || /^(ToolSearch|EnterPlanMode)$/.test(String(payload.tool_name)),
  };
}

function backgroundCalls({ background_tasks: tasks }: Json): ToolCall[] {
  return (Array.isArray(tasks) ? tasks : [])
    .filter((task) => valueAt(task, "status") === "running")
    .map((task) => ({
      id: textAt(task, "id") ?? "",
      command: textAt(task, "command") ?? textAt(task, "description"),
    }));
}

export function translate(payload: Json, env: Env): HookEvent | undefined {
  if (isFromAnotherProgram(payload, env)) return undefined;
  const sessionId = textAt(payload, "session_id");
  const cwd = textAt(payload, "cwd");
  if (!sessionId || !cwd) throw new Error("The payload has no session_id or no cwd.");
  const session: HookSession = {
    sessionId,
    cwd,
    transcript: locateTranscript(sessionId, textAt(payload, "transcript_path"), env),
    subagent: textAt(payload, "agent_id") !== undefined,
    process: env.CLAUDE_PID,
    modelWindow: numberAt(payload, "context_window", "context_window_size"),
    startedIn: env.CLAUDE_PROJECT_DIR,
    accountFolder: env.CLAUDE_CONFIG_DIR,
    attended: isAttended(env),
    planning: payload.permission_mode === "plan",
  };

  switch (payload.hook_event_name) {
    case "SessionStart": {
      const source = startSources.find((known) => known === payload.source);
      return source && { ...session, type: "start", source };
    }
    case "UserPromptSubmit": {
      const text = textAt(payload, "prompt") ?? "";
      return { ...session, type: "prompt", text, automatic: promptKind(text) };
    }
    case "PreToolUse":
      // A foreground call ends before the model can act again, so none is reported as running.
      return { ...session, type: "tool-start", call: { id: callOf(payload).id } };
    case "PostToolUse":
    case "PostToolUseFailure":
      return { ...session, type: "tool-end", call: callOf(payload) };
    case "Stop":
      return { ...session, type: "turn-end", running: backgroundCalls(payload) };
    case "StopFailure":
      return { ...session, type: "failure" };
    case "PreCompact":
      return { ...session, type: "compacting" };
    case "SessionEnd":
      return { ...session, type: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}
