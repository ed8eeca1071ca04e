import type { SessionNotice } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asObjects,
  asText,
  failureEnding,
  imagePlaceholder,
  type Json,
  type Recorder,
  type SessionFacts,
  tagText,
  textAt,
} from "@baton-handoff/core/kit";
import type { Calls } from "./calls.js";

/** Each release adds events to these families, and none but those below tells a successor anything. */
const knownFamily =
  /^(?:session|assistant|tool|model|hook|skill|subagent|permission|system|mcp|command|external_tool|elicitation|sampling|user_input|human_response|pending_messages|exit_plan_mode|auto_mode_switch|capabilities|factory|ui)\w*\./;

/** An unknown event that holds a reply's calls, or a call's input, is one that Baton should have read. */
function isBookkeeping(type: string, { toolRequests, arguments: input }: Json): boolean {
  return knownFamily.test(type) && !(/^(?:assistant|tool)\./.test(type) && (toolRequests ?? input));
}

export function factsIn(context: unknown): SessionFacts {
  return {
    cwd: textAt(context, "cwd"),
    branch: textAt(context, "branch"),
    commit: textAt(context, "headCommit"),
  };
}

function senderOf(source: string): SessionNotice["from"] {
  if (source.startsWith("agent")) return "agent";
  return source.startsWith("schedule") ? "schedule" : "host";
}

function takeUserMessage(data: Json, to: Recorder): void {
  // Older releases have no `transformedContent`, and add the time and their reminders to the text itself.
  const text = asText(data.content).replace(/^\[\[PLAN\]\] |\n\n<current_datetime>[\s\S]*/g, "");
  const source = asText(data.source);
  // A skill's body is reported by its own event.
  if (source.startsWith("skill") || text.startsWith("<skill-context")) return;
  if (
    (source && source !== "user") ||
    data.isAutopilotContinuation ||
    /^<(?:system_notification|reminder)>/.test(text)
  ) {
    to.notice({ from: senderOf(source), text });
    return;
  }
  const given = asObjects(data.attachments);
  const attachments = given.flatMap((one) => asText(one.path ?? one.filePath) || []);
  const words = text || (given.length > attachments.length ? imagePlaceholder : "");
  to.prompt(words, { attachments, midTurn: data.delivery === "steering" });
}

function takeError({ errorType, errorCode, message, statusCode }: Json, at: unknown, to: Recorder): void {
  // A server that does not start, or a broken pipe, is no failure of the turn.
  if (/^(?:mcp$|system_)/.test(asText(errorType))) return;
  const isLimit =
    errorType === "quota" || errorType === "rate_limit" || /rate_limited$/.test(asText(errorCode));
  const { ending, resetsAt } = failureEnding({
    message: asText(message),
    status: asNumber(statusCode),
    at,
    isLimit,
  });
  to.ending(errorType === "context_limit" ? "context-full" : ending, resetsAt);
}

function takeNotification({ kind, content }: Json, to: Recorder, calls: Calls): void {
  const details = asObject(kind);
  if (/^shell_.*completed$/.test(asText(details.type))) calls.noteEnd(details);
  else if (details.type === "instruction_discovered")
    to.emit({ type: "instructions", path: asText(details.sourcePath) });
  else to.notice({ from: "host", text: tagText(asText(content), "system_notification") || asText(content) });
}

/** A subagent's events lie among the session's own. Older releases mark them only with the parent's call. */
export function takeEvent(event: Json, session: Recorder, calls: Calls): void {
  const data = asObject(event.data);
  const agent = asText(event.agentId ?? data.parentToolCallId);
  const to = agent ? session.subagent(agent) : session;
  switch (event.type) {
    case "session.start":
    case "session.resume":
      to.describe(factsIn(data.context));
      break;
    case "session.context_changed":
      to.describe(factsIn(data));
      break;
    case "user.message":
      calls.settleJobs();
      if (data.content === undefined) to.unknown(event.type);
      takeUserMessage(data, to);
      break;
    case "assistant.message":
      to.say(asText(data.content));
      to.ending(asObjects(data.toolRequests).length > 0 ? "mid-turn" : "finished");
      break;
    case "session.task_complete":
      to.say(asText(data.summary));
      to.ending("finished");
      break;
    case "tool.execution_start":
    case "tool.user_requested":
      calls.start(data, to, event.type === "tool.user_requested");
      break;
    case "tool.execution_complete":
      calls.complete(data, to);
      break;
    case "permission.completed":
      calls.permission(data);
      break;
    case "system.notification":
      takeNotification(data, to, calls);
      break;
    case "skill.invoked":
      to.emit({ type: "skill", name: asText(data.name) });
      break;
    case "session.compaction_complete": {
      const summary = asText(data.summaryContent)
        .replace(/<checkpoint_title>.*?<\/checkpoint_title>/s, "")
        .trim();
      if (data.success !== false) to.emit({ type: "compaction", summary: summary || undefined });
      break;
    }
    case "session.info":
      // A rewind takes its turns out of the file, and leaves only this.
      if (data.infoType === "rewind") to.leftOut(1);
      break;
    case "session.error":
      takeError(data, event.timestamp, to);
      break;
    case "abort":
      to.ending("interrupted");
      break;
    default:
      if (!isBookkeeping(asText(event.type), data)) to.unknown(asText(event.type));
  }
}
