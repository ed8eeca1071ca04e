import type { SessionInfo } from "@baton-handoff/core";
import { resetTimeIn } from "@baton-handoff/core/internal/kit/transcripts";
import { asObject, asObjects, asTime, contentText, type Json, numberAt } from "@baton-handoff/core/kit";
import { contentOf, planOf, resultsOf } from "./prompts.js";
import type { Speech } from "./speech.js";

export type End = Pick<SessionInfo, "ending" | "resetsAt">;

const interruption = /^(?:\[Request interrupted by user|The user doesn't want to (?:proceed|take))/;
const contextFull = /prompt is too long|conversation too long|input is too long|context (?:limit|window)/i;
const throttling = /not your usage limit|per.minute|overloaded|API Error: Rate limit reached/i;
const usageLimit =
  /limit reached|hit your .{0,30}limit|usage limit|credit balance|out of (?:extra )?usage|\b429\b/i;
const wrapUpNote = /^(?:<system-reminder>\s*)?\[?Usage limit (?:reached|approaching)/;

/** Messages that Claude Code wrote in the model's name. */
export function isSynthetic(record: Json): boolean {
  return record.isApiErrorMessage === true || asObject(record.message).model === "<synthetic>";
}

function resetOf(record: Json, text: string): string | undefined {
  const seconds =
    numberAt(record.quotaLimits, "resetsAt") ??
    numberAt(record.apiErrorParams, "rate_limit_info", "resetsAt") ??
    Number(/limit reached\|(\d{10})/.exec(text)?.[1]);
  return seconds ? asTime(seconds * 1000) : resetTimeIn(text, asTime(record.timestamp));
}

function failureOf(record: Json): End {
  const text = contentText(contentOf(record));
  const limit = (): End => ({ ending: "usage-limit", resetsAt: resetOf(record, text) });
  if (record.apiError === "usage_limit_reached") return limit();
  if (record.apiErrorIsTransient === true || throttling.test(text)) return { ending: "error" };
  if (record.error === "rate_limit" || record.error === "billing_error" || record.apiErrorStatus === 429) {
    return limit();
  }
  // Older versions have only the text, and no field tells a full context from another bad request.
  if (contextFull.test(text)) return { ending: "context-full" };
  return usageLimit.test(text) ? limit() : { ending: "error" };
}

/** How the session ended if this record is its last word; undefined when the record says nothing of that. */
export function endAfter(record: Json, speech: Speech | undefined): End | undefined {
  const content = contentOf(record);
  if (record.type === "assistant") {
    if (record.isApiErrorMessage === true) return failureOf(record);
    if (isSynthetic(record)) return undefined;
    const spoke = typeof content === "string" || asObjects(content).at(-1)?.type === "text";
    const stop = asObject(record.message).stop_reason;
    if (stop === "model_context_window_exceeded") return { ending: "context-full" };
    return { ending: spoke && stop !== "tool_use" && stop !== "max_tokens" ? "finished" : "mid-turn" };
  }
  if (record.type === "user") {
    const result = resultsOf(record).at(-1);
    const text = contentText(result ? result.content : content);
    if (interruption.test(text)) return { ending: "interrupted" };
    if (result || planOf(record)) return { ending: "mid-turn" };
    if (text.startsWith("<local-command-stderr>") && contextFull.test(text))
      return { ending: "context-full" };
  }
  return speech?.from === "user" ? { ending: "mid-turn" } : undefined;
}

/**
 * Near a limit the host tells the agent to wind up, and the turn then ends as if it were finished. True for that
 * note, false for one that lifts it or says that the limit has reset, and undefined for any other record.
 */
export function wrapUpAfter(record: Json): boolean | undefined {
  if (record.type !== "user" || record.isMeta !== true) return undefined;
  if (record.usageLimitNote !== undefined) return record.usageLimitNote === "wrap_up";
  const text = contentText(contentOf(record));
  if (text.startsWith("Your claude.ai usage limit has reset")) return false;
  return wrapUpNote.test(text) || undefined;
}
