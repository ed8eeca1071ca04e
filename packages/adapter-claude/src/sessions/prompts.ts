import {
  asObject,
  asObjects,
  asText,
  imagePlaceholder,
  type Json,
  tagText,
} from "@baton-handoff/core/internal/kit";

/** Commands that manage Claude Code and ask nothing of the agent, whatever their arguments. */
const housekeeping = new Set(
  `add-dir agents branch btw bug cd clear color compact config context copy cost doctor effort exit export
  fast feedback fork help hooks ide login logout mcp memory model new output-style permissions plugin plugins
  quit release-notes reload-plugins remote-control rename reset resume rewind sandbox skills stats status
  tasks terminal-setup theme todos upgrade usage vim`.split(/\s+/),
);

/** What Claude Code writes in the user's role. */
const hostText = new RegExp(
  "^(?:<(?:local-command-|bash-(?:input|stdout|stderr|notification)|task-notification|agent-notification" +
    "|teammate-message|user-prompt-submit-hook|session-start-hook|post-tool-use-hook|tick>)" +
    "|\\[Request interrupted by user|Caveat: The messages below were generated|Stop hook feedback:" +
    "|Unknown (?:skill|slash command): )",
);
const addedContext = /<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>[\s\S]*?(?:<\/\1>|$)/g;
const summaryOpening = "This session is being continued from a previous conversation";

export function contentOf(record: Json): unknown {
  return asObject(record.message).content;
}

/** The text and images of a message, without what the host or an IDE added to it. */
export function wordsOf(content: unknown): string {
  const blocks = typeof content === "string" ? [{ text: content }] : asObjects(content);
  const words = blocks.map((block: Json) => {
    if (block.type === "image") return imagePlaceholder;
    const text = asText(block.text).trim();
    // A tag in mid-sentence is the user writing about it.
    return text.startsWith("<") || text.endsWith(">") ? text.replace(addedContext, "").trim() : text;
  });
  return words.filter(Boolean).join("\n");
}

export function isSummary(record: Json): boolean {
  if (record.isCompactSummary === true) return true;
  return (
    record.type === "user" && !record.promptSource && wordsOf(contentOf(record)).startsWith(summaryOpening)
  );
}

/** A compaction summary without the host's instructions around it. */
export function summaryOf(record: Json): string {
  const text = wordsOf(contentOf(record)).replace(addedContext, "");
  const body = text.startsWith(summaryOpening) ? text.slice(text.indexOf("\n") + 1) : text;
  const start = body.search(/^(?:Summary:|<summary>)/m);
  const summary = body.slice(Math.max(0, start)).replace(/^(?:Summary:|<summary>)/, "");
  const closing =
    /^(?:<\/summary>|If you need specific details from before|Please continue the conversation)/m;
  return (summary.split(closing, 1)[0] ?? "").trim();
}

/** The name of the slash command that a message runs, without its slash. */
export function commandIn(text: string): string {
  return text.startsWith("<command-") ? tagText(text, "command-name").replace(/^\//, "") : "";
}

function typedText(text: string): string {
  if (hostText.test(text)) return "";
  if (!text.startsWith("<command-")) return housekeeping.has(/^\/(\S+)/.exec(text)?.[1] ?? "") ? "" : text;
  const name = commandIn(text);
  const args = tagText(text, "command-args");
  // Only the commands that Claude Code runs by itself are recorded with this indentation.
  const local = !args && /<\/command-name>\n {4}/.test(text);
  return !name || local || housekeeping.has(name) ? "" : `/${name} ${args}`.trim();
}

function fromPerson(source: Json): boolean {
  const origin = asText(asObject(source.origin).kind);
  return !source.isMeta && source.promptSource !== "system" && (origin === "" || origin === "human");
}

/** What a record submits as the user's words, or nothing. */
export function promptOf(record: Json): string {
  if (record.type === "attachment") {
    // A prompt typed in mid-turn has no `user` record.
    const queued = asObject(record.attachment);
    const typed = queued.type === "queued_command" && (queued.commandMode ?? "prompt") === "prompt";
    return typed && fromPerson(queued) ? typedText(wordsOf(queued.prompt)) : "";
  }
  if (record.type !== "user" || !fromPerson(record) || resultsOf(record).length > 0) return "";
  return isSummary(record) || planOf(record) ? "" : typedText(wordsOf(contentOf(record)));
}

/** The user's words in a record of the prompt queue, which also holds notices in JSON. */
export function queuedPrompt(record: Json): string {
  const words = wordsOf(record.content);
  return words.startsWith('{"task_id"') ? "" : typedText(words);
}

/** The plan that opens a session when it was accepted with a clear. */
export function planOf(record: Json): string {
  return asText(record.planContent);
}

export function resultsOf(record: Json): Json[] {
  return asObjects(contentOf(record)).filter((block) => block.type === "tool_result");
}
