import { win32 } from "node:path";
import type { SessionEvent } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  type Json,
  parseObject,
  partsOf,
  responseText,
  shellReport,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolTable,
  taskStatus,
  toolsNamed,
} from "@baton-handoff/core/kit";

const shellTool = "run_shell_command";
const refused =
  /User denied execution|User did not allow|denied by policy|^Tool execution (?:for .*)?(?:blocked|denied|requires user confirmation)|^Tool "[^"]+" not found/;
export const cancelled = /^\[Operation Cancelled\]|^Command was cancelled by user/;

/** An MCP tool is `mcp_SERVER_TOOL`, or `SERVER__TOOL` in older releases. */
export function toolName(name: unknown): string {
  return asText(name).replace(/^mcp_([^_]+)_|^(\w[\w-]*?)__/, "$1$2.");
}

function shellResult(text: string, failed: boolean): ToolResult {
  const pid = /^Command (?:moved to|is running in) background\W+PID: (\d+)/.exec(text)?.[1];
  if (pid) return { text: "", job: pid };
  if (text.startsWith("Command was automatically cancelled")) return { text, outcome: "failed" };
  const report = shellReport(text);
  return failed ? { ...report, outcome: "failed", exitCode: report.exitCode || undefined } : report;
}

/** The result of an entry of `toolCalls`. A command that failed has the status `success`. */
export function resultOf({ id, name, status, result, resultDisplay }: Json): ToolResult {
  // A result may hold the responses to the other calls of its message too.
  const responses = asObjects(partsOf(result).map((part) => part.functionResponse));
  const response = responses.find((one) => one.id === id) ?? responses[0];
  const text = (response ? responseText(response) : asText(resultDisplay))
    .replace(/\s*<hook_context>[\s\S]*<\/hook_context>\s*$/, "")
    .replace(/^<untrusted_context>\n?|\n?<\/untrusted_context>\s*$/g, "");
  const failed = status === "error" || asObject(response?.response).error !== undefined;
  if ((failed || status === "cancelled") && refused.test(text)) return { text, outcome: "declined" };
  if (status === "cancelled" || cancelled.test(text)) return { text: "", outcome: "unknown" };
  if (name === shellTool) return shellResult(text, failed);
  const display = asObject(resultDisplay);
  const created = display.isNewFile === true || /^(?:Successfully created|Created new file)/.test(text);
  return { text, outcome: failed ? "failed" : "passed", created, details: display };
}

function* answers({ input, text }: ToolCall): Generator<SessionEvent> {
  const questions = asObjects(input.questions);
  for (const [index, answer] of Object.entries(asObject(parseObject(text)?.answers))) {
    const about = asText(questions[Number(index)]?.question);
    if (asText(answer)) yield { type: "user", text: asText(answer), via: "answer", about };
  }
}

/** The tracker's tools show the whole list after each change. */
function trackedTasks({ details }: ToolCall): SessionEvent[] {
  const tasks = asObjects(details?.todos)
    .filter(({ status }) => status !== "cancelled")
    .map(({ description, status }) => ({ title: asText(description).trim(), status: taskStatus(status) }));
  return details?.todos ? [{ type: "tasks", tasks }] : [];
}

/** A plan is a file that the agent writes in the CLI's own folder, and then names to `exit_plan_mode`. */
export class Plans {
  private readonly files = new Map<string, { path: string; text: string }>();

  /** Whether the call wrote a plan, which is no change to the project. */
  took(name: string, input: Json): boolean {
    const path = asText(input.file_path);
    if (
      !/[\\/]\.gemini[\\/]tmp[\\/].*[\\/]plans[\\/]/.test(path) ||
      !["write_file", "replace"].includes(name)
    )
      return false;
    const before = this.files.get(win32.basename(path))?.text ?? "";
    const text =
      asText(input.content) || before.replace(asText(input.old_string), () => asText(input.new_string));
    this.files.set(win32.basename(path), { path, text });
    return true;
  }

  *verdict(input: Json, { text, outcome }: ToolResult): Generator<SessionEvent> {
    const plan = this.files.get(win32.basename(asText(input.plan_filename ?? input.plan_path)));
    const approved = outcome === "passed" && text.startsWith("Plan approved");
    if (plan?.text) yield { type: "plan", ...plan, approved };
    if (approved) yield { type: "user", text: "Approved the plan.", via: "plan-approval" };
    const feedback = /^Plan rejected\. User feedback: ([\s\S]*?)\s*The plan is stored at/.exec(text)?.[1];
    if (feedback) yield { type: "user", text: feedback, via: "rejection", about: "the plan" };
  }
}

const readMany: Tool = ({ input, outcome }) =>
  asTexts(input.include ?? input.paths)
    .filter((path) => outcome === "passed" && !/[*?{]|\/$/.test(path))
    .map((path) => ({ type: "file", action: "read", path }));

/** The name under which a write to a plan is reported. */
export const writePlan = "write_plan";

export const tools: ToolTable = {
  [shellTool]: { is: "shell", command: "command" },
  read_file: { is: "read", path: ["file_path", "absolute_path", "path"] },
  read_many_files: readMany,
  write_file: { is: "write", path: "file_path", content: "content" },
  replace: { is: "edit", path: "file_path", removed: "old_string", added: "new_string" },
  write_todos: { is: "tasks", list: "todos", title: "description" },
  ask_user: answers,
  activate_skill: ({ input, outcome }) =>
    outcome === "passed" ? [{ type: "skill", name: asText(input.name) }] : [],
  ...toolsNamed(
    "tracker_create_task tracker_update_task tracker_add_dependency tracker_list_tasks",
    trackedTasks,
  ),
  ...toolsNamed("glob grep_search search_file_content list_directory get_internal_docs", { is: "search" }),
  ...toolsNamed("google_web_search web_fetch read_mcp_resource list_mcp_resources", { is: "fetch" }),
  ...toolsNamed("invoke_agent delegate_to_agent codebase_investigator generalist cli_help", {
    is: "subagent",
  }),
  ...toolsNamed(`${writePlan} enter_plan_mode exit_plan_mode update_topic complete_task`, { is: "event" }),
  ...toolsNamed("tracker_get_task tracker_visualize list_background_processes read_background_output", {
    is: "event",
  }),
};
