import type { RedactedHandoff, Role, Section } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { clip, oneLine } from "../system/index.js";
import { blocksOf } from "./blocks.js";
import { assemble, cutHeading, fixedPart, graded, type Limit, type Part, ranks } from "./budget.js";
import { quoted } from "./quote.js";
import { excerpt } from "./words/excerpt.js";
import { sentencesOf } from "./words/segments.js";
import { parseTurns } from "./words/turn.js";
import { userPart } from "./words/user-part.js";

/** The rank of a section's start, and of the rest of it. */
const ranksByRole: Partial<Record<Role, readonly [number, number]>> = {
  next: [ranks.essential - 0.5, ranks.words],
  goal: [ranks.essential, ranks.words],
  user: [ranks.essential, ranks.words],
  constraints: [ranks.essential, ranks.words],
  acceptance: [ranks.words, ranks.words],
  open: [ranks.essential, ranks.state],
  questions: [ranks.essential, ranks.state],
  files: [ranks.essential, ranks.state],
  remaining: [ranks.essential, ranks.state],
  failed: [ranks.words, ranks.state],
  decisions: [ranks.words, ranks.state],
  checks: [ranks.state, ranks.state],
};
const startLength = 300;

function sectionPart({ role, heading, text }: Section): Part {
  const [first, rest] = ranksByRole[role] ?? [heading === "" ? ranks.words : ranks.state, ranks.repeats];
  let offset = 0;
  const stretches = blocksOf(text)
    // Half a fence would swallow what follows it.
    .flatMap((block) =>
      block.length <= 2 * startLength || /```|~~~/.test(block)
        ? [block]
        : block.split(/(?<=\n)/).flatMap(sentencesOf),
    )
    .map((stretch) => {
      const rank = graded(offset < startLength ? first : rest, offset / startLength);
      offset += stretch.length;
      return { text: stretch, piece: { rank, size: stretch.length } };
    });
  const name = heading === "" ? "the opening text" : quoted(heading, 40);
  return {
    role,
    heading,
    pieces: stretches.map(({ piece }) => piece),
    render: (kept) => excerpt(stretches, kept),
    describeCut(kept) {
      const count = stretches.filter(({ piece }) => kept.has(piece)).length;
      if (count === stretches.length) return undefined;
      return count === 0 ? name : `parts of ${name}`;
    },
  };
}

/** Cuts any handoff to a budget, by priority, and says in it what was cut. Roles in `keep` stay whole, fit or not. */
export function fitHandoff(
  handoff: RedactedHandoff,
  { keep = [], ...limit }: Limit & { keep?: readonly Role[] },
): { handoff: RedactedHandoff; cut: boolean } {
  if (limit.measure(handoff) <= limit.budget) return { handoff, cut: false };
  const parts = handoff.sections
    // The new account of the cuts points to the whole, which has the old one.
    .filter(({ heading, text }) => text !== "" && heading !== cutHeading)
    .map((section) => {
      if (keep.includes(section.role)) return fixedPart(section);
      const isOurs = section.role === "user" && /^\d+\. (?:>|.*:\n +>)/m.test(section.text);
      return isOurs
        ? userPart(parseTurns(section.text), { budget: limit.budget, heading: section.heading })
        : sectionPart(section);
    });
  const base = { ...handoff, title: clip(oneLine(handoff.title), 200), summary: clip(handoff.summary, 400) };
  const fitted = assemble(base, parts, limit, "`baton show <this handoff>` prints the whole.");
  return { handoff: redactHandoff(fitted).handoff, cut: true };
}
