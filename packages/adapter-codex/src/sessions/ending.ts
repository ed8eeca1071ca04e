import type { SessionEnding } from "@baton-handoff/core";
import { asObject, asText, isObject, type Json } from "@baton-handoff/core/internal/kit";
import { promptOf } from "./prompts.js";
import type { Entry } from "./records.js";

function failureOf(error: Json): SessionEnding {
  const cause = `${JSON.stringify(error.codex_error_info)} ${asText(error.message)}`;
  if (/usage.limit|rate.limit|quota|out of credits|\b429\b/i.test(cause)) return "usage-limit";
  return /context.window/i.test(cause) ? "context-full" : "error";
}

/** An assistant message that only the compaction saw. */
function isCompactionOutput({ record }: Entry): boolean {
  return asObject(record.metadata).compaction_output === true;
}

/** How the session ended if this entry is its last word; undefined when the entry says nothing of that. */
export function endingAfter(entry: Entry): SessionEnding | undefined {
  const { kind, body } = entry;
  switch (kind) {
    case "task_complete":
    case "turn_complete":
      if (isObject(body.error)) return failureOf(body.error);
      // A turn that failed completes too, and older versions mark it only by its lack of a last message.
      return body.last_agent_message === null ? undefined : "finished";
    case "error":
      return failureOf(body);
    case "turn_aborted":
      return "interrupted";
    case "Plan":
    case "exited_review_mode":
      return "finished";
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
      return "mid-turn";
  }
  if (!isAgentMessage(entry)) return promptOf(entry) ? "mid-turn" : undefined;
  return body.phase === "commentary" ? "mid-turn" : "finished";
}

export function isAgentMessage(entry: Entry): boolean {
  const { kind, body, shown } = entry;
  // An `agent_message` that is not shown passes between agents.
  if (kind === "AgentMessage" || kind === "agent_message") return shown;
  return kind === "message" && body.role === "assistant" && !isCompactionOutput(entry);
}
