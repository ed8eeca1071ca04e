import { lstatSync } from "node:fs";
import type { SessionEnding } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  contentText,
  type Json,
  pathFrom,
  type Recorder,
  readSideFile,
  tagText,
  textAt,
  valueAt,
} from "@baton-handoff/core/kit";
import { endingAfter, isAgentMessage } from "./ending.js";
import { filesPlaceholder, noticeIn, type Speech } from "./prompts.js";
import { type Entry, isKnown } from "./records.js";
import { Tools } from "./tools.js";

/** What the TUI and the app submit when the user accepts a plan. The last two go on with the plan's text. */
const planApproval =
  /^(?:Implement the plan\.$|PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]*)/;
/** Where the app saves a long text that was pasted as the request. */
const pastedFile = /[\\/]attachments[\\/][^\\/]+[\\/]pasted-text[^\\/]*\.txt$/;
const maxPastedBytes = 256 * 1024;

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

function pastedText(path: string): string {
  try {
    const stats = pastedFile.test(path) ? lstatSync(path) : undefined;
    return stats?.isFile() && stats.size <= maxPastedBytes ? readSideFile(path) : "";
  } catch {
    return "";
  }
}

/** Turns the entries of a thread's live history into events. */
export class Conversation {
  ending: SessionEnding | undefined;
  lastPrompt = "";
  readonly tools: Tools;
  private readonly to: Recorder;
  private lastSaid = "";
  private plan = "";
  private goal = "";
  /** The agent has called the tool that sets a goal, so the next goal is not the user's. */
  private setsGoal = false;

  constructor(to: Recorder) {
    this.to = to;
    this.tools = new Tools(to);
  }

  take(entry: Entry, speech: Speech | undefined, paginated: boolean): void {
    const { kind, body } = entry;
    this.ending = endingAfter(entry, speech) ?? this.ending;
    if (
      kind.endsWith("_call") &&
      (asText(body.name).endsWith("create_goal") || /tools\.\w*create_goal\(/.test(asText(body.input)))
    ) {
      this.setsGoal = true;
    }
    if (kind === "function_call_output" && !this.tools.awaits(entry)) this.takeDelivery(body);
    this.tools.take(entry, paginated);
    if (speech) this.takeSpeech(speech);
    else if (isAgentMessage(entry)) this.say(asText(body.message) || contentText(body.content));
    else this.takeOther(entry);
  }

  private takeOther(entry: Entry): void {
    const { kind, body } = entry;
    switch (kind) {
      case "message":
        this.takeContext(body);
        break;
      case "agent_message":
      case "inter_agent_communication": {
        const text = contentText(body.content);
        this.to.notice(noticeIn(text) ?? { from: "agent", name: textAt(body, "author"), text });
        break;
      }
      case "Plan":
        this.propose(asText(body.text));
        break;
      case "compacted":
        this.to.emit({ type: "compaction", summary: summaryOf(asText(body.message)) });
        break;
      case "thread_goal_updated":
        this.takeGoal(asText(valueAt(body.goal, "objective")));
        break;
      case "exited_review_mode":
      case "ExitedReviewMode":
        this.say(reviewText(asObject(body.review_output)));
        break;
      case "turn_aborted":
      case "task_complete":
        this.tools.abandon();
        this.setsGoal = false;
        if (!this.lastSaid) this.say(asText(body.last_agent_message));
        break;
      default:
        if (!isKnown(kind)) this.to.unknown(kind);
    }
  }

  private takeSpeech(speech: Speech): void {
    if (speech.from !== "user") this.to.notice(speech);
    else if (speech.answers)
      for (const [question, answer] of speech.answers) this.to.answer(question, answer);
    else this.takePrompt(speech.text, speech.attachments);
  }

  private takePrompt(text: string, attachments: string[]): void {
    this.lastSaid = "";
    this.lastPrompt = text;
    const approval = planApproval.exec(text)?.[0];
    // The user may have edited the plan, or have taken it to a fresh thread.
    const plan = approval && (text.slice(approval.length).trim() || this.plan);
    if (!plan) {
      const pasted = text === filesPlaceholder ? attachments.map(pastedText).join("\n").trim() : "";
      this.to.prompt(pasted || text, { attachments });
      return;
    }
    this.to.emit({ type: "plan", text: plan, approved: true });
    this.to.emit({
      type: "user",
      text: approval.length > 40 ? "Implement the plan." : approval,
      via: "plan-approval",
    });
  }

  /** A schedule's prompt, or another thread's, may arrive as the output of a call that was never made. */
  private takeDelivery({ output }: Json): void {
    const notice = noticeIn(contentText(output).trim());
    if (notice) this.to.notice(notice);
  }

  /** The same message is recorded for the screen, for the model and at the end of the turn. */
  private say(message: string): void {
    const plan = tagText(message, "proposed_plan");
    const text = message.replace(/<(proposed_plan|oai-mem-citation)>[\s\S]*?(?:<\/\1>|$)/g, "").trim();
    if (text !== this.lastSaid) this.to.say(text);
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
    const isNew = objective !== "" && objective !== this.goal && objective !== this.lastPrompt;
    if (isNew && this.setsGoal)
      this.to.notice({ from: "host", text: `The agent set itself a goal: ${objective}` });
    else if (isNew) this.to.prompt(objective);
    this.goal = objective;
    this.setsGoal = false;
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
      } else {
        this.to.context(text);
      }
    }
  }
}
