// Whose words a message in the user's role holds.

import type { SessionNotice } from "@baton-handoff/core";
import {
  asObjects,
  asText,
  asTexts,
  imagePlaceholder,
  type Json,
  parseObject,
  tagText,
  valueAt,
} from "@baton-handoff/core/kit";
import { type Request, requestOf } from "./app-context.js";
import { reportsIn } from "./other-tools.js";
import type { Entry } from "./records.js";

export type Speech =
  SessionNotice | (Request & { from: "user"; answers?: [question: string, answer: string][] });

/** What stands for a request that is nothing but attached files. */
export const filesPlaceholder = "[attached files]";

const injectedOpening = new RegExp(
  "^(?:# AGENTS\\.md instructions|Warning: |Another language model started to solve" +
    "|You were originally given instructions from a user|This session is being continued from a previous)",
);
/** The lines with which Codex and its app label a picture. */
const imageLabel = /^(?:<\/?image\b[^\n]*>$|The next image (?:shows|is|was) )/;
const answerTag = "send_user_message_question_reply";
const voiceTag = "realtime_delegation";

/** Envelopes that are not the user's even in a message that the user was shown, by what their names hold. */
const senders: [tag: RegExp, from: SessionNotice["from"]][] = [
  [/^(?:heartbeat$|automation|scheduled)/, "schedule"],
  [/^(?:codex_delegation$|(?:sub|inter_)?agent[_-]|teammate-|cross-session-)/, "agent"],
  [/^(?:hook_prompt|task-notification)$/, "host"],
];
const hostNoise =
  /^<(?:codex_internal_context|goal_context|turn_aborted|environment_context|user_instructions|user_action|user_shell_command|skill|system-reminder|local-command-\w+|command-name)[ >]/;

function unescapeXml(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** The tag that the whole text stands in. */
function envelopeOf(text: string): string | undefined {
  const tag = /^<([a-z][\w-]*)[ >]/.exec(text)?.[1];
  return text.endsWith(`</${tag}>`) ? tag : undefined;
}

/** A message that a schedule, another agent or the host sent, in a user's message or as a tool's output. */
export function noticeIn(text: string): SessionNotice | undefined {
  const automation = /^Automation: (.+)\nAutomation ID: .*\n(?:(?:Automation memory|Last run): .*\n)*/.exec(
    text,
  );
  if (automation)
    return { from: "schedule", name: automation[1], text: text.slice(automation[0].length).trim() };
  const mail = /^Message Type: \w+\n(?:Task name: .*\n)?Sender: (.+)\nPayload:\n?/.exec(text);
  if (mail) return { from: "agent", name: mail[1], text: text.slice(mail[0].length).trim() };
  const tag = envelopeOf(text) ?? "";
  const from = senders.find(([pattern]) => pattern.test(tag))?.[1];
  if (!from) return undefined;
  const body = text.slice(text.indexOf(">") + 1, text.lastIndexOf("<")).trim();
  const words = unescapeXml(tagText(body, "input") || tagText(body, "instructions"));
  return { from, text: words || reportsIn(parseObject(body)?.status) || body };
}

/** Codex wraps nearly all that it writes in the user's role in one tag, and adds new tags often. */
function isInjected(text: string, kind = "user."): boolean {
  const tag = envelopeOf(text);
  if (tag === answerTag || tag === voiceTag || noticeIn(text)) return false;
  return (
    !kind.startsWith("user.") || (tag !== undefined && tag !== "baton-handoff") || injectedOpening.test(text)
  );
}

function partsOf({ kind, body }: Entry): Json[] {
  if (kind === "UserMessage") return asObjects(body.content);
  if (kind === "message" && body.role === "user") {
    const kinds = asTexts(valueAt(body.internal_chat_message_metadata_passthrough, "content_item_kinds"));
    return asObjects(body.content).filter(
      ({ text }, index) => !isInjected(asText(text).trim(), kinds[index]),
    );
  }
  // Early versions send instructions and the environment as events too, and say so in `kind`.
  if (kind !== "user_message" || (body.kind ?? "plain") !== "plain") return [];
  const images = asTexts(body.images).map(() => ({ type: "image" }));
  return [
    { text: body.message },
    ...images,
    ...asTexts(body.local_images).map((path) => ({ type: "image", path })),
  ];
}

function answersIn(text: string): [question: string, answer: string][] {
  const replies = parseObject(`{"all":${tagText(text, answerTag)}}`)?.all;
  return asObjects([replies].flat()).map(({ question, answer }) => [
    asText(question),
    asTexts(answer).join(", "),
  ]);
}

function requestInPart(part: Json): Request {
  const text = asText(part.text).trim();
  if (/image/i.test(asText(part.type))) return { text: imagePlaceholder, attachments: asTexts(part.path) };
  if (imageLabel.test(text)) return { text: "", attachments: asTexts(/ path="([^"]+)"/.exec(text)?.[1]) };
  if (text.startsWith(`<${voiceTag}>`)) return { text: unescapeXml(tagText(text, "input")), attachments: [] };
  return hostNoise.test(text) && text.endsWith(">") ? { text: "", attachments: [] } : requestOf(text);
}

/** What an entry submits in the user's role. Most prompts are in two entries. */
export function speechOf(entry: Entry): Speech | undefined {
  const parts = partsOf(entry);
  if (parts.length === 0) return undefined;
  const first = asText(parts[0]?.text).trim();
  const notice = noticeIn(first);
  if (notice) return notice;
  const answers = first.startsWith(`<${answerTag}>`) ? answersIn(first) : [];
  if (answers.length > 0)
    return { from: "user", text: answers.map(([, answer]) => answer).join("\n"), attachments: [], answers };
  const requests = parts.map(requestInPart);
  const attachments = [...new Set(requests.flatMap((request) => request.attachments))];
  const text = requests
    .map((request) => request.text)
    .filter(Boolean)
    .join("\n");
  return text || attachments.length > 0
    ? { from: "user", text: text || filesPlaceholder, attachments }
    : undefined;
}

/** The user's request in a message. An answer to a question is none. */
export function promptIn(speech: Speech | undefined): string {
  return speech?.from === "user" && !speech.answers ? speech.text : "";
}

/** Whether a line of this kind that starts this way could be a prompt or a rollback. */
export function mayShapeTurns(kind: string, start: string): boolean {
  // The role or the item's type can come too late in the line to be seen here.
  if (kind === "message") return !/"role":"(?:assistant|developer)"/.test(start);
  if (kind === "item_completed") return !/"item":\{"type":"(?!UserMessage")\w+"/.test(start);
  return ["user_message", "thread_rolled_back", "response_item", "event_msg", ""].includes(kind);
}
