import { basename } from "node:path/win32";
import type { SessionEnding } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  type Recorder,
  tagText,
} from "@baton-handoff/core/internal/kit";
import { endingAfter, isSynthetic } from "./facts.js";
import { commandIn, contentOf, isSummary, planOf, promptOf, summaryOf } from "./prompts.js";
import { PromptQueue } from "./queue.js";
import type { Subagents } from "./subagents.js";
import type { TaskList } from "./tasks.js";
import { Tools } from "./tools.js";

const instructionFile = /^Contents of (.{1,1000}?\.md)(?: \([^\n]{0,100}instructions[^\n]{0,100}\))?:$/gm;
const skillOpening = "Base directory for this skill: ";

/** Turns the records of the live branch into events. */
export class Conversation {
  ending: SessionEnding = "finished";
  readonly tools: Tools;
  private readonly to: Recorder;
  private readonly subagents: Subagents;
  private readonly tasks: TaskList;
  private readonly inlineTools: Tools;
  private readonly queue = new PromptQueue();
  /** A boundary was seen, and its summary has not come yet. */
  private compacting = false;
  private slashCommand = "";
  private time = "";

  constructor(to: Recorder, subagents: Subagents, tasks: TaskList) {
    this.tasks = tasks;
    this.to = to;
    this.subagents = subagents;
    this.tools = new Tools(to, subagents);
    this.inlineTools = new Tools(to.subagent(""), subagents);
  }

  take(record: Json): void {
    if (record.isSidechain === true) {
      this.inlineTools.take(record);
      return;
    }
    this.time = asText(record.timestamp);
    this.ending = endingAfter(record) ?? this.ending;
    const prompt = promptOf(record);
    if (prompt || record.type === "assistant") this.endCompaction();
    if (prompt && record.type === "user") this.tools.endTurn();
    const typed =
      prompt && this.queue.isNew(prompt, record.type === "user") ? prompt : this.queue.take(record);
    if (typed) this.to.prompt(typed, { midTurn: record.type !== "user" });

    if (record.type === "user") this.takeUser(record, prompt !== "");
    else if (record.type === "assistant") this.takeAssistant(record);
    else if (record.type === "attachment") this.takeAttachment(asObject(record.attachment));
    else if (record.type === "progress") this.takeProgress(asObject(record.data));
    else if (record.subtype === "compact_boundary") this.compacting = true;
    this.tools.take(record);
  }

  finish(): void {
    this.endCompaction();
    for (const prompt of this.queue.undelivered()) {
      this.to.prompt(prompt);
      if (this.ending === "finished") this.ending = "mid-turn";
    }
  }

  private takeUser(record: Json, isPrompt: boolean): void {
    const text = contentText(contentOf(record));
    if (!text) return;
    if (isSummary(record)) {
      this.compacting = false;
      this.to.emit({ type: "compaction", summary: summaryOf(record) || undefined });
      return;
    }
    if (planOf(record)) {
      this.to.emit({ type: "plan", text: planOf(record), approved: true });
      this.to.emit({ type: "user", text: "Implement the following plan:", via: "plan-approval" });
    } else if (text.startsWith(skillOpening)) {
      // The Skill tool's own result names the skills that the agent chose.
      const folder = basename(text.slice(skillOpening.length).split("\n", 1)[0] ?? "");
      if (!record.sourceToolUseID) this.to.emit({ type: "skill", name: this.slashCommand || folder });
    } else if (!isPrompt) {
      this.takeInjected(text);
    }
    this.slashCommand = commandIn(text);
  }

  private takeAssistant(record: Json): void {
    const text = isSynthetic(record) ? "" : contentText(contentOf(record)).trim();
    if (text && text !== "(no content)") this.to.emit({ type: "agent", text });
  }

  private takeAttachment(attachment: Json): void {
    switch (attachment.type) {
      case "queued_command":
        this.takeNotices(contentText(attachment.prompt));
        break;
      case "file":
        this.to.context(asText(asObject(asObject(attachment.content).file).content));
        break;
      case "hook_additional_context":
      case "hook_success":
        this.to.context(asTexts(attachment.content).join("\n"));
        break;
      case "task_reminder": {
        const tasks = this.tasks.remind(asObjects(attachment.content));
        if (tasks) this.to.emit(tasks);
        break;
      }
      case "nested_memory":
      case "instructions":
        for (const { path } of [attachment, ...asObjects(attachment.files)]) {
          if (asText(path)) this.to.emit({ type: "instructions", path: asText(path) });
        }
    }
  }

  /** Some versions repeat a subagent's records here, which serves when its own file is gone. */
  private takeProgress(data: Json): void {
    if (data.type !== "agent_progress" || this.subagents.hasFile(asText(data.agentId))) return;
    this.inlineTools.take(asObject(data.message));
  }

  private takeInjected(text: string): void {
    if (/^<(?:local-command-|bash-std)/.test(text)) return;
    this.to.context(text);
    this.takeNotices(text);
    for (const [, path = ""] of text.matchAll(instructionFile)) this.to.emit({ type: "instructions", path });
  }

  private takeNotices(text: string): void {
    for (const notice of text.split(/<(?:task|bash)-notification>/).slice(1)) {
      this.tools.notified(notice);
      this.subagents.reported(tagText(notice, "task-id"), this.time);
      this.to.notice({ from: "agent", text: tagText(notice, "result") });
    }
  }

  private endCompaction(): void {
    if (this.compacting) this.to.emit({ type: "compaction" });
    this.compacting = false;
  }
}
