import { basename, dirname } from "node:path";
import type { SessionEnding, SessionInfo } from "@baton-handoff/core";
import { asObject, asObjects, asText, contentText, type Json } from "@baton-handoff/core/internal/kit";
import { type Transcript, timeOf } from "@baton-handoff/core/internal/kit/transcripts";
import { contentOf, planOf, promptOf, resultsOf } from "./prompts.js";

const interruption = /^(?:\[Request interrupted by user|The user doesn't want to (?:proceed|take))/;
const contextFull = /prompt is too long|conversation too long|input is too long|context (?:limit|window)/i;
const usageLimit =
  /limit reached|hit your .{0,30}limit|usage limit|credit balance|out of extra usage|\b429\b/i;

/** Messages that Claude Code wrote in the model's name. */
export function isSynthetic(record: Json): boolean {
  return record.isApiErrorMessage === true || asObject(record.message).model === "<synthetic>";
}

function failureOf(record: Json): SessionEnding {
  if (record.error === "rate_limit" || record.error === "billing_error" || record.apiErrorStatus === 429) {
    return "usage-limit";
  }
  // Older versions have only the text, and no field tells a full context from another bad request.
  const text = contentText(contentOf(record));
  if (contextFull.test(text)) return "context-full";
  return usageLimit.test(text) ? "usage-limit" : "error";
}

/** How the session ended if this record is its last word; undefined when the record says nothing of that. */
export function endingAfter(record: Json): SessionEnding | undefined {
  const content = contentOf(record);
  if (record.type === "assistant") {
    if (record.isApiErrorMessage === true) return failureOf(record);
    if (isSynthetic(record)) return undefined;
    const spoke = typeof content === "string" || asObjects(content).at(-1)?.type === "text";
    const stop = asObject(record.message).stop_reason;
    return spoke && stop !== "tool_use" && stop !== "max_tokens" ? "finished" : "mid-turn";
  }
  if (record.type === "user") {
    const result = resultsOf(record).at(-1);
    const text = contentText(result ? result.content : content);
    if (interruption.test(text)) return "interrupted";
    if (result || planOf(record)) return "mid-turn";
    if (text.startsWith("<local-command-stderr>") && contextFull.test(text)) return "context-full";
  }
  return promptOf(record) ? "mid-turn" : undefined;
}

/** A record's `cwd` follows the shell's `cd`. The session itself moves only into a worktree or with its file. */
export function directoryOf(path: string, first: Json, last: Json): string | undefined {
  const latest = asText(last.cwd);
  const worktree = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/.exec(latest)?.[0];
  if (worktree) return worktree;
  const moved = latest !== first.cwd && latest.replace(/[^a-zA-Z0-9]/g, "-") === basename(dirname(path));
  return (moved ? latest : asText(first.cwd)) || undefined;
}

/** What the first and last records that name a directory say about the session. */
export function describeSession(file: Transcript, first: Json, last: Json): Omit<SessionInfo, "ending"> {
  const name = basename(file.path).replace(/\.jsonl(?:\.zst)?$/, "");
  const branch = asText(last.gitBranch);
  return {
    // The records of a resumed or forked session can carry the id of the one that they were copied from.
    id: /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(name) ? name : asText(last.sessionId) || name,
    path: file.path,
    cwd: directoryOf(file.path, first, last),
    branch: branch && branch !== "HEAD" ? branch : undefined,
    updatedAt: timeOf(last, file),
    headless: asText(last.entrypoint).startsWith("sdk"),
  };
}
