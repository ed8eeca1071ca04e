import {
  asObject,
  asText,
  type Json,
  parseObject,
  type ToolTable,
  toolsNamed,
} from "@baton-handoff/core/kit";

export interface Call {
  name: string;
  input: Json;
}

const path = ["path", "file_path", "target_file", "target_notebook"];

/** The question is not among these: its answer is never recorded, so the call is all there is to report. */
export const tools: ToolTable = {
  Shell: { is: "shell", command: "command", cwd: "working_directory" },
  Write: { is: "write", path, content: "contents" },
  StrReplace: { is: "edit", path, removed: "old_string", added: "new_string" },
  Delete: { is: "delete", path },
  ApplyPatch: { is: "patch", patch: ["patch", "input"] },
  ...toolsNamed("Read ReadFile", { is: "read", path }),
  ...toolsNamed("EditNotebook MultiEdit edit_file edit_notebook", { is: "edit", path }),
  ...toolsNamed("TodoWrite CreatePlan SwitchMode UpdateCurrentStep Await AwaitShell", { is: "event" }),
  ...toolsNamed("Task Subagent", { is: "subagent" }),
  ...toolsNamed("Glob Grep rg LS SemanticSearch ReadLints GetDynamicTools GetMcpTools", { is: "search" }),
  ...toolsNamed("grep list_dir glob_file_search codebase_search read_lints", { is: "search" }),
  ...toolsNamed("WebSearch WebFetch web_search", { is: "fetch" }),
};

/** Today's names for the tools of older transcripts. */
const renamed = new Map([
  ["run_terminal_cmd", "Shell"],
  ["read_file", "Read"],
  ["write", "Write"],
  ["search_replace", "StrReplace"],
  ["delete_file", "Delete"],
  ["apply_patch", "ApplyPatch"],
  ["todo_write", "TodoWrite"],
  ["create_plan", "CreatePlan"],
]);

/** A patch is the whole input, as text. */
function inputOf(input: unknown): Json {
  return typeof input === "string" ? (parseObject(input) ?? { patch: input }) : asObject(input);
}

/** The call that a `tool_use` block makes. MCP tools are wrapped in another, as newer files wrap Cursor's own. */
export function callIn(block: Json): Call {
  const [outer, input] = [asText(block.name), inputOf(block.input)];
  if (outer !== "CallDynamicTool" && outer !== "CallMcpTool")
    return { name: renamed.get(outer) ?? outer, input };
  const server = asText(input.namespace ?? input.server);
  const name = server === "cursor" ? asText(input.toolName) : `${server}.${asText(input.toolName)}`;
  return { name, input: inputOf(input.arguments) };
}

/** The file or directory that a call names. */
export function pathIn({ input }: Call): string {
  return (
    [...path, "working_directory", "target_directory"].map((key) => asText(input[key])).find(Boolean) ?? ""
  );
}
