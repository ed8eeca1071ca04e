import {
  asObject,
  asObjects,
  asText,
  asTexts,
  imagePlaceholder,
  type Json,
} from "@baton-handoff/core/internal/kit";
import type { Entry } from "./records.js";

const injectedOpening = new RegExp(
  "^(?:# AGENTS\\.md instructions|Warning: |Another language model started to solve" +
    "|You were originally given instructions from a user|</?image\\b[^\\n]*>$)",
);
const ideRequest = /^## My request(?: for Codex)?:/m;

/** Codex wraps nearly all that it writes in the user's role in one tag, and adds new tags often. */
function isInjected(text: string): boolean {
  const tag = /^<([a-z][\w-]*)[ >]/.exec(text)?.[1];
  const wrapped = tag !== undefined && tag !== "baton-handoff" && text.endsWith(`</${tag}>`);
  return wrapped || injectedOpening.test(text);
}

function partText(part: Json): string {
  return /image/i.test(asText(part.type)) ? imagePlaceholder : asText(part.text).trim();
}

function typedParts(message: Json): string[] {
  const kinds = asTexts(asObject(message.internal_chat_message_metadata_passthrough).content_item_kinds);
  return asObjects(message.content)
    .map(partText)
    .filter((text, index) => (kinds[index] ?? "user.").startsWith("user.") && !isInjected(text));
}

function partsOf({ kind, body }: Entry): string[] {
  if (kind === "UserMessage") return asObjects(body.content).map(partText);
  if (kind === "message") return body.role === "user" ? typedParts(body) : [];
  // Early versions send instructions and the environment as events too, and say so in `kind`.
  if (kind !== "user_message" || (body.kind ?? "plain") !== "plain") return [];
  const images = [...asTexts(body.images), ...asTexts(body.local_images)].map(() => imagePlaceholder);
  return [asText(body.message).trim(), ...images];
}

function withoutWrapper(text: string): string {
  const heading = /^(?:#|<)/.test(text) ? ideRequest.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trim() : text;
}

/** What an entry submits as the user's words, or nothing. Most prompts are in two entries. */
export function promptOf(entry: Entry): string {
  return partsOf(entry).map(withoutWrapper).filter(Boolean).join("\n");
}

/** Whether a line of this kind that starts this way could be a prompt or a rollback. */
export function mayShapeTurns(kind: string, start: string): boolean {
  // The role or the item's type can come too late in the line to be seen here.
  if (kind === "message") return !/"role":"(?:assistant|developer)"/.test(start);
  if (kind === "item_completed") return !/"item":\{"type":"(?!UserMessage")\w+"/.test(start);
  return ["user_message", "thread_rolled_back", "response_item", "event_msg", ""].includes(kind);
}
