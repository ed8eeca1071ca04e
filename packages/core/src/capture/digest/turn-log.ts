import { boundText, type RawText } from "../redactor.js";
import { templateOf, widthOf } from "../words/terms.js";
import type { EventOf, UserTurn } from "./types.js";

const maxTurns = 2000;
const maxCharacters = 6_000_000;
const maxTurnLength = 200_000;
/** A reply up to this long may mean nothing without the message before it. */
const shortReply = 100;

function sizeOf({ text }: UserTurn): number {
  return text.head.length + (text.tail?.length ?? 0);
}

/** The user's turns. Past its limits it gives up repeats, then the middles of long turns, then old turns. */
export class TurnLog {
  turns: UserTurn[] = [];
  private count = 0;
  private size = 0;

  add(
    { text, via, about }: EventOf<"user">,
    at: number,
    { lastMessage, ...marks }: { lastMessage?: RawText } & Pick<UserTurn, "toBaton" | "followsReport">,
  ): void {
    const isShort = text.length <= shortReply && widthOf(text) <= shortReply;
    const turn: UserTurn = {
      at,
      number: ++this.count,
      text: boundText(text, maxTurnLength),
      via,
      ...marks,
      about: about ? boundText(about, 1000) : isShort && !via ? lastMessage : undefined,
    };
    this.turns.push(turn);
    this.size += sizeOf(turn);
    if (this.turns.length > maxTurns || this.size > maxCharacters) this.thin();
  }

  noteWork(): void {
    const turn = this.turns.at(-1);
    if (turn) turn.worked = true;
  }

  private dropRepeats(): void {
    const keys = this.turns.map(({ text }) => (text.head.length > 2000 ? text.head : templateOf(text.head)));
    const latest = new Map(keys.map((key, index) => [key, index]));
    this.turns = this.turns.filter((_, index) => index === 0 || latest.get(keys[index] ?? "") === index);
    this.size = this.turns.reduce((sum, turn) => sum + sizeOf(turn), 0);
  }

  /** Frees a quarter of the room, so that thinning is rare. */
  private thin(): void {
    if (this.turns.length > maxTurns) this.dropRepeats();
    const isLarge = (): boolean => this.size > maxCharacters * 0.75;
    for (const turn of this.turns.slice(1)) {
      if (!isLarge()) break;
      this.size -= sizeOf(turn);
      turn.text = boundText(turn.text.head + (turn.text.tail ?? ""), 4000);
      this.size += sizeOf(turn);
    }
    while (this.turns.length > maxTurns * 0.75 || isLarge()) {
      // The longest old turn is the likeliest paste. Among short ones, the shortest says least.
      const sign = isLarge() ? 1 : -1;
      const old = this.turns.slice(1, Math.ceil(this.turns.length / 2));
      const worst = old.reduce((a, b) => (sign * sizeOf(b) > sign * sizeOf(a) ? b : a));
      this.turns.splice(this.turns.indexOf(worst), 1);
      this.size -= sizeOf(worst);
    }
  }
}
