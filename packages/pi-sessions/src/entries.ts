import {
  asNumber,
  asObject,
  asObjects,
  asText,
  contentText,
  failureEnding,
  type Json,
  type Recorder,
} from "@baton-handoff/core/kit";
import { takeJobNotice, takeJobResults } from "./extensions.js";
import { takePrompt } from "./prompts.js";
import { toolName, toolResult } from "./tools.js";

const bookkeeping = new Set([
  "session",
  "model_change",
  "thinking_level_change",
  "session_info",
  "label",
  "usage",
  "custom",
  // It sums up work that the user rewound.
  "branch_summary",
]);

function takeAssistant(message: Json, to: Recorder, time: unknown): void {
  const { content, stopReason, errorMessage } = message;
  // The calls in a reply that was cut short never ran.
  const isCutShort = stopReason === "error" || stopReason === "aborted";
  const calls = isCutShort ? [] : asObjects(content).filter(({ type }) => type === "toolCall");
  to.say(contentText(content));
  for (const call of calls) to.call(asText(call.id), toolName(call.name), asObject(call.arguments));
  // Some providers report the user's Esc as an error.
  if (stopReason === "aborted" || /^(?:This operation|Request) was aborted/.test(asText(errorMessage)))
    to.ending("interrupted");
  else if (stopReason === "error") {
    const { ending, resetsAt } = failureEnding({ message: asText(errorMessage), at: time });
    to.ending(ending, resetsAt);
  } else if (calls.length === 0) to.ending("finished");
}

function takeResult(message: Json, to: Recorder): void {
  const id = asText(message.toolCallId);
  const details = asObject(message.details);
  // A script's own calls are recorded without their output.
  for (const [index, call] of asObjects(asObject(message.nestedCalls).calls ?? details.calls).entries()) {
    const result = toolResult({ toolName: call.name, content: call.error, isError: call.status === "error" });
    to.call(`${id}/${index}`, toolName(call.name), asObject(call.arguments));
    to.result(`${id}/${index}`, call.status === "unfinished" ? { text: "", outcome: "unknown" } : result);
  }
  for (const [index, run] of asObjects(details.results).entries()) {
    for (const nested of asObjects(run.messages)) takeMessage(nested, to.subagent(`${id}/${index}`));
  }
  to.result(id, toolResult(message));
  takeJobResults(message, to);
}

/** A command that the user ran with `!`. One run with `!!` is for no model's eyes. */
function takeUserCommand({ command, output, exitCode, excludeFromContext }: Json, to: Recorder): void {
  if (excludeFromContext) return;
  const code = asNumber(exitCode);
  const outcome = code === undefined ? "unknown" : code === 0 ? "passed" : "failed";
  to.emit({ type: "command", command: asText(command), outcome, exitCode: code, output: asText(output) });
}

function takeInjected({ customType, content }: Json, to: Recorder): void {
  const text = contentText(content);
  if (customType === "async_job_result") takeJobNotice(text, to);
  else to.notice({ from: "host", name: asText(customType) || undefined, text });
}

function takeInstructions({ sections }: Json, to: Recorder): void {
  const context = asText(asObject(sections).project_context);
  for (const [, path = ""] of context.matchAll(/^<project_instructions path="(.+)">$/gm)) {
    to.emit({ type: "instructions", path });
  }
}

function takeMessage(message: Json, to: Recorder, time?: unknown): void {
  const { role } = message;
  if ((role === "user" || role === "assistant") && message.content === undefined) to.unknown(role);
  else if (role === "user") takePrompt(message.content, to);
  else if (role === "assistant") takeAssistant(message, to, time);
  else if (role === "toolResult") takeResult(message, to);
  else if (role === "bashExecution") takeUserCommand(message, to);
  else if (role === "custom" || role === "hookMessage") takeInjected(message, to);
  else if (role === "system") takeInstructions(message, to);
  else to.unknown(asText(role));
}

export function takeEntry(entry: Json, to: Recorder): void {
  const type = asText(entry.type);
  if (type === "message") takeMessage(asObject(entry.message), to, entry.timestamp);
  else if (type === "custom_message") takeInjected(entry, to);
  else if (type === "compaction")
    to.emit({ type: "compaction", summary: asText(entry.summary) || undefined });
  else if (type === "context_edit") {
    // Hiding the entry just before it is how pi begins to retry a failed request.
    if (entry.replacement === null && entry.targetId === entry.parentId) to.ending("mid-turn");
  } else if (!bookkeeping.has(type)) to.unknown(type);
}

/** An extension gives a subagent an ordinary session, and marks it only by its name. */
export function isSubagentName({ type, name }: Json): boolean {
  return type === "session_info" && asText(name).startsWith("subagent-");
}

/** In a subagent's session, the turns before its name are a copy of its parent's. Later prompts are the parent's. */
export function readEntries(entries: Iterable<Json>, to: Recorder): void {
  let isSubagent = false;
  for (const entry of entries) {
    if (isSubagentName(entry)) {
      isSubagent = true;
      to.describe({ automated: true });
    }
    const { role, content } = asObject(entry.message);
    if (isSubagent && role === "user") {
      to.notice({ from: "agent", text: contentText(content) });
      to.ending("mid-turn");
    } else takeEntry(entry, to);
  }
}
