// Scripts a session of either host. Imports only Node's own modules, so that benchmarks can use it too.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export type Host = "claude" | "codex";

export interface TranscriptOptions {
  /** The user's home: the file goes where the host would put it. */
  home: string;
  cwd: string;
  /** Sessions with different numbers have different ids, and a higher number starts later. */
  number?: number;
  branch?: string;
  /** Only Codex records it. */
  commit?: string;
  headless?: boolean;
  startedAt?: Date;
}

export interface ScriptedTask {
  title: string;
  status: "pending" | "in_progress" | "completed";
}

/** A transcript under way. Each step returns the builder, and `save()` returns the file's path. */
export abstract class TranscriptBuilder {
  readonly id: string;
  readonly path: string;
  /** The size so far. */
  bytes = 0;
  protected readonly options: TranscriptOptions;
  private time: number;
  private unsaved: string[] = [];

  constructor(options: TranscriptOptions, prefix: string, pathOf: (id: string) => string) {
    const number = options.number ?? 0;
    this.options = options;
    this.id = `${prefix}${number.toString(16).padStart(4, "0")}-0000-4000-8000-000000000000`;
    this.path = pathOf(this.id);
    this.time = options.startedAt?.getTime() ?? Date.UTC(2026, 11, 20, 10) + number * 60_000;
    mkdirSync(dirname(this.path), { recursive: true });
    writeFileSync(this.path, "");
  }

  /** Project instructions, which the host sends in the user's role. */
  abstract injected(text: string): this;
  abstract user(text: string): this;
  abstract say(text: string): this;
  abstract run(command: string, output?: string, exitCode?: number): this;
  abstract read(path: string, content: string): this;
  abstract edit(path: string): this;
  abstract tasks(tasks: ScriptedTask[]): this;
  /** A turn that the user took back. */
  abstract rewound(text: string): this;
  abstract compact(summary: string): this;
  abstract usageLimit(): this;

  /** Any line, with a timestamp unless it has one. */
  raw(record: object): this {
    this.time += 500;
    const line = `${JSON.stringify({ timestamp: new Date(this.time).toISOString(), ...record })}\n`;
    this.bytes += Buffer.byteLength(line);
    if (this.unsaved.push(line) >= 500) this.save();
    return this;
  }

  /** More steps may follow, and be saved in turn. */
  save(): string {
    appendFileSync(this.path, this.unsaved.join(""));
    this.unsaved = [];
    return this.path;
  }
}

export class ClaudeTranscript extends TranscriptBuilder {
  /** The record that the next one follows. Set it back to rewind. */
  parent: string | null = null;
  private count = 0;

  constructor(options: TranscriptOptions) {
    const folder = join(options.home, ".claude", "projects", options.cwd.replace(/[^a-zA-Z0-9]/g, "-"));
    super(options, "c1a0", (id) => join(folder, `${id}.jsonl`));
  }

  /** A record of the conversation, linked to the one before. */
  record(fields: object): this {
    const { cwd, branch = "main", headless } = this.options;
    const parentUuid = this.parent;
    this.parent = `${(++this.count).toString(16).padStart(8, "0")}${this.id.slice(8)}`;
    const session = { entrypoint: headless ? "sdk-cli" : "cli", cwd, sessionId: this.id, gitBranch: branch };
    return this.raw({ parentUuid, isSidechain: false, ...session, uuid: this.parent, ...fields });
  }

  message(role: "user" | "assistant", content: unknown, fields: object = {}): this {
    const usage = { input_tokens: 10, cache_read_input_tokens: 90_000, output_tokens: 50 };
    const reply = role === "assistant" ? { id: `msg_${this.count}`, model: "claude-scripted", usage } : {};
    return this.record({ type: role, message: { role, content, ...reply }, ...fields });
  }

  /** A tool call and its result. `details` is the result's `toolUseResult`. */
  tool(
    name: string,
    input: object,
    result: string,
    { failed = false, details }: { failed?: boolean; details?: object } = {},
  ): this {
    const id = `toolu_${this.count}`;
    this.message("assistant", [{ type: "tool_use", id, name, input }]);
    const block = { type: "tool_result", tool_use_id: id, content: result, is_error: failed };
    return this.message("user", [block], { toolUseResult: details });
  }

  injected(text: string): this {
    return this.message("user", `<system-reminder>${text}</system-reminder>`, { isMeta: true });
  }

  user(text: string): this {
    return this.message("user", text);
  }

  say(text: string): this {
    return this.message("assistant", [{ type: "text", text }]);
  }

  run(command: string, output = "", exitCode = 0): this {
    const failed = exitCode !== 0;
    return this.tool("Bash", { command }, failed ? `Exit code ${exitCode}\n${output}` : output, { failed });
  }

  read(path: string, content: string): this {
    return this.tool("Read", { file_path: join(this.options.cwd, path) }, content);
  }

  edit(path: string): this {
    const input = { file_path: join(this.options.cwd, path), old_string: "a", new_string: "b" };
    return this.tool("Edit", input, "The file has been updated.");
  }

  tasks(tasks: ScriptedTask[]): this {
    const todos = tasks.map(({ title, status }) => ({ content: title, status, activeForm: title }));
    return this.tool("TodoWrite", { todos }, "Todos updated");
  }

  rewound(text: string): this {
    const { parent } = this;
    this.user(text).say("Will do.");
    this.parent = parent;
    return this;
  }

  compact(summary: string): this {
    this.record({
      parentUuid: null,
      logicalParentUuid: this.parent,
      type: "system",
      subtype: "compact_boundary",
    });
    return this.message("user", summary, { isCompactSummary: true });
  }

  usageLimit(): this {
    const message = {
      role: "assistant",
      model: "<synthetic>",
      content: [{ type: "text", text: "You've hit your limit" }],
    };
    return this.record({ type: "assistant", message, isApiErrorMessage: true, error: "rate_limit" });
  }
}

/** Writes the `legacy` history mode with direct tools. */
export class CodexTranscript extends TranscriptBuilder {
  private count = 0;

  /** `meta` adds to or replaces fields of `session_meta`. */
  constructor(options: TranscriptOptions, meta: object = {}) {
    const folder = join(options.home, ".codex", "sessions", "2026", "12", "20");
    super(options, "c0de", (id) => join(folder, `rollout-2026-12-20T10-00-00-${id}.jsonl`));
    const { cwd, branch = "main", commit, headless } = options;
    const git = { branch, commit_hash: commit };
    this.raw({
      type: "session_meta",
      payload: { id: this.id, cwd, source: headless ? "exec" : "cli", git, ...meta },
    });
  }

  /** What the model saw. */
  item(payload: object): this {
    return this.raw({ type: "response_item", payload });
  }

  /** What the user saw. */
  event(payload: object): this {
    return this.raw({ type: "event_msg", payload });
  }

  message(role: "user" | "assistant" | "developer", text: string): this {
    return this.item({
      type: "message",
      role,
      content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
    });
  }

  /** A tool call and its output. Input that is a string makes it a free-form tool. */
  tool(name: string, input: object | string, output: unknown): this {
    const call_id = `call_${++this.count}`;
    const type = typeof input === "string" ? "custom_tool_call" : "function_call";
    this.item({
      type,
      name,
      call_id,
      ...(typeof input === "string" ? { input } : { arguments: JSON.stringify(input) }),
    });
    return this.item({ type: `${type}_output`, call_id, output });
  }

  injected(text: string): this {
    return this.message(
      "user",
      `# AGENTS.md instructions for ${this.options.cwd}\n\n<INSTRUCTIONS>${text}</INSTRUCTIONS>`,
    );
  }

  user(text: string): this {
    return this.message("user", text).event({ type: "user_message", message: text, images: [] });
  }

  say(text: string): this {
    return this.event({ type: "agent_message", message: text }).message("assistant", text);
  }

  run(command: string, output = "", exitCode = 0): this {
    const result = `Wall time: 0.1 seconds\nProcess exited with code ${exitCode}\nOutput:\n${output}`;
    return this.tool("exec_command", { cmd: command, workdir: this.options.cwd }, result);
  }

  read(path: string, content: string): this {
    return this.run(`sed -n 1,90p ${path}`, content);
  }

  edit(path: string): this {
    const output = `Success. Updated the following files:\nM ${path}\n`;
    const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+b\n*** End Patch`;
    return this.tool("apply_patch", patch, JSON.stringify({ output, metadata: { exit_code: 0 } }));
  }

  tasks(tasks: ScriptedTask[]): this {
    return this.tool(
      "update_plan",
      { plan: tasks.map(({ title, status }) => ({ step: title, status })) },
      "Plan updated",
    );
  }

  rewound(text: string): this {
    return this.user(text).say("Will do.").event({ type: "thread_rolled_back", num_turns: 1 });
  }

  compact(summary: string): this {
    return this.raw({ type: "compacted", payload: { message: summary } });
  }

  usageLimit(): this {
    const error = { message: "You've hit your usage limit.", codex_error_info: "usage_limit_exceeded" };
    return this.event({ type: "task_complete", last_agent_message: null, error });
  }
}

export function startTranscript(host: Host, options: TranscriptOptions): TranscriptBuilder {
  return host === "claude" ? new ClaudeTranscript(options) : new CodexTranscript(options);
}
