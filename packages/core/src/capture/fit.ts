import type { RedactedHandoff, Role, Section } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { clip, oneLine } from "../system/index.js";
import { blocksOf } from "./blocks.js";
import { assemble, type Limit } from "./budget.js";
import { excerpt, fixedPart, type Part } from "./part.js";
import { isPlanSection, refitPlan } from "./parts/plans.js";
import { phrases } from "./phrases.js";
import { quoted } from "./quote.js";
import { nthIn, type Tier } from "./weights.js";
import { sentencesOf } from "./words/segments.js";
import { holdsTurns, parseTurns } from "./words/turn.js";
import { userPart } from "./words/user-part.js";

/** The tier of a section's start, and of the rest of it. */
const tiersByRole: Partial<Record<Role, readonly [Tier, Tier]>> = {
  next: ["essential", "plan"],
  goal: ["essential", "rules"],
  user: ["essential", "words"],
  constraints: ["essential", "rules"],
  acceptance: ["rules", "rules"],
  open: ["essential", "state"],
  questions: ["essential", "state"],
  files: ["essential", "state"],
  remaining: ["essential", "state"],
  failed: ["state", "findings"],
  decisions: ["state", "live"],
  references: ["state", "earlier"],
  checks: ["state", "state"],
};
const startLength = 300;

function sectionPart({ role, heading, text }: Section): Part {
  const isTrail = heading === phrases.stepsHeading;
  const [first, rest] = isTrail
    ? (["essential", "live"] as const)
    : (tiersByRole[role] ?? [heading === "" ? "rules" : "findings", "earlier"]);
  let start = 0;
  const stretches = blocksOf(text)
    // Half a fence would swallow what follows it.
    .flatMap((block) =>
      block.length <= 2 * startLength || isTrail || /```|~~~/.test(block)
        ? [block]
        : block.split(/(?<=\n)/).flatMap(sentencesOf),
    )
    .map((stretch) => {
      // The trail is kept from its end.
      const offset = isTrail ? Math.max(0, text.length - start - stretch.length) / 2 : start;
      const isEffect = isTrail && stretch.trimEnd().endsWith(phrases.outsideTree) && offset >= startLength;
      const priority = isEffect
        ? nthIn("state", 0)
        : nthIn(offset < startLength ? first : rest, offset / startLength);
      if (role === "next" && offset < startLength) priority.order -= 1;
      start += stretch.length;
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
      if (isPlanSection(section)) return refitPlan(section, limit.budget);
      return section.role === "user" && holdsTurns(section.text)
        ? userPart(parseTurns(section.text), { budget: limit.budget, heading: section.heading })
        : sectionPart(section);
    });
  const base = { ...handoff, title: clip(oneLine(handoff.title), 200), summary: clip(handoff.summary, 400) };
  const fitted = assemble(base, parts, limit, `\`baton show ${phrases.ownId}\` prints the whole.`);
  return { handoff: redactHandoff(fitted).handoff, cut: true };
}
