import { countOf, formatCount } from "../../system/index.js";
import type { Part } from "../part.js";
import { excerpt } from "../part.js";
import { phrases } from "../phrases.js";
import { rankTurns } from "./rank.js";
import { latestRequest, renderInherited, renderTurn, type Turn } from "./turn.js";

interface UserPartOptions {
  budget: number;
  heading?: string;
  /** Whether the handoff has the turn in another section. */
  isQuoted?(turn: Turn): boolean;
}

/** The user's turns, word for word and in order. */
export function userPart(turns: readonly Turn[], options: UserPartOptions): Part {
  const { budget, heading = phrases.userHeading, isQuoted } = options;
  const entries = rankTurns(turns, budget).filter(({ turn }) => !isQuoted?.(turn));
  const total = turns.at(-1)?.number ?? 0;
  const latest = latestRequest(turns)?.number;
  const cutEarlier = total - turns.length;
  const labelOf = ({ number }: Turn): string | undefined => {
    if (total < 2) return undefined;
    if (number === 1) return phrases.openingRequest;
    return number === latest ? phrases.latestRequest : undefined;
  };
  return {
    role: "user",
    heading,
    pieces: [
      ...new Set(
        entries.flatMap(({ stretches, replyTo }) =>
          [...stretches.map(({ piece }) => piece), replyTo ?? []].flat(),
        ),
      ),
    ],
    render(kept) {
      const items = entries.flatMap(({ turn, stretches, replyTo }) => {
        const text = excerpt(stretches, kept);
        const lead = [labelOf(turn), replyTo && kept.has(replyTo) && turn.replyTo].filter(Boolean).join(". ");
        return text === "" ? [] : renderTurn(turn.number, lead, text);
      });
      return items.length === 0 ? "" : `${renderInherited(turns)}\n\n${items.join("\n")}`.trimStart();
    },
    describeCut(kept) {
      const shares = entries.map(
        ({ stretches }) => stretches.filter(({ piece }) => kept.has(piece)).length / stretches.length,
      );
      const whole = cutEarlier + shares.filter((share) => share === 0).length;
      const partly = shares.filter((share) => share > 0 && share < 1).length;
      const cuts = [
        whole > 0 && `${formatCount(whole)} of the user's ${countOf(total, "turn")}`,
        partly > 0 && `parts of ${countOf(partly, "turn")}`,
      ];
      return cuts.filter(Boolean).join("; ") || undefined;
    },
  };
}
