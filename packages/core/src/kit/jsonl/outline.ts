import type { SessionEnding, SessionEvent, SessionInfo } from "../../adapter/sessions.js";
import { addFacts, type Recorder, type SessionFacts } from "../recorder.js";

/** A recorder that keeps only what a listing shows. It takes the place of a full one for a single record. */
export class Outline implements Recorder {
  readonly facts: SessionFacts = {};
  readonly prompts: string[] = [];
  end: Pick<SessionInfo, "ending" | "resetsAt"> | undefined;
  isUnknown = false;

  prompt(text: string): void {
    if (!text.trim()) return;
    this.prompts.push(text);
    this.ending("mid-turn");
  }

  say(text: string): void {
    if (text.trim()) this.ending("finished");
  }

  call(): void {
    this.ending("mid-turn");
  }

  result(): void {
    this.ending("mid-turn");
  }

  emit(event: SessionEvent): void {
    if (event.type === "user" && !event.via) this.prompts.push(event.text);
  }

  ending(ending: SessionEnding, resetsAt?: string): void {
    this.end = { ending, resetsAt };
  }

  describe(facts: SessionFacts): void {
    addFacts(this.facts, facts);
  }

  unknown(): void {
    this.isUnknown = true;
  }

  subagent(): Recorder {
    return new Outline();
  }

  answer(): void {}
  notice(): void {}
  context(): void {}
  jobEnded(): void {}
  leftOut(): void {}
  warn(): void {}
}
