import { asObject, asText, type Json, parseObject, type Tool, type ToolTable } from "@baton-handoff/core/kit";

const search: Tool = { is: "search" };
const read: Tool = { is: "read", path: "path" };

/** The question is not among these: its answer is never recorded, so the call is all there is to report. */
export const tools: ToolTable = {
  Shell: { is: "shell", command: "command", cwd: "working_directory" },
  Read: read,
  ReadFile: read,
  Write: { is: "write", path: "path", content: "contents" },
  StrReplace: { is: "edit", path: "path", removed: "old_string", added: "new_string" },
  EditNotebook: { is: "edit", path: "target_notebook" },
  Delete: { is: "delete", path: "path" },
  ApplyPatch: { is: "patch", patch: ["patch", "input"] },
  TodoWrite: { is: "event" },
  CreatePlan: { is: "event" },
  SwitchMode: { is: "event" },
  Task: { is: "subagent" },
  Subagent: { is: "subagent" },
  Glob: search,
  Grep: search,
  rg: search,
  LS: search,
  SemanticSearch: search,
  ReadLints: search,
  GetDynamicTools: search,
  GetMcpTools: search,
  WebSearch: { is: "fetch" },
  WebFetch: { is: "fetch" },
};

/** A patch is the whole input, as text. */
function inputOf(input: unknown): Json {
  return typeof input === "string" ? (parseObject(input) ?? { patch: input }) : asObject(input);
}

/** The call that a `tool_use` block makes. MCP tools are wrapped in another, as newer files wrap Cursor's own. */
export function callIn(block: Json): { name: string; input: Json } {
  const input = inputOf(block.input);
  if (block.name !== "CallDynamicTool" && block.name !== "CallMcpTool")
    return { name: asText(block.name), input };
  const server = asText(input.namespace ?? input.server);
  const name = server === "cursor" ? asText(input.toolName) : `${server}.${asText(input.toolName)}`;
  return { name, input: inputOf(input.arguments) };
}
