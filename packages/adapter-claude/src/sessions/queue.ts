import { imagePlaceholder, type Json } from "@baton-handoff/core/internal/kit";
import { queuedPrompt } from "./prompts.js";

const maxQueued = 1000;

/** The queue may hold a prompt without its images. */
function indexIn(queued: readonly string[], prompt: string): number {
  const words = prompt.replaceAll(imagePlaceholder, "").trim();
  return queued.findIndex((other) => other !== "" && (other === prompt || other === words));
}

/**
 * Prompts typed while the agent works wait in a queue, with the notices of background jobs. Most get a
 * record of their own when they leave it. In some versions the queue's records are the only trace.
 */
export class PromptQueue {
  /** Oldest first. An entry that is not the user's, or no longer counts, is empty. */
  private waiting: string[] = [];
  /** Prompts that `take` has given since the agent last spoke. */
  private given: string[] = [];
  /** Whether an entry has left the queue to start a turn since then. */
  private dequeued = false;

  /** Takes any record. Returns the prompt that it hands to the agent in mid-turn, if there is one. */
  take(record: Json): string {
    if (record.type === "assistant") {
      this.given.length = 0;
      this.dequeued = false;
    }
    if (record.type !== "queue-operation") return "";
    if (record.operation === "enqueue") {
      if (this.waiting.push(queuedPrompt(record)) > maxQueued) this.waiting.shift();
      return "";
    }
    const named = record.content ? this.waiting.indexOf(queuedPrompt(record)) : 0;
    const [prompt = ""] = named < 0 ? [] : this.waiting.splice(named, 1);
    if (record.operation === "dequeue") this.dequeued = true;
    // The user took the queue back into the editor.
    if (record.operation === "popAll") this.waiting.fill("");
    // A version that gives a reason also writes a record for each prompt that was sent.
    if (record.operation !== "remove" || record.reason || !prompt) return "";
    this.given.push(prompt);
    return prompt;
  }

  /** Takes a prompt that has a record of its own. False when `take` has already given it. */
  isNew(prompt: string, opensTurn: boolean): boolean {
    const given = indexIn(this.given, prompt);
    const [list, index] = given >= 0 ? [this.given, given] : [this.waiting, indexIn(this.waiting, prompt)];
    if (index >= 0) list[index] = "";
    // A turn that did not come from the queue shows it empty: what is left is from a process that is gone.
    else if (opensTurn && !this.dequeued) this.waiting = [];
    return given < 0;
  }

  /** What the user typed and the agent never got, as when a limit came first. */
  undelivered(): string[] {
    return this.waiting.filter(Boolean);
  }
}
