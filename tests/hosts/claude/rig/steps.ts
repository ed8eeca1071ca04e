/** The scripted model's answer to one request. */
export interface Step {
  text?: string;
  call?: { name: string; input: unknown };
  /** The size of the context to report. It drives warnings and automatic compaction. */
  tokens?: number;
  headers?: Record<string, string>;
  /** An HTTP error in place of an answer. */
  failure?: { status: number; error: { type: string; message: string } };
}

export function say(text: string): Step {
  return { text };
}

export function tool(name: string, input: unknown): Step {
  return { call: { name, input } };
}

export function bash(command: string, options: Record<string, unknown> = {}): Step {
  return tool("Bash", { command, description: "Run a command", ...options });
}

/** Claude Code edits only a file that the model has read. */
export function edit(file_path: string, old_string: string, new_string: string): Step[] {
  return [tool("Read", { file_path }), tool("Edit", { file_path, old_string, new_string })];
}

/** Claude Code records `resetsAt` only when it is set up with `subscription`. */
export function usageLimit({ resetsAt }: { resetsAt?: Date } = {}): Step {
  const error = { type: "rate_limit_error", message: "You've hit your usage limit" };
  const headers = resetsAt && {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-reset": String(Math.ceil(resetsAt.getTime() / 1000)),
  };
  return { headers, failure: { status: 429, error } };
}
