import type { SessionEvent, Task } from "../adapter/index.js";
import { splitMarks } from "../model/index.js";

/** `/baton:handoff`, `$baton:handoff`, or the latter as a Markdown link. */
const batonInvocation = /^\[?[/$]baton(?::[\w-]+)?(?=[\s\]]|$)/;
const skillLink = /^\[(\$baton:[\w-]+)\]\([^)\n]*\)/;
const resumeCommand = /\bbaton\S{0,20} resume\b/;

/** What stands for a picture in the user's words. */
export const imagePlaceholder = "[image]";

/** The user's own words in a prompt: empty when it only delivers a handoff or runs Baton's skill. */
export function requestIn(prompt: string): string {
  const words = splitMarks(prompt).rest.trim();
  return batonInvocation.test(words) ? "" : words;
}

/** Both hosts spell a task's status this way. */
export function taskStatus(status: unknown): Task["status"] {
  if (status === "completed") return "done";
  return status === "in_progress" ? "active" : "open";
}

/** Passes a reader's events on, and tells Baton's own text from the user's. */
export class Emitter {
  lastRequest: string | undefined;
  private readonly onEvent: (event: SessionEvent) => void;
  /** One delivery can leave several records, such as a prompt and the file that it attaches. */
  private readonly justDelivered = new Set<string>();

  constructor(onEvent: (event: SessionEvent) => void) {
    this.onEvent = onEvent;
  }

  emit(event: SessionEvent): void {
    if (event.type === "skill" && batonInvocation.test(`/${event.name}`)) return;
    if (event.type === "agent" && this.justDelivered.size > 0) this.justDelivered.clear();
    this.onEvent(event);
    if (event.type === "command" && !event.subagent && resumeCommand.test(event.command)) {
      this.context(event.output);
    }
  }

  /** Text that was submitted as the user's. */
  prompt(text: string): void {
    this.context(text);
    this.lastRequest = requestIn(text) || this.lastRequest;
    // A call of Baton's skill is no request, but the user may state a rule in the same breath.
    const words = splitMarks(text).rest.trim().replace(skillLink, "$1");
    if (words) this.onEvent({ type: "user", text: words });
  }

  /** Text that reached the model some other way. Only a handoff in it counts. */
  context(text: string): void {
    for (const id of splitMarks(text).ids) {
      if (!this.justDelivered.has(id)) this.onEvent({ type: "handoff", id });
      this.justDelivered.add(id);
    }
  }
}
