import {
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  type Recorder,
  type ToolResult,
  tagText,
} from "@baton-handoff/core/kit";
import { contentOf, resultsOf } from "./prompts.js";
import { jobResult, resultOf } from "./results.js";
import type { Subagents } from "./subagents.js";

/** What Claude Code adds below a subagent's report. */
const agentTrailer = /\nagentId: \w+ \([^\n]*(?:\n<usage>[^<]*<\/usage>)?\s*$/;
const agentTools = new Set(["Agent", "Task"]);
const stopTools = new Set(["KillShell", "KillBash", "TaskStop"]);
const outputTools = new Set(["BashOutput", "TaskOutput"]);
const failureMark = Buffer.from('is_error":true');

/** Gives one agent's tool calls and their results to its recorder. */
export class Tools {
  private readonly waiting = new Map<string, { name: string; input: Json }>();
  private readonly to: Recorder;
  private readonly subagents: Subagents;

  constructor(to: Recorder, subagents: Subagents) {
    this.to = to;
    this.subagents = subagents;
  }

  take(record: Json): void {
    if (record.type === "user") for (const result of resultsOf(record)) this.finish(result, record);
    if (record.type !== "assistant") return;
    for (const block of asObjects(contentOf(record))) {
      if (block.type === "tool_use" || block.type === "server_tool_use") this.start(block, record);
      // A tool that the API runs by itself has its result in the agent's own message.
      else if (block.tool_use_id) this.finish(block, record);
    }
  }

  /**
   * Stands in for the record of a file that was read, whose text is not needed. Such records hold most of a
   * transcript's bytes. Undefined for any line that has to be parsed.
   */
  skim(line: Buffer, start: string): Json | undefined {
    const id = /"tool_use_id":"([^"]+)"/.exec(start)?.[1];
    if (!id || !this.waiting.has(id) || !start.includes('"isSidechain":false')) return undefined;
    for (const { name } of this.waiting.values()) if (name !== "Read") return undefined;
    if (line.includes(failureMark)) return undefined;
    return { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id }] } };
  }

  /** Takes the notice that a background job has ended. */
  notified(notice: string): void {
    const exit = /exit code:? (-?\d+)\)?$/.exec(tagText(notice, "summary"))?.[1] ?? "";
    const job = tagText(notice, "task-id") || tagText(notice, "shell-id");
    this.endJob(job, jobResult(tagText(notice, "status"), exit, ""));
  }

  /** No result will come for the calls of the turn that has ended. */
  endTurn(): void {
    this.waiting.clear();
  }

  private start(block: Json, record: Json): void {
    const [id, name, input] = [asText(block.id), asText(block.name), asObject(block.input)];
    this.waiting.set(id, { name, input });
    // A record's `cwd` is where the shell stands.
    this.to.call(id, name.replace(/^mcp__(.+?)__/, "$1."), input, asText(record.cwd));
    if (agentTools.has(name)) this.subagents.launched(id);
  }

  private finish(block: Json, record: Json): void {
    const id = asText(block.tool_use_id);
    const { name, input } = this.waiting.get(id) ?? {};
    if (name === undefined || !input) return;
    this.waiting.delete(id);
    const result = resultOf(name, block, record);
    const time = asText(record.timestamp);
    if (agentTools.has(name)) this.subagents.returned(id, asText(result.details?.agentId), time);
    if (name === "Workflow") this.subagents.startedWorkflow(result.details ?? {}, contentText(block.content));
    if (block.is_error !== true) this.followJob(name, input, result.text, time);
    this.to.result(
      id,
      agentTools.has(name) ? { ...result, text: result.text.replace(agentTrailer, "") } : result,
    );
  }

  private followJob(name: string, input: Json, text: string, time: string): void {
    const job = asText(input.task_id ?? input.shell_id ?? input.bash_id);
    if (stopTools.has(name)) this.endJob(job, jobResult("killed", "", ""));
    if (!outputTools.has(name)) return;
    const output = ["output", "stdout", "stderr"]
      .map((tag) => tagText(text, tag))
      .filter(Boolean)
      .join("\n");
    this.endJob(job, jobResult(tagText(text, "status"), tagText(text, "exit_code"), output));
    if (!tagText(text, "task_type").endsWith("agent") || tagText(text, "status") !== "completed") return;
    this.subagents.reported(job, time);
    this.to.notice({ from: "agent", text: output });
  }

  private endJob(job: string, result: ToolResult | undefined): void {
    if (result) this.to.jobEnded(job, result);
  }
}
