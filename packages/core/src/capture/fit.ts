import type { RedactedHandoff, Role, Section } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { clip, oneLine } from "../system/index.js";
import { blocksOf } from "./blocks.js";
import { assemble, excerpt, fixedPart, type Limit, type Part } from "./budget.js";
import { phrases } from "./phrases.js";
import { quoted } from "./quote.js";
import { nthIn, type Tier } from "./weights.js";
import { sentencesOf } from "./words/segments.js";
import { holdsTurns, parseTurns } from "./words/turn.js";
import { userPart } from "./words/user-part.js";

/** The tier of a section's start, and of the rest of it. */
const tiersByRole: Partial<Record<Role, readonly [Tier, Tier]>> = {
  next: ["essential", "words"],
  goal: ["essential", "words"],
  user: ["essential", "words"],
  constraints: ["essential", "words"],
  acceptance: ["words", "words"],
  open: ["essential", "state"],
  questions: ["essential", "state"],
  files: ["essential", "state"],
  remaining: ["essential", "state"],
  failed: ["words", "state"],
  decisions: ["words", "state"],
  checks: ["state", "state"],
};
const startLength = 300;

function sectionPart({ role, heading, text }: Section): Part {
  const [first, rest] = tiersByRole[role] ?? [heading === "" ? "words" : "state", "repeats"];
  let offset = 0;
  const stretches = blocksOf(text)
    // Half a fence would swallow what follows it.
    .flatMap((block) =>
      block.length <= 2 * startLength || /```|~~~/.test(block)
        ? [block]
        : block.split(/(?<=\n)/).flatMap(sentencesOf),
    )
    .map((stretch) => {
      const priority = nthIn(offset < startLength ? first : rest, offset / startLength);
      if (role === "next" && offset < startLength) priority.order -= 1;
      offset += stretch.length;
      return { text: stretch, piece: { priority, size: stretch.length } };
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
    // An earlier list of cuts is replaced by the new one.
    .filter(({ heading, text }) => text !== "" && heading !== phrases.cutHeading)
    .map((section) => {
      if (keep.includes(section.role)) return fixedPart(section);
      return section.role === "user" && holdsTurns(section.text)
        ? userPart(parseTurns(section.text), { budget: limit.budget, heading: section.heading })
        : sectionPart(section);
    });
  const base = { ...handoff, title: clip(oneLine(handoff.title), 200), summary: clip(handoff.summary, 400) };
  const fitted = assemble(base, parts, limit, `\`baton show ${phrases.ownId}\` prints the whole.`);
  return { handoff: redactHandoff(fitted).handoff, cut: true };
}
