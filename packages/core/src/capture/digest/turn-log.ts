import { type Held, hold } from "../scrub.js";
import { templateOf, widthOf } from "../words/terms.js";
import type { EventOf, UserTurn } from "./types.js";

const maxTurns = 2000;
const maxCharacters = 2_000_000;
const maxTurnLength = 200_000;
/** A reply up to this long may mean nothing without the message before it. */
const shortReply = 40;

function sizeOf({ text }: UserTurn): number {
  return text.head.length + (text.tail?.length ?? 0);
}

/** The user's turns. Past its limits it gives up repeats, then the middles of long turns, then old turns. */
export class TurnLog {
  turns: UserTurn[] = [];
  private count = 0;
  private size = 0;

  add({ text, via, about }: EventOf<"user">, at: number, lastMessage: Held | undefined): void {
    const isShort = text.length <= shortReply && widthOf(text) <= shortReply;
    const turn: UserTurn = {
      at,
      number: ++this.count,
      text: hold(text, maxTurnLength),
      via,
      about: about ? hold(about, 1000) : isShort && !via ? lastMessage : undefined,
    };
    this.turns.push(turn);
    this.size += sizeOf(turn);
    if (this.turns.length > maxTurns || this.size > maxCharacters) this.thin();
  }

  private thin(): void {
    const templates = this.turns.map(
      (turn) =>
        `${templateOf(turn.text.head.slice(0, 500))}${templateOf(turn.text.head.slice(500).slice(-500))}${Math.round(sizeOf(turn) / 100)}`,
    );
    const latest = new Map(templates.map((template, index) => [template, index]));
    this.turns = this.turns.filter((_, index) => index === 0 || latest.get(templates[index] ?? "") === index);
    this.size = this.turns.reduce((sum, turn) => sum + sizeOf(turn), 0);

    for (const turn of this.turns.slice(1)) {
      if (this.size <= maxCharacters * 0.75) break;
      this.size -= sizeOf(turn);
      turn.text = hold(turn.text.head + (turn.text.tail ?? ""), 4000);
      this.size += sizeOf(turn);
    }
    while (this.turns.length > maxTurns * 0.75 || this.size > maxCharacters * 0.75) {
      // The longest old turn is the likeliest paste; among short ones, the shortest says least.
      const tooLarge = this.size > maxCharacters * 0.75;
      const old = this.turns.slice(1, Math.ceil(this.turns.length / 2));
      const worst = old.reduce((a, b) => (sizeOf(b) > sizeOf(a) === tooLarge ? b : a));
      this.turns.splice(this.turns.indexOf(worst), 1);
      this.size -= sizeOf(worst);
    }
  }
}
