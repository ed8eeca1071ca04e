import { imagePlaceholder, type Json } from "@baton-handoff/core/kit";
import { wordsOf } from "./prompts.js";
import { speechIn } from "./speech.js";

const maxQueued = 1000;

function queuedPrompt(record: Json): string {
  const speech = speechIn(wordsOf(record.content), record);
  return speech?.from === "user" ? speech.text : "";
}

/** The queue may hold a prompt without its images. */
function indexIn(queued: readonly string[], text: string): number {
  const words = text.replaceAll(imagePlaceholder, "").trim();
  return queued.findIndex((other) => other !== "" && (other === text || other === words));
}

/**
 * Prompts typed while the agent works wait in a queue, with the notices of jobs, schedules and other agents.
 * Most get a record of their own when they leave it. In some versions the queue's records are the only trace.
 */
export class PromptQueue {
  /** Oldest first. An entry that is not the user's, or no longer counts, is empty. */
  private waiting: string[] = [];
  /** Prompts that have left the queue in mid-turn, and have had no record of their own. */
  private removed: string[] = [];
  /** Those that were taken for delivered in this turn. The queue does not always say which entry left it. */
  private assumed: string[] = [];
  /** Whether an entry has left the queue to start a turn since the agent last spoke. */
  private dequeued = false;

  /** Takes a `queue-operation` record. */
  take(record: Json): void {
    if (record.operation === "enqueue") {
      if (this.waiting.push(queuedPrompt(record)) > maxQueued) this.waiting.shift();
      return;
    }
    // The user's prompts go before notices, some of which never leave the queue on record.
    const next = Math.max(0, this.waiting.findIndex(Boolean));
    const named = record.content ? this.waiting.indexOf(queuedPrompt(record)) : next;
    const [prompt = ""] = named < 0 ? [] : this.waiting.splice(named, 1);
    if (record.operation === "dequeue") this.dequeued = true;
    // The user took the queue back into the editor.
    if (record.operation === "popAll") {
      this.waiting.fill("");
      this.removed = this.removed.filter((removed) => removed !== queuedPrompt(record));
    }
    // A version that gives a reason also writes a record for each prompt that was sent.
    if (record.operation === "remove" && !record.reason && prompt) this.removed.push(prompt);
  }

  /**
   * Takes a text that has a record of its own, which says better than the queue whose it is. False when
   * `delivered` has already given it.
   */
  recorded(text: string, opensTurn: boolean): boolean {
    const isRepeat = opensTurn && this.dequeued && indexIn(this.assumed, text) >= 0;
    if (opensTurn) this.assumed = [];
    const list = indexIn(this.removed, text) >= 0 ? this.removed : this.waiting;
    const index = indexIn(list, text);
    if (index >= 0) list[index] = "";
    // A turn that did not come from the queue shows it empty: what is left is from a process that is gone.
    else if (opensTurn && !this.dequeued) this.waiting = [];
    return !isRepeat;
  }

  /** The prompts that reached the agent with no record of their own. Ask when it next speaks. */
  delivered(): string[] {
    this.dequeued = false;
    if (this.removed.length === 0) return [];
    const prompts = this.removed.splice(0).filter(Boolean);
    this.assumed = [...this.assumed, ...prompts].slice(-maxQueued);
    return prompts;
  }

  /** What the user typed and the agent never got, as when a limit came first. */
  undelivered(): string[] {
    return this.waiting.filter(Boolean);
  }
}
