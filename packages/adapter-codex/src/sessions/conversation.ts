import type { SessionEnding } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  pathFrom,
  type Recorder,
  tagText,
} from "@baton-handoff/core/internal/kit";
import { endingAfter, isAgentMessage } from "./ending.js";
import { promptOf } from "./prompts.js";
import type { Entry } from "./records.js";
import { Tools } from "./tools.js";

/** What the TUI submits when the user accepts a plan. */
const planApproval = /^(?:Implement the plan\.$|PLEASE IMPLEMENT THIS PLAN:)/;

function summaryOf(message: string): string | undefined {
  const summary = message.startsWith("Another language model")
    ? message.slice(message.indexOf("\n") + 1)
    : message;
  return summary.trim() || undefined;
}

function reviewText(review: Json): string {
  const findings = asObjects(review.findings).map(({ title, body }) => `- ${asText(title)}: ${asText(body)}`);
  return [asText(review.overall_explanation), ...findings].join("\n");
}

/** Turns the entries of a thread's live history into events. */
export class Conversation {
  ending: SessionEnding = "finished";
  lastPrompt = "";
  readonly tools: Tools;
  private readonly to: Recorder;
  private lastSaid = "";
  private plan = "";
  private goal = "";

  constructor(to: Recorder) {
    this.to = to;
    this.tools = new Tools(to);
  }

  /** `isPrompt` picks one of the entries that hold the same prompt. */
  take(entry: Entry, isPrompt: boolean, paginated: boolean): void {
    const { kind, body } = entry;
    this.ending = endingAfter(entry) ?? this.ending;
    this.tools.take(entry, paginated);
    if (isPrompt) this.takePrompt(promptOf(entry));
    else if (isAgentMessage(entry)) this.say(asText(body.message) || contentText(body.content));
    else if (kind === "message") this.takeContext(body);
    else if (kind === "Plan") this.propose(asText(body.text));
    else if (kind === "compacted")
      this.to.emit({ type: "compaction", summary: summaryOf(asText(body.message)) });
    else if (kind === "thread_goal_updated") this.takeGoal(asText(asObject(body.goal).objective));
    else if (kind === "exited_review_mode") this.say(reviewText(asObject(body.review_output)));
    else if (kind === "turn_context") this.to.describe({ cwd: this.tools.commands.cwd });
    else if (kind === "turn_aborted" || kind === "task_complete")
      this.endTurn(asText(body.last_agent_message));
  }

  private takePrompt(text: string): void {
    this.lastSaid = "";
    this.lastPrompt = text;
    if (!this.plan || !planApproval.test(text)) {
      this.to.prompt(text);
      return;
    }
    this.to.emit({ type: "plan", text: this.plan, approved: true });
    this.to.emit({ type: "user", text: text.split("\n", 1)[0] ?? text, via: "plan-approval" });
  }

  /** The same message is recorded for the screen, for the model and at the end of the turn. */
  private say(message: string): void {
    const plan = tagText(message, "proposed_plan");
    const text = message.replace(/<(proposed_plan|oai-mem-citation)>[\s\S]*?(?:<\/\1>|$)/g, "").trim();
    if (text && text !== this.lastSaid) this.to.emit({ type: "agent", text });
    this.lastSaid = text || this.lastSaid;
    this.propose(plan);
  }

  private propose(plan: string): void {
    const text = plan.trim();
    if (!text || text === this.plan) return;
    this.plan = text;
    this.to.emit({ type: "plan", text, approved: false });
  }

  private takeGoal(objective: string): void {
    // The goal is recorded again at each change of its status or of the tokens that it has used.
    if (objective && objective !== this.goal && objective !== this.lastPrompt) this.to.prompt(objective);
    this.goal = objective;
  }

  private takeContext(message: Json): void {
    if (message.role === "assistant") return;
    for (const part of asObjects(message.content)) {
      const text = asText(part.text).trimStart();
      const instructions = /^# AGENTS\.md instructions(?: for (.+))?|^<user_instructions>/.exec(text);
      if (instructions) {
        this.to.emit({ type: "instructions", path: pathFrom(instructions[1] ?? "", "AGENTS.md") });
      } else if (text.startsWith("<skill>")) {
        this.to.emit({ type: "skill", name: tagText(text, "name") });
      } else if (text.startsWith("<environment_context>")) {
        this.tools.commands.cwd ||= directoryIn(text) ?? "";
      } else {
        this.to.context(text);
      }
    }
  }

  private endTurn(lastMessage: string): void {
    this.tools.abandon();
    if (!this.lastSaid) this.say(lastMessage);
  }
}

/** The oldest layout names the session's directory only in the environment message. */
export function directoryIn(text: string): string | undefined {
  return tagText(text, "cwd") || /^Current working directory: (.+)$/m.exec(text)?.[1];
}
