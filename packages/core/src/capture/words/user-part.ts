import { countOf } from "../../text/index.js";
import type { Part } from "../budget.js";
import { excerpt } from "./excerpt.js";
import { rankTurns } from "./rank.js";
import { latestLabel, openingLabel, renderInherited, renderTurn, type Turn } from "./turn.js";

export const userHeading = "What the user said (later overrides earlier)";

/** The user's turns, word for word and in order. `absent` counts those that an earlier cut took. */
export function userPart(
  turns: readonly Turn[],
  budget: number,
  absent: number,
  heading = userHeading,
): Part {
  const entries = rankTurns(turns, budget);
  const labelOf = (turn: Turn): string | undefined => {
    if (turns.length + absent < 2) return undefined;
    if (turn.number === 1) return openingLabel;
    return turn === turns.at(-1) ? latestLabel : undefined;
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
      const whole = absent + shares.filter((share) => share === 0).length;
      const partly = shares.filter((share) => share > 0 && share < 1).length;
      const cuts = [
        whole > 0 &&
          `${whole.toLocaleString("en-US")} of the user's ${countOf(turns.length + absent, "turn")}`,
        partly > 0 && `parts of ${countOf(partly, "turn")}`,
      ];
      return cuts.filter(Boolean).join("; ") || undefined;
    },
  };
}
