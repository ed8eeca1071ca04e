import {
  asNumber,
  asObject,
  asObjects,
  asText,
  failureEnding,
  type Json,
  partsOf,
  type Recorder,
  snapshotIn,
  spokenText,
  tagText,
  takePrompt,
  textAt,
} from "@baton-handoff/core/kit";
import { callOf, resultOf } from "./tools.js";

const injected = /^\s*<(qwen:user-prompt-submit-context|system-reminder)>[\s\S]*<\/\1>\s*$/;
/** Requests that Qwen Code makes beside the conversation. Their failure does not end the turn. */
const sideRequest = /^(?:side-query:|prompt_suggestion$|forked_query$|speculation$)/;

/** A background command's end comes as a notification. */
function takeNotification(text: string, to: Recorder): void {
  for (const notification of text.split("</task-notification>")) {
    const code = tagText(notification, "exit-code");
    const output = /<output-tail[^>]*>([\s\S]*)<\/output-tail>/.exec(notification)?.[1] ?? "";
    const status = tagText(notification, "status");
    const outcome = status === "completed" ? "passed" : status === "failed" ? "failed" : "unknown";
    if (tagText(notification, "kind") === "shell") {
      to.jobEnded(tagText(notification, "task-id"), {
        text: output,
        outcome,
        exitCode: code ? Number(code) : undefined,
      });
    } else if (notification.trim()) {
      to.notice({
        from: "host",
        text: tagText(notification, "result") || tagText(notification, "summary") || notification,
      });
    }
  }
}

/** A skill's body takes the place of the prompt that called it. */
function skillCallIn(text: string): string | undefined {
  const name = /^Base directory for this skill: .*[\\/](.+)/.exec(text)?.[1];
  return name && `/${name} ${tagText(text, "skill-args")}`;
}

function takeUser(
  { subtype, provenance = "real_user", systemPayload }: Json,
  parts: Json[],
  to: Recorder,
): void {
  const midTurn = subtype === "mid_turn_user_message";
  if (subtype === "notification") takeNotification(spokenText(parts), to);
  else if (subtype === "cron") to.notice({ from: "schedule", text: spokenText(parts) });
  else if (provenance !== "real_user") to.notice({ from: "host", text: spokenText(parts) });
  else {
    const isInjected = (part: Json): boolean => injected.test(asText(part.text));
    to.context(spokenText(parts.filter(isInjected)));
    takePrompt(
      parts.filter((part) => !isInjected(part)),
      to,
      { typed: textAt(systemPayload, "displayText") ?? skillCallIn(spokenText(parts)), midTurn },
    );
  }
}

/** A refused request leaves only this trace, once for each try, even with telemetry off. */
function takeTelemetry(event: Json, at: unknown, to: Recorder): void {
  if (event.subagent_name || sideRequest.test(asText(event.prompt_id))) return;
  // Older releases record nothing else of a call that the user stopped.
  if (/^Tool "[^"]+" was canceled by the user/.test(asText(event.error))) to.ending("interrupted");
  if (event["event.name"] !== "qwen-code.api_error") return;
  const message = asText(event.error_message ?? event.error);
  const { ending, resetsAt } = failureEnding({ message, status: asNumber(event.status_code), at });
  to.ending(/abort/i.test(asText(event.error_type)) ? "interrupted" : ending, resetsAt);
}

function takeSystem({ subtype, systemPayload, timestamp }: Json, to: Recorder): void {
  const payload = asObject(systemPayload);
  if (subtype === "ui_telemetry") takeTelemetry(asObject(payload.uiEvent), timestamp, to);
  if (subtype === "chat_compression") {
    const [first] = asObjects(payload.compressedHistory);
    to.emit({ type: "compaction", summary: snapshotIn(spokenText(partsOf(first?.parts))) });
  }
}

export function takeRecord(record: Json, to: Recorder): void {
  const parts = partsOf(asObject(record.message).parts);
  to.describe({ cwd: textAt(record, "cwd"), branch: textAt(record, "gitBranch") });
  if (record.message && !asObject(record.message).parts) to.unknown(asText(record.type));
  switch (record.type) {
    case "user":
      takeUser(record, parts, to);
      break;
    case "assistant":
      to.say(spokenText(parts));
      for (const call of asObjects(parts.map((part) => part.functionCall))) {
        const { name, input } = callOf(call);
        to.call(asText(call.id ?? call.name), name, input);
      }
      break;
    case "tool_result": {
      const responses = asObjects(parts.map((part) => part.functionResponse));
      const status = asObject(record.toolCallResult);
      for (const response of responses) {
        const id = asText(response.id ?? response.name);
        to.result(id, resultOf(response, responses.length === 1 || status.callId === id ? status : {}));
      }
      if (status.status === "cancelled") to.ending("interrupted");
      break;
    }
    case "system":
      takeSystem(record, to);
      break;
    default:
      to.unknown(asText(record.type));
  }
}
