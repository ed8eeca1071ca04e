import type { Section } from "../../model/index.js";
import { countOf } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import type { Part } from "../part.js";
import { showPath } from "../paths.js";
import { phrases } from "../phrases.js";
import { weights } from "../weights.js";
import { findNewWork, requestsSince } from "../words/requests.js";
import type { Turn } from "../words/turn.js";
import { touchedFiles } from "./files.js";
import { passagePart } from "./passage.js";
import { areTasksOvertaken, openTasks } from "./tasks.js";

export interface Plan {
  at: number;
  /** Redacted. */
  text: string;
  approved: boolean;
  path?: string;
  inherited?: boolean;
  /** Files changed after it. A user can agree to a plan in any words, so it is then not called unapproved. */
  hasBegun?: boolean;
  /** The user has gone on to other work, or the agent has worked through it. */
  isPast: boolean;
}

/** In requests that the user made after a report, other than to go on. */
const overtakenAfter = 3;
const headings: readonly string[] = [
  phrases.planHeading,
  phrases.proposedPlanHeading,
  phrases.begunPlanHeading,
];

export function isPlanSection({ heading }: Section): boolean {
  return headings.includes(heading.replace(phrases.inheritedSuffix, ""));
}

/** Reads a plan's section back. */
function parsePlan({ heading, text }: Section): Pick<Plan, "text" | "approved" | "hasBegun"> {
  const quote = text.split("\n").flatMap((line) => (line.startsWith(">") ? line.replace(/^> ?/, "") : []));
  return {
    approved: heading.startsWith(phrases.planHeading),
    hasBegun: heading.startsWith(phrases.begunPlanHeading),
    text: quote.join("\n"),
  };
}

function planPart(
  { text, approved, isPast }: Omit<Plan, "at">,
  heading: string,
  budget: number,
  lead?: string,
): Part {
  return passagePart({
    role: approved ? "decisions" : "other",
    heading,
    lead,
    text,
    noun: approved ? "the approved plan" : "the proposed plan",
    tier: isPast ? "findings" : "plan",
    length: budget * (isPast ? weights.share.pastPlan : weights.share.planExcerpt),
    rest: isPast ? "spare" : "findings",
    isPlan: true,
  });
}

/** A stored plan, to be cut to a smaller budget. */
export function refitPlan(section: Section, budget: number): Part {
  return planPart(
    { ...parsePlan(section), isPast: false },
    section.heading,
    budget,
    /^[^>\n].*/.exec(section.text)?.[0],
  );
}

/** The latest approved plan and a later one that is not, of this session or else of those before it. */
export function plansOf(context: CaptureContext, turns: readonly Turn[]): Plan[] {
  const { digest, parents, redactor } = context;
  const all: Omit<Plan, "isPast">[] = [
    ...parents.flatMap(({ at, handoff }) =>
      handoff.sections
        .filter(isPlanSection)
        .map(parsePlan)
        .map((plan) => ({ ...plan, at, inherited: true, text: redactor.redact(plan.text) })),
    ),
    ...digest.plans.map((plan) => ({ ...plan, text: redactor.redactOutput(plan.text) })),
  ].sort((a, b) => a.at - b.at);
  const newWorkAt = findNewWork(turns)?.turn.at ?? 0;
  const files = touchedFiles(context).filter(({ local }) => !local);
  return [...new Set([all.findLast(({ approved }) => approved), all.at(-1)])].flatMap((plan) => {
    if (!plan) return [];
    const hasBegun = files.some(({ at }) => at > plan.at);
    const hasEnded =
      digest.session.ending === "finished" ||
      digest.messages.some(({ at, closesTurn }) => closesTurn && at > plan.at && at < newWorkAt);
    const isOvertaken = requestsSince(turns, plan.at) >= (hasBegun ? overtakenAfter : 2 * overtakenAfter);
    const isWorkLeft = openTasks(context).length > 0 && !(newWorkAt > plan.at && areTasksOvertaken(digest));
    return {
      ...plan,
      hasBegun: hasBegun || plan.hasBegun,
      isPast: isOvertaken || (hasBegun && hasEnded && !isWorkLeft),
    };
  });
}

export function planParts(context: CaptureContext, turns: readonly Turn[]): Part[] {
  return plansOf(context, turns).flatMap((plan) => {
    const { at, text, approved, path, inherited } = plan;
    if (context.isKnown(text)) return [];
    const edited = touchedFiles(context).filter((file) => !file.local && file.at > at).length;
    const later = requestsSince(turns, at);
    const lead = [
      plan.isPast && later > 0 && "The user has gone on to other requests since.",
      edited > 0 && `Work on it has begun or is done: ${countOf(edited, "file")} changed after it.`,
      path && `In full: ${showPath(path, context)}`,
    ];
    const unapproved = plan.hasBegun ? phrases.begunPlanHeading : phrases.proposedPlanHeading;
    const heading =
      (approved ? phrases.planHeading : unapproved) + (inherited ? phrases.inheritedSuffix : "");
    return planPart(plan, heading, context.budget, lead.filter(Boolean).join(" "));
  });
}
