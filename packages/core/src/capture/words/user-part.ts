import { countOf, formatCount } from "../../system/index.js";
import type { Part } from "../budget.js";
import { excerpt } from "./excerpt.js";
import { rankTurns } from "./rank.js";
import { latestLabel, openingLabel, renderInherited, renderTurn, type Turn } from "./turn.js";

interface UserPartOptions {
  budget: number;
  heading?: string;
  /** Whether the handoff has the turn in another section. */
  isQuoted?(turn: Turn): boolean;
}

/** The user's turns, word for word and in order. */
export function userPart(turns: readonly Turn[], options: UserPartOptions): Part {
  const { budget, heading = "What the user said (later overrides earlier)", isQuoted } = options;
  const entries = rankTurns(turns, budget).filter(({ turn }) => !isQuoted?.(turn));
  const total = turns.at(-1)?.number ?? 0;
  const cutEarlier = total - turns.length;
  const labelOf = ({ number }: Turn): string | undefined => {
    if (total < 2) return undefined;
    if (number === 1) return openingLabel;
    return number === total ? latestLabel : undefined;
  };
  return {
    role: "user",
    heading,
    pieces: [
      ...new Set(
        entries.flatMap(({ stretches, context }) =>
          [...stretches.map(({ piece }) => piece), context ?? []].flat(),
        ),
      ),
    ],
    render(kept) {
      const items = entries.flatMap(({ turn, stretches, context }) => {
        const text = excerpt(stretches, kept);
        const lead = [labelOf(turn), context && kept.has(context) && turn.context].filter(Boolean).join(". ");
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
