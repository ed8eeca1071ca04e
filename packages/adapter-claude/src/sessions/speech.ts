// Whose words a record in the user's role holds. Newer versions say so in `origin`; older ones and some
// channels leave only the envelope around the text.

import type { SessionNotice } from "@baton-handoff/core";
import { asObject, asText, type Json, tagText, textAt, valueAt } from "@baton-handoff/core/kit";
import { commandIn, contentOf, isSummary, planOf, resultsOf, wordsOf } from "./prompts.js";

export type Speech = SessionNotice | { from: "user"; text: string; attachments?: string[] };

/** Commands that manage Claude Code and ask nothing of the agent, whatever their arguments. */
const housekeeping = new Set(
  `add-dir agents branch btw bug cd clear color compact config context copy cost doctor effort exit export
  extra-usage fast feedback fork help hooks ide login logout mcp memory model new output-style permissions plugin
  plugins quit rate-limit-options release-notes reload-plugins remote-control rename reset resume rewind sandbox
  skills stats status tasks terminal-setup theme todos upgrade usage vim`.split(/\s+/),
);

/** What Claude Code writes in the user's role, and no successor needs. */
const hostNoise = new RegExp(
  "^(?:<(?:local-command-|bash-(?:input|stdout|stderr)|tick>|[\\w-]+-hook>)" +
    "|\\[Request interrupted by user|Caveat: The messages below were generated|Unknown (?:skill|slash command): " +
    "|Continue from where you left off\\.(?:$| (?:Note: this|This) session)|Tool loaded\\.$" +
    '|Your claude\\.ai usage limit has reset|I hit my usage limit while you were working|\\{"task_id")',
);
const hookFeedback = /^\w+ hook (?:feedback|blocking error)\b/;

/** A line with which the host introduces a message that is not typed at its prompt. */
const heading =
  /^(?:\[(?:[A-Z -]+ - NOT USER INPUT|SCHEDULED TASK[A-Z -]*)\]|(?:Another Claude session|A peer session|The coordinator|The \S+ plugin) sent a message(?: while you were working)?:|A message arrived from [^\n]*:|A background agent completed a task:)\n/;
const envelope =
  /^<(channel|scheduled-\w+|autonomous-loop[\w-]*|coordinator-task|fork-boilerplate|webhook-payload|(?!command-|user-)[a-z][a-z-]*-(?:message|notification|event))(\s[^>]*)?>/;
const agentSigns = /teammate|peer|coordinator|agent|session|fork|observer/i;
const chatServices = /telegram|discord|slack|imessage|whatsapp|signal|sms|chat|feishu|lark|matrix|teams/i;
const personOrigins = new Set(["", "human", "sdk", "bridge", "composer"]);

function attribute(attributes: string, ...names: string[]): string | undefined {
  return new RegExp(`\\s(?:${names.join("|")})="([^"]+)"`).exec(attributes)?.[1];
}

/** What stands inside each envelope of this name. Around them the host puts its own advice to the model. */
function bodiesOf(text: string, tag: string): string {
  const bodies = text.matchAll(new RegExp(`<${tag}(?:\\s[^>]*)?>([\\s\\S]*?)(?:</${tag}>|$)`, "g"));
  return Array.from(bodies, ([, body = ""]) => body.trim()).join("\n\n");
}

/** A channel carries chat from the user's phone, but also webhooks and other sessions. */
function channelSpeech(text: string, attributes: string): Speech {
  const source = attribute(attributes, "source") ?? "";
  const body = bodiesOf(text, "channel");
  const hasSender = attribute(attributes, "user", "user_id", "username", "chat_id") !== undefined;
  if (agentSigns.test(source) && !chatServices.test(source))
    return { from: "agent", name: source, text: body };
  if (!hasSender && !chatServices.test(source)) return { from: "host", name: source, text: body };
  const attachments = Array.from(text.matchAll(/\s(?:image|file)_path="([^"]+)"/g), ([, path = ""]) => path);
  return { from: "user", text: body, attachments };
}

function senderOf(signs: string): SessionNotice["from"] {
  if (/schedul|cron|loop/i.test(signs)) return "schedule";
  return agentSigns.test(signs) && !signs.includes("task-notification") ? "agent" : "host";
}

function typedText(text: string): string {
  if (text.startsWith("<user-memory-input>")) return tagText(text, "user-memory-input");
  if (!text.startsWith("<command-")) return housekeeping.has(/^\/(\S+)/.exec(text)?.[1] ?? "") ? "" : text;
  const name = commandIn(text);
  const args = tagText(text, "command-args");
  // Only the commands that Claude Code runs by itself are recorded with this indentation.
  const local = !args && /<\/command-name>\n {4}/.test(text);
  return !name || local || housekeeping.has(name) ? "" : `/${name} ${args}`.trim();
}

/** `source` is the record or the attachment that holds the text, where there is one. */
export function speechIn(text: string, source: Json = {}): Speech | undefined {
  if (!text || hostNoise.test(text)) return undefined;
  const origin = source.scheduledTaskId
    ? "scheduled"
    : asText(valueAt(source.origin, "kind") ?? source.turnOrigin);
  const introduction = heading.exec(text)?.[0] ?? "";
  const rest = text.slice(introduction.length).trimStart();
  const wrapped = origin === "channel" || introduction ? rest.slice(Math.max(0, rest.search(/^</m))) : rest;
  const [, tag, attributes = ""] = envelope.exec(wrapped) ?? [];
  if (tag === "channel") return channelSpeech(wrapped, attributes);

  // Someone who types a question after an envelope has pasted it.
  const isPasted = origin === "human" && !introduction && !text.endsWith(">") && text.includes(`</${tag}>`);
  const isWrapped = tag !== undefined && !isPasted;
  if (isWrapped || introduction || !personOrigins.has(origin)) {
    const name = textAt(source.origin, "name") ?? attribute(attributes, "teammate_id", "from-name", "name");
    const from = senderOf(`${origin} ${introduction} ${tag ?? ""}`);
    // A job's notice is read field by field later, so it stays whole.
    const body = tag && !tag.endsWith("-notification") ? bodiesOf(wrapped, tag) : typedText(rest);
    return body ? { from, ...(name && { name }), text: body } : undefined;
  }
  if (hookFeedback.test(text)) return { from: "host", text };
  const typed = source.isMeta || source.promptSource === "system" ? "" : typedText(text);
  return typed ? { from: "user", text: typed } : undefined;
}

/** What a record puts before the model in the user's role, other than a result, a summary or a plan. */
export function speechOf(record: Json): Speech | undefined {
  if (record.type === "attachment") {
    // A message that arrives in mid-turn has no `user` record.
    const queued = asObject(record.attachment);
    if (queued.type !== "queued_command") return undefined;
    const isPrompt = (queued.commandMode ?? "prompt") === "prompt";
    return speechIn(wordsOf(queued.prompt), isPrompt ? queued : { ...queued, isMeta: true });
  }
  if (record.type !== "user" || resultsOf(record).length > 0) return undefined;
  return isSummary(record) || planOf(record) ? undefined : speechIn(wordsOf(contentOf(record)), record);
}

/** What a record submits as the user's words, or nothing. */
export function promptOf(record: Json): string {
  const speech = speechOf(record);
  return speech?.from === "user" ? speech.text : "";
}
