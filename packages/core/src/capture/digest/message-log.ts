import { boundText } from "../redactor.js";
import { findDeadEnd } from "../words/cues.js";
import { templateOf } from "../words/terms.js";
import { Recent } from "./recent.js";
import type { AgentMessage } from "./types.js";

type Sign = NonNullable<AgentMessage["sign"]>;

/** A message shorter than this, such as "Reverting.", leaves its reason to the one before. */
const terse = 50;

function keyOf({ text }: AgentMessage): string {
  return templateOf(text.head.slice(0, 200));
}

/** The agent's recent messages, and the older ones that explain something. */
export class MessageLog {
  /** The last message of this turn. */
  current: AgentMessage | undefined;
  private previous: AgentMessage | undefined;
  private last: AgentMessage | undefined;
  /** What the next message follows. */
  private pending: Sign | undefined;
  private readonly recent = new Recent<AgentMessage>(200);
  private readonly notable = new Recent<AgentMessage>(60);
  private readonly deadEnds = new Recent<AgentMessage>(30);

  add(text: string, at: number): AgentMessage {
    const message: AgentMessage = { at, text: boundText(text, 8000) };
    this.previous = this.last;
    this.last = message;
    this.current = message;
    this.recent.set(keyOf(message), message);
    const sign = findDeadEnd(message.text.head) >= 0 ? "dead-end" : this.pending;
    if (sign) this.mark(message, sign);
    this.pending = undefined;
    return message;
  }

  endTurn(endsOnReport: boolean): void {
    if (this.current && endsOnReport) {
      this.current.closesTurn = true;
      this.notable.set(keyOf(this.current), this.current);
    }
    this.current = undefined;
    this.pending = undefined;
  }

  noteResult(passed: boolean): void {
    if (!passed) this.pending ??= "after-failure";
    else if (this.pending === "after-failure") this.pending = undefined;
  }

  /** The agent explains a revert just before it, or else just after. */
  noteRevert(at: number): void {
    if (this.current && at - this.current.at <= 2) this.mark(this.current, "revert");
    else this.pending = "revert";
  }

  /** Oldest first. */
  messages(): AgentMessage[] {
    const all = new Set([this.deadEnds, this.notable, this.recent].flatMap((list) => list.values()));
    return [...all].sort((a, b) => a.at - b.at);
  }

  private mark(message: AgentMessage, sign: Sign): void {
    if (message.sign !== "dead-end") message.sign = sign;
    if (
      sign !== "after-failure" &&
      message.text.head.length < terse &&
      this.previous?.sign === "after-failure"
    ) {
      this.mark(this.previous, "reason");
    }
    (sign === "after-failure" ? this.notable : this.deadEnds).set(keyOf(message), message);
  }
}
