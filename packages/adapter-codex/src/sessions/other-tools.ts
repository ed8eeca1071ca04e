import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  isObject,
  type Json,
  parseObject,
  type ToolResult,
  type ToolTable,
  toolsNamed,
  valueAt,
} from "@baton-handoff/core/kit";

// Calls that are neither commands nor patches: MCP, the web, subagents.

/** Codex may record a command or a patch twice, so `Tools` emits their events itself. */
export const toolTable: ToolTable = {
  ...toolsNamed("shell shell_command exec_command local_shell container.exec write_stdin apply_patch", {
    is: "event",
  }),
  ...toolsNamed("request_user_input request_user_input_async wait", { is: "event" }),
  update_plan: { is: "tasks", list: "plan", title: "step" },
  view_image: { is: "read", path: "path" },
  read_file: { is: "read", path: "file_path" },
  ...toolsNamed("grep_files list_dir", { is: "search" }),
  ...toolsNamed("web_search read_mcp_resource", { is: "fetch" }),
  ...toolsNamed("spawn_agent wait_agent send_input send_message followup_task resume_agent", {
    is: "subagent",
  }),
  // These change nothing but the session itself.
  ...toolsNamed("close_agent list_agents list_mcp_resources get_goal create_goal update_goal", {
    is: "event",
  }),
  // A script whose work is told by the calls that it made.
  exec: ({ details }) => (details?.explained ? [] : undefined),
};

/** `server.tool` for an MCP tool, and the bare name for one of Codex's own. */
export function toolName({ name, namespace }: Json): string {
  if (namespace === undefined && !asText(name).includes("__")) return asText(name);
  const server = /^mcp__(.+?)_*$/.exec(asText(namespace))?.[1];
  if (server) return `${server}.${asText(name)}`;
  return asText(name)
    .replace(/^mcp__(.+?)__/, "$1.")
    .replace(/^(?:goals|collaboration|multi_agent\w*?)__/, "");
}

export interface WholeCall {
  name: string;
  input: Json;
  result: ToolResult;
}

/** The call in an `McpToolCall` or a `DynamicToolCall` item, or in the older `mcp_tool_call_end`. */
export function mcpCall(body: Json): WholeCall {
  const { server, namespace, tool, arguments: input } = asObject(body.invocation ?? body);
  const result = asObject(valueAt(body.result, "Ok") ?? body.result);
  const error = asText(result.Err) || asText(body.error) || asText(valueAt(body.error, "message"));
  const failed =
    error !== "" || result.isError === true || body.status === "failed" || body.success === false;
  // A connector's text says only that the action completed. What it found or made is in the structured part.
  const structured = isObject(result.structuredContent) ? JSON.stringify(result.structuredContent) : "";
  const text = contentText(result.content ?? body.content_items);
  return {
    name: [asText(server ?? namespace), asText(tool)].filter(Boolean).join("."),
    input: asObject(input),
    result: {
      text: error || (text.length < 100 && structured.length > text.length ? structured : text),
      outcome: failed ? "failed" : "passed",
    },
  };
}

/** A search of the web. Codex records what it found only in its newest layout. */
export function webCall(body: Json): WholeCall {
  const found = asObjects(body.results).map(({ title, url, snippet }) =>
    asTexts([title, url, snippet]).join("\n"),
  );
  const { type: _, ...input } = asObject(body.action ?? { query: body.query });
  return { name: "web_search", input, result: { text: found.join("\n\n") } };
}

/** What subagents reported, from the statuses that `wait_agent` or a notification gives. */
export function reportsIn(status: unknown): string {
  const statuses = [status, ...Object.values(asObject(status))].map(asObject);
  return statuses.flatMap(({ completed, errored }) => asTexts(completed ?? errored)).join("\n\n");
}

/** The result of any other call, from the text that the model was given. */
export function plainResult(name: string, text: string): ToolResult {
  if (/^(?:aborted\b|Wall time: [^\n]*\naborted by user)/.test(text)) return { text, outcome: "unknown" };
  if (/^user (?:cancelled|rejected|declined)/.test(text)) return { text, outcome: "declined" };
  if (/^(?:failed to|unsupported|update_plan is|tool call error|unable to)/.test(text))
    return { text, outcome: "failed" };
  if (name === "spawn_agent") return { text: "", outcome: "running" };
  const reports = name === "wait_agent" || name === "wait" ? reportsIn(parseObject(text)?.status) : "";
  return { text: reports || text.replace(/^Wall time: [^\n]*\nOutput:\n?/, "") };
}
