import {
  asObject,
  asObjects,
  asText,
  failureEnding,
  type Json,
  partsOf,
  pathFrom,
  type Recorder,
  spokenText,
} from "@baton-handoff/core/kit";
import { takeUserMessage } from "./prompts.js";
import { cancelled, Plans, resultOf, toolName, writePlan } from "./tools.js";

/** What the CLI puts in the model's mouth. */
const cannedReply =
  /^(?:Got it\. Thanks for the (?:additional )?context!|\[The previous response was interrupted[^\]]*\]|Binary content received\. Proceeding with analysis\.)$/;
const settled = ["success", "error", "cancelled"];

/** Takes one agent's messages in order. A message is written again, under its id, as its calls progress. */
export class Conversation {
  private readonly to: Recorder;
  private readonly readSubagent: (id: string) => void;
  private readonly plans = new Plans();
  private readonly seen = new Set<string>();
  /** Calls that are recorded as parts of a message, as in a history that was loaded from elsewhere. */
  private readonly partCalls = new Map<unknown, Json>();
  private readonly cwd: string;

  constructor(to: Recorder, cwd = "", readSubagent: (id: string) => void = () => {}) {
    this.to = to;
    this.cwd = cwd;
    this.readSubagent = readSubagent;
  }

  take(message: Json): void {
    const { type, content } = message;
    const id = asText(message.id);
    const parts = partsOf(content);
    if (content === undefined && !message.toolCalls) {
      this.to.unknown(asText(type));
      return;
    }
    if (type === "gemini" || type === "model") {
      const text = spokenText(parts).trim();
      if (text && this.isNew(id) && !cannedReply.test(text)) this.to.say(text);
      for (const call of asObjects(message.toolCalls)) this.takeCall(id, call);
      if (!message.toolCalls) this.takeCallParts(parts);
      return;
    }
    if (!this.isNew(id)) return;
    if (type === "user") {
      this.takeResponses(parts);
      takeUserMessage(message, this.to);
    } else if (type === "error" || type === "info" || type === "warning") {
      this.takeStatus(spokenText(parts), message.timestamp);
    } else {
      this.to.unknown(asText(type));
    }
  }

  private isNew(key: string): boolean {
    if (key && this.seen.has(key)) return false;
    this.seen.add(key);
    return true;
  }

  private takeStatus(text: string, at: unknown): void {
    // The advice after the bracket speaks of quotas whatever the cause.
    const message = /\[API Error: ([\s\S]*)\]/.exec(text)?.[1];
    if (message) {
      const { ending, resetsAt } = failureEnding({ message, at });
      this.to.ending(ending, resetsAt);
    } else if (/^(?:Request cancelled|User cancelled the request)/.test(text)) {
      this.to.ending("interrupted");
    } else if (/^Sending this message .* might exceed the/.test(text)) {
      this.to.ending("context-full");
    }
  }

  private takeCallParts(parts: readonly Json[]): void {
    for (const call of asObjects(parts.map((part) => part.functionCall))) {
      this.partCalls.set(call.id ?? call.name, call);
      this.takeCall("", call);
    }
  }

  private takeResponses(parts: readonly Json[]): void {
    for (const part of parts) {
      if (!part.functionResponse) continue;
      const { id, name, response } = asObject(part.functionResponse);
      const call = this.partCalls.get(id ?? name);
      if (call) this.takeCall("", { ...call, status: "success", result: part });
      this.to.ending(cancelled.test(asText(asObject(response).error)) ? "interrupted" : "mid-turn");
    }
  }

  private takeCall(messageId: string, call: Json): void {
    const key = `${messageId} ${asText(call.id ?? call.name)}`;
    const isSettled = settled.includes(asText(call.status)) || (!call.status && call.result !== undefined);
    if (this.seen.has(`${key} settled`) || !this.isNew(isSettled ? `${key} settled` : key)) return;
    const args = asObject(call.args);
    // The model may give a path that the CLI then corrects.
    const filePath = asText(asObject(call.resultDisplay).filePath);
    const input = filePath ? { ...args, file_path: filePath } : args;
    const result = isSettled ? resultOf(call) : undefined;
    const name = toolName(call.name);
    const isPlan = result?.outcome === "passed" && this.plans.took(name, input);
    const directory = pathFrom(this.cwd, asText(args.dir_path ?? args.directory)).replace(/(?<=.)[\\/]$/, "");
    this.to.call(
      key,
      isPlan ? writePlan : name,
      input,
      directory === "." ? undefined : directory || undefined,
    );
    if (!result) return;
    if (call.agentId) this.readSubagent(asText(call.agentId));
    if (name === "exit_plan_mode") for (const event of this.plans.verdict(input, result)) this.to.emit(event);
    this.to.result(key, result);
    if (call.status === "cancelled") this.to.ending("interrupted");
  }
}
