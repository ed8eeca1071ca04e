import type { SessionEvent } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  type Recorder,
} from "@baton-handoff/core/internal/kit";
import { type Call, isRefusal, pathOf } from "./calls.js";
import { Commands, shellTools } from "./commands.js";
import { decisionEvents } from "./decisions.js";
import { contentOf, resultsOf } from "./prompts.js";
import type { Subagents } from "./subagents.js";
import { TaskList } from "./tasks.js";

const editTools = new Set(["Edit", "MultiEdit", "NotebookEdit", "Write"]);
const lookupTools = new Set(["Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch"]);
const failureMark = Buffer.from('is_error":true');
const agentTools = new Set(["Agent", "Task"]);

function fileEvent({ name, input, details, text, failed, declined }: Call): SessionEvent | undefined {
  const path = pathOf(input);
  if (failed)
    return path && declined && editTools.has(name) ? { type: "file", action: "declined", path } : undefined;
  if (path && name === "Edit" && asText(input.old_string)) {
    const change = { removed: asText(input.old_string), added: asText(input.new_string) };
    return { type: "file", action: "edited", path, change };
  }
  if (path && name === "Read") return { type: "file", action: "read", path };
  if (!path || !editTools.has(name)) return undefined;
  const created = details.type === "create" || text.startsWith("File created");
  return { type: "file", action: created ? "created" : "edited", path };
}

/** Joins one agent's tool calls to their results, and emits what they did. */
export class Tools {
  private readonly waiting = new Map<string, { name: string; input: Json }>();
  private readonly commands = new Commands();
  private readonly tasks = new TaskList();
  private readonly to: Recorder;
  private readonly subagents: Subagents;
  private readonly isSubagent: boolean;

  constructor(to: Recorder, subagents: Subagents, isSubagent: boolean) {
    this.to = to;
    this.subagents = subagents;
    this.isSubagent = isSubagent;
  }

  take(record: Json): void {
    if (record.type === "user") for (const result of resultsOf(record)) this.finish(result, record);
    if (record.type !== "assistant") return;
    for (const block of asObjects(contentOf(record))) {
      if (block.type !== "tool_use") continue;
      const name = asText(block.name);
      this.waiting.set(asText(block.id), { name, input: asObject(block.input) });
      if (agentTools.has(name)) this.subagents.launched(asText(block.id));
    }
  }

  /**
   * Stands in for the record of a lookup's result, whose text is never used. Such records hold most of a
   * transcript's bytes. Undefined for any line that has to be parsed.
   */
  skim(line: Buffer, start: string): Json | undefined {
    const id = /"tool_use_id":"([^"]+)"/.exec(start)?.[1];
    if (!id || !this.waiting.has(id) || !start.includes('"isSidechain":false')) return undefined;
    for (const { name } of this.waiting.values()) if (!lookupTools.has(name)) return undefined;
    if (line.includes(failureMark)) return undefined;
    return { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id }] } };
  }

  notified(notice: string): void {
    this.emit(this.commands.notified(notice));
  }

  reminded(list: Json[]): void {
    const tasks = this.tasks.remind(list);
    if (tasks) this.emit({ type: "tasks", tasks });
  }

  /** Emits the calls that never got a result. */
  abandon(): void {
    for (const { name, input } of this.waiting.values()) {
      const command = shellTools.has(name) ? asText(input.command) : "";
      if (command) this.emit({ type: "command", command, outcome: "unknown", output: "" });
      if (name === "ExitPlanMode" && asText(input.plan))
        this.emit({ type: "plan", text: asText(input.plan), approved: false });
      if (name !== "AskUserQuestion") continue;
      const text = asObjects(input.questions)
        .map(({ question }) => asText(question))
        .join("\n");
      if (text) this.emit({ type: "agent", text });
    }
    this.waiting.clear();
  }

  private finish(result: Json, record: Json): void {
    const id = asText(result.tool_use_id);
    const started = this.waiting.get(id);
    if (!started) return;
    this.waiting.delete(id);
    const { name, input } = started;
    const text = contentText(result.content);
    const failed = result.is_error === true;
    const declined = failed && (record.toolDenialKind !== undefined || isRefusal(text));
    const call: Call = { name, input, text, details: asObject(record.toolUseResult), failed, declined };

    this.emit(this.commands.after(call));
    for (const event of decisionEvents(call)) this.emit(event);
    if (agentTools.has(name)) this.subagents.returned(id, asText(call.details.agentId));
    this.emit(fileEvent(call));
    if (failed) return;
    const tasks = this.tasks.after(call);
    if (tasks) this.emit({ type: "tasks", tasks });
    const skill = name === "Skill" ? asText(input.skill ?? input.command) : "";
    if (skill) this.emit({ type: "skill", name: skill });
  }

  private emit(event: SessionEvent | undefined): void {
    if (!event) return;
    if (!this.isSubagent || event.type === "user") this.to.emit(event);
    else if (event.type === "command" || event.type === "file") this.to.emit({ ...event, subagent: true });
  }
}
