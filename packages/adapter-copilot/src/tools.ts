import type { SessionEvent } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asText,
  type Json,
  parseObject,
  type ToolCall,
  type ToolResult,
  type ToolTable,
  textAt,
  toolsNamed,
  valueAt,
} from "@baton-handoff/core/kit";
import { checklistIn } from "./todos.js";

const shellTools = "bash powershell local_shell";
/** These read from, write to or end a shell that is still running. */
const jobTool = /^(?:read|write|stop)_(?:bash|powershell)$/;
const editorCommands: Readonly<Record<string, string>> = { view: "view", create: "create" };

export type Call = Pick<ToolCall, "name" | "input">;

export function callOf({ toolName, arguments: given, mcpServerName, mcpToolName }: Json): Call {
  // GPT models give `apply_patch` the patch itself.
  const input = typeof given === "string" ? (parseObject(given) ?? { input: given }) : asObject(given);
  const name = asText(toolName);
  // Older releases have one tool for viewing, creating and editing.
  if (name === "str_replace_editor")
    return { name: asText(editorCommands[asText(input.command)]) || "edit", input };
  const isMcp = mcpServerName && mcpToolName && !Object.hasOwn(tools, name);
  return { name: isMcp ? `${asText(mcpServerName)}.${asText(mcpToolName)}` : name, input };
}

/** The shell that a call of a job tool is about. */
export function jobOf({ name, input }: Call): string | undefined {
  return jobTool.test(name) ? asText(input.shellId ?? input.sessionId) : undefined;
}

/** A shell's output ends in a line in angle brackets, with its exit code or the id under which it runs on. */
function shellResult(content: string, recordedCode: number | undefined): ToolResult {
  const start = content.lastIndexOf("\n<") + 1;
  const trailer = content.slice(start).trimEnd();
  const isTrailer = /^<(?:exited|shellId|sessionId|command|waiting for command|detached)\b.*>$/s.test(
    trailer,
  );
  const text = (isTrailer ? content.slice(0, start) : content).trimEnd();
  const code = isTrailer ? /exit code (-?\d+)>$/.exec(trailer)?.[1] : undefined;
  const exitCode = recordedCode ?? (code ? Number(code) : undefined);
  if (exitCode !== undefined) return { text, exitCode };
  const job =
    isTrailer && !/ stopped>$/.test(trailer)
      ? /(?:shellId|sessionId|ID): ?([\w-]+)/.exec(trailer)?.[1]
      : undefined;
  return job ? { text, job } : { text, outcome: "unknown" };
}

/** A command that failed has `success: true`. */
export function resultOf(call: Call, data: Json): ToolResult {
  const content = textAt(data, "result", "content") ?? asText(data.result);
  if (data.success === false) {
    const text = textAt(data, "error", "message") ?? (asText(data.error) || content);
    const code = textAt(data, "error", "code");
    return { text, outcome: code === "denied" || code === "rejected" ? "declined" : "failed" };
  }
  if (shellTools.split(" ").includes(call.name) || jobTool.test(call.name)) {
    return shellResult(content, asNumber(valueAt(data, "shellExecution", "exitCode")));
  }
  return { text: content, outcome: "passed", created: call.name === "create" };
}

function answer({ input, text }: ToolCall): SessionEvent[] {
  const words = /^User (?:responded|selected|answered):\s*([\s\S]+)/.exec(text)?.[1];
  // In autopilot, the CLI answers for the user.
  return words && !words.startsWith("The user is not available to respond")
    ? [{ type: "user", text: words, via: "answer", about: asText(input.message ?? input.question) }]
    : [];
}

/** The name under which a write to the session's own folder, as to its plan, is reported. */
export const writeNotes = "write_session_file";

export const tools: ToolTable = {
  view: { is: "read", path: "path" },
  create: { is: "write", path: "path", content: "file_text" },
  apply_patch: { is: "patch", patch: ["input", "patch"] },
  ask_user: answer,
  update_todo: ({ input, outcome }) =>
    outcome === "passed" ? [{ type: "tasks", tasks: checklistIn(asText(input.todos)) }] : [],
  ...toolsNamed(shellTools, { is: "shell", command: "command" }),
  ...toolsNamed("edit str_replace insert", {
    is: "edit",
    path: "path",
    removed: "old_str",
    added: "new_str",
  }),
  ...toolsNamed("grep rg glob lsp show_file search_code_subagent", { is: "search" }),
  ...toolsNamed("web_fetch web_search fetch_copilot_cli_documentation", { is: "fetch" }),
  ...toolsNamed("task read_agent", { is: "subagent" }),
  ...toolsNamed(
    "read_bash write_bash stop_bash list_bash read_powershell write_powershell stop_powershell list_powershell",
    { is: "event" },
  ),
  ...toolsNamed(`${writeNotes} sql skill report_intent exit_plan_mode task_complete list_agents`, {
    is: "event",
  }),
};
