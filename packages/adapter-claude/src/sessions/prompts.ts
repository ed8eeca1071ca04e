import { asObject, asObjects, asText, imagePlaceholder, type Json, tagText } from "@baton-handoff/core/kit";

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

/** The plan that opens a session when it was accepted with a clear. */
export function planOf(record: Json): string {
  return asText(record.planContent);
}

export function resultsOf(record: Json): Json[] {
  return asObjects(contentOf(record)).filter((block) => block.type === "tool_result");
}
