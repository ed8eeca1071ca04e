// Messages in the shape of Google's GenAI API, as Gemini CLI and the hosts that descend from it record them.

import { asObject, asObjects, asText, contentText, isObject, type Json } from "../json.js";
import { imagePlaceholder, type Recorder } from "../recorder.js";
import type { ToolResult } from "../tools.js";

/** A message's content as a list of parts. It may have been a string, one part or a list of either. */
export function partsOf(content: unknown): Json[] {
  return asObjects([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));
}

/** The text of the parts, without the model's reasoning. */
export function spokenText(parts: readonly Json[]): string {
  return parts.map((part) => (part.thought ? "" : asText(part.text))).join("");
}

/** What a `functionResponse` told the model. */
export function responseText(functionResponse: unknown): string {
  const { response } = asObject(functionResponse);
  const { output, error, content } = asObject(response);
  const value = output ?? error ?? content ?? response;
  return contentText(value) || (isObject(value) ? JSON.stringify(value) : "");
}

const references = "--- Content from referenced files ---";
const referenceName = /(?:^|\n)Content from @?([^\n]+):\n/g;

/** Records a prompt. The files that it names with `@` follow it as further parts, and are not the user's words. */
export function takePrompt(
  parts: readonly Json[],
  to: Recorder,
  options: { typed?: string; midTurn?: boolean },
): void {
  const texts = parts.map((part) => asText(part.text));
  const [sent = "", ...rest] = texts.join("\n").split(references);
  const attached = rest.join(references);
  const attachments = [...attached.matchAll(referenceName)].map(([, path = ""]) => path);
  const hasImage = !attached && parts.some((part) => part.inlineData ?? part.fileData);
  const words = [(options.typed ?? sent).trim(), hasImage ? imagePlaceholder : ""].join(" ").trim();
  to.prompt(words, { attachments, midTurn: options.midTurn });
  to.context(attached);
}

/** The summary in the message that opens a compacted history. The model's notes may precede it. */
export function snapshotIn(text: string): string | undefined {
  if (!/^\s*(?:```\w*\s*)?<(?:state_snapshot|scratchpad|analysis)>/.test(text)) return undefined;
  const start = text.lastIndexOf("<state_snapshot>");
  const end = text.indexOf("</state_snapshot>", start);
  if (start < 0) return undefined;
  return end < 0 ? text.slice(start) : text.slice(start, end + "</state_snapshot>".length);
}

const trailerLine = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;

/** Reads the shell tool's report: a command's output, between labelled lines that older releases always write. */
export function shellReport(report: string): ToolResult {
  const lines = report.trimEnd().split("\n");
  const fields = new Map<string, string>();
  for (
    let found = trailerLine.exec(lines.at(-1) ?? "");
    found;
    found = trailerLine.exec(lines.at(-1) ?? "")
  ) {
    const [, label = "", value = ""] = found;
    if (fields.has(label)) break;
    fields.set(label, value === "(none)" ? "" : value);
    lines.pop();
  }
  const body = lines.join("\n");
  const opening = /^(?:Output|Stdout): ?/m.exec(body);
  const text = (opening ? body.slice(opening.index + opening[0].length) : body)
    .replace(/\nError: \(none\)$/, "")
    .replace(/\nStderr: (?:\(empty\)$)?/, "\n")
    .replace(/^\(empty\)$/m, "")
    .trim();
  const code = fields.get("Exit Code");
  if (code && /^-?\d+$/.test(code)) return { text, exitCode: Number(code) };
  if (fields.get("Signal")) return { text, outcome: "failed" };
  // Newer releases leave out an exit code of 0, so only a report that is whole shows a success.
  const isWhole = fields.size > 0 || (opening?.index === 0 && !/\[Tool output truncated[^\n]*\]$/.test(body));
  return isWhole && code === undefined ? { text, exitCode: 0 } : { text, outcome: "unknown" };
}
