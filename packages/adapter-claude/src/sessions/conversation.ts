import { basename } from "node:path/win32";
import {
  asObject,
  asObjects,
  asText,
  asTexts,
  contentText,
  type Json,
  type Recorder,
  tagText,
  valueAt,
} from "@baton-handoff/core/kit";
import { type End, endAfter, isSynthetic, wrapUpAfter } from "./ending.js";
import { commandIn, contentOf, isSummary, planOf, resultsOf, summaryOf, wordsOf } from "./prompts.js";
import { type Speech, speechIn, speechOf } from "./speech.js";
import type { Subagents } from "./subagents.js";
import type { TaskList } from "./tasks.js";
import { Tools } from "./tools.js";
import { Voices } from "./voices.js";

const instructionFile = /^Contents of (.{1,1000}?\.md)(?: \([^\n]{0,100}instructions[^\n]{0,100}\))?:$/gm;
const skillOpening = "Base directory for this skill: ";
const maxCompanions = 200;

/** Records that say nothing about the work. Those of any other type are counted as unknown. */
const bookkeepingType = new RegExp(
  "^(?:system|summary|queue-operation|last-prompt|tag|pr-link|frame-link|relocated|continued-in|tools-used" +
    "|call-started|declined-call|content-replacement|bridge-session|fork-context-ref|observer-ref|dev-mods" +
    "|history-suppression|ended-by-model|speculation-accept|task-summary|attribution-snapshot|(?:\\w+-)?mode" +
    "|\\w+-(?:title|latch|state)|agent-(?:name|color|setting)|(?:api-request|file-history|artifact|marble-origami)[\\w-]*)$",
);

/** Turns the records of the live branch into events. */
export class Conversation {
  readonly tools: Tools;
  private readonly to: Recorder;
  private readonly subagents: Subagents;
  private readonly tasks: TaskList;
  private readonly inlineTools: Tools;
  private readonly voices: Voices;
  private end: End | undefined;
  /** The host has told the agent to wind up this turn, as a limit is near. */
  private wrappingUp = false;
  /** A prompt is held back until the records that name its attachments have come. */
  private held: { record: Json; speech: Speech; companions: Json[] } | undefined;
  /** A boundary was seen, and its summary has not come yet. */
  private compacting = false;
  private slashCommand = "";
  private time = "";

  constructor(to: Recorder, subagents: Subagents, tasks: TaskList) {
    this.to = to;
    this.subagents = subagents;
    this.tasks = tasks;
    this.tools = new Tools(to, subagents);
    this.inlineTools = new Tools(to.subagent(""), subagents);
    this.voices = new Voices(to, (notice) => {
      this.tools.notified(notice);
      subagents.reported(tagText(notice, "task-id"), this.time);
    });
  }

  take(record: Json): void {
    if (record.isSidechain === true) {
      this.inlineTools.take(record);
      return;
    }
    const speech = speechOf(record);
    const isReply = record.type === "assistant" || record.type === "system";
    const isCompanion = !speech && !isReply && (record.type !== "user" || record.isMeta === true);
    if (this.held && isCompanion && this.held.companions.length < maxCompanions) {
      this.held.companions.push(record);
      return;
    }
    this.release();
    if (speech?.from === "user") this.held = { record, speech, companions: [] };
    else this.record(record, speech, []);
  }

  finish(): void {
    this.release();
    this.endCompaction();
    const hasUndelivered = this.voices.finish();
    if (!this.end) return;
    if (this.end.ending !== "finished") this.to.ending(this.end.ending, this.end.resetsAt);
    else if (this.wrappingUp) this.to.ending("usage-limit");
    else this.to.ending(hasUndelivered ? "mid-turn" : "finished");
  }

  private release(): void {
    if (!this.held) return;
    const { record, speech, companions } = this.held;
    this.held = undefined;
    this.record(record, speech, companions);
    for (const companion of companions) this.record(companion, undefined, []);
  }

  private record(record: Json, speech: Speech | undefined, companions: readonly Json[]): void {
    const isPrompt = speech?.from === "user";
    this.time = asText(record.timestamp);
    this.end = endAfter(record, speech) ?? this.end;
    if (isPrompt || record.type === "assistant") this.endCompaction();
    if (isPrompt && record.type === "user") {
      this.wrappingUp = false;
      this.tools.endTurn();
    }
    this.wrappingUp = wrapUpAfter(record) ?? this.wrappingUp;
    this.voices.take(record, speech, companions);
    this.takeByType(record, speech);
    this.tools.take(record);
    if (record.type === "user") this.takeRemarks(record);
  }

  private takeByType(record: Json, speech: Speech | undefined): void {
    const type = asText(record.type);
    if (type === "user") this.takeUser(record, speech);
    else if (type === "assistant") this.takeAssistant(record);
    else if (type === "attachment") this.takeAttachment(asObject(record.attachment));
    else if (type === "progress") this.takeProgress(asObject(record.data));
    else if (record.subtype === "compact_boundary") this.compacting = true;
    else if (!bookkeepingType.test(type)) this.to.unknown(type);
  }

  private takeUser(record: Json, speech: Speech | undefined): void {
    const text = contentText(contentOf(record));
    if (!text) return;
    if (isSummary(record)) {
      this.compacting = false;
      this.to.emit({ type: "compaction", summary: summaryOf(record) || undefined });
      return;
    }
    if (planOf(record)) {
      const feedback = text.split("\nUser feedback on this plan: ").slice(1).at(-1);
      this.to.emit({ type: "plan", text: planOf(record), approved: true });
      this.to.emit({ type: "user", text: "Implement the following plan:", via: "plan-approval" });
      if (feedback) this.to.prompt(feedback);
    } else if (text.startsWith(skillOpening)) {
      // The Skill tool's own result names the skills that the agent chose.
      const folder = basename(text.slice(skillOpening.length).split("\n", 1)[0] ?? "");
      if (!record.sourceToolUseID) this.to.emit({ type: "skill", name: this.slashCommand || folder });
    } else if (!speech && !/^<(?:local-command-|bash-std)/.test(text)) {
      this.to.context(text);
      for (const [, path = ""] of text.matchAll(instructionFile))
        this.to.emit({ type: "instructions", path });
    }
    this.slashCommand = commandIn(text);
  }

  /** What the user typed on allowing a call follows its result, in the same record. */
  private takeRemarks(record: Json): void {
    const blocks = asObjects(contentOf(record));
    if (blocks.length < 2 || resultsOf(record).length === 0) return;
    const speech = speechIn(wordsOf(blocks.filter(({ type }) => type === "text")), record);
    if (speech?.from === "user") this.to.prompt(speech.text, { midTurn: true });
  }

  private takeAssistant(record: Json): void {
    const text = isSynthetic(record) ? "" : contentText(contentOf(record)).trim();
    if (text !== "(no content)") this.to.say(text);
  }

  private takeAttachment(attachment: Json): void {
    switch (attachment.type) {
      case "file":
        this.to.context(asText(valueAt(attachment.content, "file", "content")));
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

  private endCompaction(): void {
    if (this.compacting) this.to.emit({ type: "compaction" });
    this.compacting = false;
  }
}
