import type { SessionEnding } from "@baton-handoff/core";
import { asObject, asText, asTime, isObject, type Json, numberAt, valueAt } from "@baton-handoff/core/kit";
import type { Speech } from "./prompts.js";
import type { Entry } from "./records.js";

/** The error with which an entry ends a turn. */
export function failureIn({ kind, body }: Entry): Json | undefined {
  if (kind === "error") return body;
  return (kind === "task_complete" || kind === "turn_complete") && isObject(body.error)
    ? body.error
    : undefined;
}

/** A bare 429, or `rate_limit_exceeded`, is throttling: the account still has its quota. */
function endingOf(error: Json): SessionEnding {
  const cause = `${JSON.stringify(error.codex_error_info)} ${asText(error.message)}`;
  if (/rate_limit_exceeded|too_many_failed_attempts/.test(cause)) return "error";
  if (/usage.limit|spend(?:ing)?.(?:limit|cap)|quota|out of credits/i.test(cause)) return "usage-limit";
  return /context.window/i.test(cause) ? "context-full" : "error";
}

/** When the last of the windows that a `token_count` shows as spent resets. */
export function resetOfWindows({ body, record }: Entry): string | undefined {
  const now = Date.parse(asText(record.timestamp));
  const resets = ["primary", "secondary"].flatMap((name) => {
    const window = asObject(valueAt(body.rate_limits, name));
    const seconds =
      numberAt(window, "resets_at") ?? now / 1000 + (numberAt(window, "resets_in_seconds") ?? Number.NaN);
    return (numberAt(window, "used_percent") ?? 0) >= 100 ? seconds * 1000 : [];
  });
  return asTime(Math.max(...resets));
}

/** An assistant message that only the compaction saw. */
function isCompactionOutput({ record }: Entry): boolean {
  return asObject(record.metadata).compaction_output === true;
}

/** How the session ended if this entry is its last word; undefined when the entry says nothing of that. */
export function endingAfter(entry: Entry, speech: Speech | undefined): SessionEnding | undefined {
  const { kind, body } = entry;
  const failure = failureIn(entry);
  if (failure) return endingOf(failure);
  switch (kind) {
    case "task_complete":
    case "turn_complete":
      // A turn that failed completes too, and older versions mark it only by its lack of a last message.
      return body.last_agent_message === null ? undefined : "finished";
    case "turn_aborted":
      return "interrupted";
    case "Plan":
    case "exited_review_mode":
    case "ExitedReviewMode":
      return "finished";
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
    case "web_search_call":
      return "mid-turn";
  }
  if (!isAgentMessage(entry)) return speech && speech.from !== "host" ? "mid-turn" : undefined;
  return body.phase === "commentary" || body.phase === "partial_answer" ? "mid-turn" : "finished";
}

export function isAgentMessage(entry: Entry): boolean {
  const { kind, body, shown } = entry;
  // An `agent_message` that is not shown passes between agents.
  if (kind === "AgentMessage" || kind === "agent_message") return shown;
  return kind === "message" && body.role === "assistant" && !isCompactionOutput(entry);
}
