import type { SessionEvent } from "@baton-handoff/core";
import {
  asNumber,
  asObject,
  asObjects,
  asText,
  type Json,
  parseObject,
  responseText,
  shellReport,
  type ToolCall,
  type ToolResult,
  type ToolTable,
  toolsNamed,
} from "@baton-handoff/core/kit";

const refused =
  /User did not allow tool call|permission was declined|is denied by permission|^Tool "[^"]+" not found/;

/** A tool that is not loaded at first, as an MCP tool, is called through `tool_call`. */
export function callOf({ name, args }: Json): { name: string; input: Json } {
  const outer = asObject(args);
  const inner = typeof outer.arguments === "string" ? parseObject(outer.arguments) : outer.arguments;
  const [own, input] = name === "tool_call" && outer.name ? [outer.name, asObject(inner)] : [name, outer];
  return { name: asText(own).replace(/^mcp__(.+?)__/, "$1."), input };
}

function shellResult(text: string, display: Json, failed: boolean): ToolResult {
  const job = /^Background shell started\.\s+id: (\S+)/.exec(text)?.[1];
  if (job) return { text: "", job };
  if (/^Background command started/.test(text)) return { text: "", outcome: "running" };
  const exitCode = asNumber(display.exitCode);
  if (exitCode !== undefined) return { text: asText(display.output), exitCode };
  const report = shellReport(text);
  return (failed || text.startsWith("Command timed out")) && report.exitCode === undefined
    ? { ...report, outcome: "failed" }
    : report;
}

/** A subagent's results have no `status` or `resultDisplay`, so the text has to be enough. */
export function resultOf(response: Json, { status, resultDisplay }: Json): ToolResult {
  const text = responseText(response).replace(/\s*<system-reminder>[\s\S]*<\/system-reminder>\s*$/, "");
  const failed = status === "error" || asObject(response.response).error !== undefined;
  const details = asObject(resultDisplay);
  if (failed && refused.test(text.slice(0, 300)) && !text.startsWith("Command: "))
    return { text, outcome: "declined" };
  if (status === "cancelled" || text.startsWith("[Operation Cancelled]"))
    return { text: "", outcome: "unknown" };
  if (response.name === "run_shell_command") return shellResult(text, details, failed);
  const created = /^(?:Successfully created|Created new file)/.test(text);
  return { text, outcome: failed ? "failed" : "passed", created, details };
}

function answers({ input, text, details }: ToolCall): SessionEvent[] {
  // Older releases give the answers only as text, each after its question's header.
  const fromText = asObjects(input.questions).map(({ question, header }) => ({
    question,
    answer: text.split(`**${asText(header)}**: `)[1]?.split("\n**")[0],
  }));
  return asObjects(details?.answers ?? fromText).flatMap(({ question, answer }) =>
    asText(answer) ? { type: "user", text: asText(answer), via: "answer", about: asText(question) } : [],
  );
}

function* plan({ input, text, outcome }: ToolCall): Generator<SessionEvent> {
  const approved = outcome === "passed" && /^User (?:has )?approved/.test(text);
  if (asText(input.plan)) yield { type: "plan", text: asText(input.plan), approved };
  if (approved) yield { type: "user", text: "Approved the plan.", via: "plan-approval" };
}

const path = ["file_path", "absolute_path", "path"];

export const tools: ToolTable = {
  run_shell_command: { is: "shell", command: "command", cwd: "directory" },
  read_file: { is: "read", path },
  write_file: { is: "write", path, content: "content" },
  notebook_edit: { is: "edit", path: "notebook_path" },
  todo_write: { is: "tasks", list: "todos", title: "content" },
  ask_user_question: answers,
  exit_plan_mode: plan,
  skill: ({ input, outcome }) => (outcome === "passed" ? [{ type: "skill", name: asText(input.skill) }] : []),
  ...toolsNamed("edit replace", { is: "edit", path, removed: "old_string", added: "new_string" }),
  ...toolsNamed("glob grep_search search_file_content list_directory read_many_files lsp", { is: "search" }),
  ...toolsNamed("web_fetch web_search read_mcp_resource", { is: "fetch" }),
  ...toolsNamed("agent task workflow", { is: "subagent" }),
  ...toolsNamed("enter_plan_mode tool_search list_agents cron_list task_list get_goal zoom_image", {
    is: "event",
  }),
};
