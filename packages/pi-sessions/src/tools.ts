import type { SessionEvent } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  type ToolCall,
  type ToolResult,
  type ToolTable,
} from "@baton-handoff/core/kit";
import { commandResult, extensionResult, extensionTools } from "./extensions.js";

/** Before 0.63 a call held one edit, at the top of its input. */
function editEvents({ input, outcome }: ToolCall): SessionEvent[] {
  const path = asText(input.path ?? input.file_path);
  if (outcome !== "passed" || !path) return [];
  const edits = asObjects(input.edits);
  return (edits.length > 0 ? edits : [input]).map(({ oldText, newText }) => ({
    type: "file",
    action: "edited",
    path,
    change: asText(oldText) ? { removed: asText(oldText), added: asText(newText) } : undefined,
  }));
}

export const tools: ToolTable = {
  bash: { is: "shell", command: "command" },
  powershell: { is: "shell", command: "command" },
  read: { is: "read", path: ["path", "file_path"] },
  write: { is: "write", path: ["path", "file_path"], content: "content" },
  edit: editEvents,
  grep: { is: "search" },
  find: { is: "search" },
  ls: { is: "search" },
  ...extensionTools,
};

export function toolName(name: unknown): string {
  return asText(name).replace(/^mcp__(.+?)__/, "$1.");
}

export function toolResult({ toolName, content, isError, details }: Json): ToolResult {
  const text = contentText(content);
  if (toolName === "bash" || toolName === "powershell") return commandResult(text, isError === true);
  const result: ToolResult = { text, details: asObject(details) };
  return isError
    ? { ...result, outcome: "failed" }
    : { ...result, ...extensionResult(asText(toolName), result) };
}
