import { type Json, numberAt } from "@baton-handoff/core/kit";

/** A subagent's messages, and what takes them. */
export interface Subagent {
  messages: Iterable<Json>;
  take(message: Json): void;
}

/** Each subagent has a session of its own. It may be resumed, or go on in the background, so it is read in steps. */
export class Subagents {
  private readonly open: (id: string) => Subagent;
  private readonly opened = new Map<
    string,
    { subagent: Subagent; rest: Iterator<Json>; next: IteratorResult<Json> }
  >();

  constructor(open: (id: string) => Subagent) {
    this.open = open;
  }

  /** Reads the messages that were begun by this time. */
  catchUp(id: string, until = Number.POSITIVE_INFINITY): void {
    let reading = this.opened.get(id);
    if (!reading) {
      const subagent = this.open(id);
      const rest = subagent.messages[Symbol.iterator]();
      reading = { subagent, rest, next: rest.next() };
      this.opened.set(id, reading);
    }
    for (; !reading.next.done; reading.next = reading.rest.next()) {
      const message = reading.next.value;
      if ((numberAt(message.info ?? message, "time", "created") ?? 0) > until) return;
      reading.subagent.take(message);
    }
  }

  finish(): void {
    for (const id of this.opened.keys()) this.catchUp(id);
  }
}
