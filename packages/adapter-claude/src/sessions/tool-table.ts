import type { SessionEvent } from "@baton-handoff/core";
import { asObjects, asText, type ToolCall, type ToolTable, toolsNamed } from "@baton-handoff/core/kit";
import { planEvents, questionEvents } from "./decisions.js";
import type { TaskList } from "./tasks.js";

function multiEditEvents({ input, outcome }: ToolCall): SessionEvent[] {
  const path = asText(input.file_path);
  if (!path || (outcome !== "passed" && outcome !== "declined")) return [];
  if (outcome === "declined") return [{ type: "file", action: "declined", path }];
  const joined = (key: string): string =>
    asObjects(input.edits)
      .map((edit) => asText(edit[key]))
      .join("\n");
  return [
    {
      type: "file",
      action: "edited",
      path,
      change: { removed: joined("old_string"), added: joined("new_string") },
    },
  ];
}

function skillEvents({ input, outcome }: ToolCall): SessionEvent[] {
  const name = asText(input.skill ?? input.command);
  return name && outcome === "passed" ? [{ type: "skill", name }] : [];
}

export function toolTable(tasks: TaskList): ToolTable {
  return {
    ...toolsNamed("Bash PowerShell", { is: "shell", command: "command" }),
    Read: { is: "read", path: "file_path" },
    Write: { is: "write", path: "file_path", content: "content" },
    Edit: { is: "edit", path: "file_path", removed: "old_string", added: "new_string" },
    NotebookEdit: { is: "edit", path: "notebook_path" },
    MultiEdit: multiEditEvents,
    TodoWrite: { is: "tasks", list: "todos", title: "content" },
    ...toolsNamed("TaskCreate TaskUpdate TaskList", (call) => tasks.after(call)),
    ...toolsNamed("ExitPlanMode exit_plan_mode", planEvents),
    AskUserQuestion: questionEvents,
    Skill: skillEvents,
    ...toolsNamed("Grep Glob LS LSP NotebookRead", { is: "search" }),
    ...toolsNamed("WebFetch WebSearch web_fetch web_search ReadMcpResourceTool", { is: "fetch" }),
    ...toolsNamed("Agent Task Workflow advisor", { is: "subagent" }),
    ...toolsNamed("BashOutput TaskOutput KillShell KillBash TaskStop", { is: "event" }),
    // These change nothing but the session itself.
    ...toolsNamed("EnterPlanMode ToolSearch TaskGet TodoRead ListMcpResourcesTool", { is: "event" }),
  };
}
