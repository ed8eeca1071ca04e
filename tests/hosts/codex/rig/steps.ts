import { randomUUID } from "node:crypto";

/** The scripted model's answer to one request. */
export interface Step {
  items?: Record<string, unknown>[];
  /** The input tokens to report. They drive Codex's automatic compaction. */
  tokens?: number;
  headers?: Record<string, string>;
  /** An HTTP error in place of a response. */
  failure?: { status: number; error: Record<string, unknown> };
}

export function say(text: string): Step {
  const content = [{ type: "output_text", text }];
  return {
    items: [
      { type: "message", id: `msg_${randomUUID()}`, role: "assistant", phase: "final_answer", content },
    ],
  };
}

/** Runs JavaScript in code mode, the way that Codex's default model calls every tool. */
export function code(input: string): Step {
  return { items: [{ type: "custom_tool_call", call_id: `call_${randomUUID()}`, name: "exec", input }] };
}

/** Calls a tool from code mode and prints its result. An MCP tool is named `mcp__SERVER__TOOL`. */
export function tool(name: string, input: unknown): Step {
  return code(`// @exec: {"yield_time_ms": 120000}\ntext(await tools.${name}(${JSON.stringify(input)}))`);
}

export function shell(cmd: string, options: Record<string, unknown> = {}): Step {
  return tool("exec_command", { cmd, yield_time_ms: 30_000, ...options });
}

export function addFile(path: string, content: string): Step {
  const lines = content.trimEnd().replace(/^/gm, "+");
  return tool("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch`);
}

/** Calls a tool that Codex offers outside code mode, such as `spawn_agent` in `collaboration`. */
export function call(name: string, args: unknown, namespace?: string): Step {
  const call_id = `call_${randomUUID()}`;
  return { items: [{ type: "function_call", call_id, name, namespace, arguments: JSON.stringify(args) }] };
}

export function quotaHeaders(
  usedPercent: number,
  resetsAt = new Date(Date.now() + 3_600_000),
): Record<string, string> {
  return {
    "x-codex-primary-used-percent": String(usedPercent),
    "x-codex-primary-window-minutes": "300",
    "x-codex-primary-reset-at": String(Math.ceil(resetsAt.getTime() / 1000)),
  };
}

export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): Step {
  const error = { type: "usage_limit_reached", message: "The usage limit has been reached" };
  return { headers: quotaHeaders(100, resetsAt), failure: { status: 429, error } };
}
