import type { Handoff, RedactedHandoff, Role } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { oneLine } from "../system/index.js";
import { assemble, type Limit } from "./budget.js";
import { type CaptureContext, type CaptureInput, prepareCapture } from "./context.js";
import { metadataOf, withoutAbsent } from "./metadata.js";
import { fixedPart, type Part } from "./part.js";
import { deadEndsPart, remarksPart, reportParts } from "./parts/agent.js";
import { commandParts } from "./parts/commands.js";
import { filesPart } from "./parts/files.js";
import { inUsePart } from "./parts/in-use.js";
import { inheritedParts } from "./parts/inherited.js";
import { describeBranchesLeftOut, describeGitState, introPart } from "./parts/intro.js";
import { nextParts } from "./parts/next.js";
import { planParts } from "./parts/plans.js";
import { commitsPart, referenceParts } from "./parts/references.js";
import { summaryParts } from "./parts/summary.js";
import { taskParts } from "./parts/tasks.js";
import { trailOf } from "./parts/trail.js";
import { phrases } from "./phrases.js";
import { gatherTurns } from "./words/gather.js";
import { userPart } from "./words/user-part.js";

export interface CaptureResult {
  handoff: RedactedHandoff;
  /** The kinds of secret that were removed, sorted. */
  kinds: string[];
  warnings: string[];
}

/** What Baton adds to a draft that has used up the budget. */
const leastAddition = 2000;

function isAim({ role }: { role: Role }): boolean {
  return role === "goal" || role === "acceptance" || role === "constraints";
}

export function describeExcess(size: number, budget: number): string {
  return `The handoff's size is ${size}, which is over the budget of ${budget}: what remains is the draft, or the least that a handoff holds.`;
}

function compose(
  context: CaptureContext,
  base: Handoff,
  parts: readonly Part[],
  limit: Limit,
): CaptureResult {
  const head = redactHandoff(base);
  let { budget } = limit;
  const build = (): ReturnType<typeof redactHandoff> => {
    const handoff = assemble(head.handoff, parts, { ...limit, budget }, phrases.recallHint);
    const sections = handoff.sections.map((each) => ({
      ...each,
      text: context.redactor.removeKnown(each.text),
    }));
    return redactHandoff({ ...handoff, sections });
  };
  let result = build();
  // Quotations that were harmless apart can look like a secret together, and its mark may be longer.
  for (
    let tries = 0;
    tries < 3 && result.kinds.length > 0 && limit.measure(result.handoff) > limit.budget;
    tries++
  ) {
    budget -= limit.measure(result.handoff) - limit.budget;
    result = build();
  }
  const size = limit.measure(result.handoff);
  const leftOut = describeBranchesLeftOut(context);
  const warnings = [
    ...context.digest.session.warnings,
    ...(leftOut ? [leftOut] : []),
    ...context.missing.map(
      (id) =>
        `The session received the handoff ${context.redactor.redact(id)}, which could not be read, so nothing of it is carried forward.`,
    ),
    ...(size > context.budget ? [describeExcess(size, context.budget)] : []),
  ];
  const kinds = [...new Set([...context.redactor.kinds, ...head.kinds, ...result.kinds])].sort();
  return { handoff: result.handoff, kinds, warnings };
}

/** Composes a handoff from a session alone. */
export function captureHandoff(input: CaptureInput): CaptureResult {
  const context = prepareCapture(input);
  const turns = gatherTurns(context);

  const inherited = inheritedParts(context);
  const reports = reportParts(context, turns);
  const trail = trailOf(context, turns, reports.shown);
  const parts = [
    introPart(context),
    ...inherited.filter(isAim),
    userPart(turns, { budget: input.budget }),
    ...nextParts(context, turns),
    ...planParts(context, turns),
    ...reports.leanedOn,
    trail.part,
    ...commandParts(context, trail),
    filesPart(context),
    commitsPart(context),
    ...taskParts(context),
    inUsePart(context, trail),
    deadEndsPart(context),
    ...inherited.filter((part) => !isAim(part)),
    ...referenceParts(context),
    ...reports.others,
    remarksPart(context, turns, trail, reports.shown),
    ...summaryParts(context, turns),
  ];
  return compose(context, metadataOf(context, turns), parts, input);
}

/** Adds the session's facts to a draft, which stays whole. */
export function completeDraft(draft: Handoff, input: CaptureInput): CaptureResult {
  const redacted = redactHandoff(draft);
  const context = prepareCapture(input, redacted.handoff);
  for (const kind of redacted.kinds) context.redactor.kinds.add(kind);
  // An agent may have copied addresses from what its tools showed it.
  const clean = (text: string): string => (input.isCalling ? context.redactor.redactOutput(text) : text);
  const sections = redacted.handoff.sections.map((section) => ({
    ...section,
    heading: clean(section.heading),
    text: clean(section.text),
  }));
  const [title, summary] = [clean(redacted.handoff.title), clean(redacted.handoff.summary)];
  const keywords = redacted.handoff.keywords.filter((word) => clean(word) === word);
  const turns = gatherTurns(context);
  const facts = metadataOf(context, turns);
  const base: Handoff = {
    ...facts,
    ...withoutAbsent(redacted.handoff),
    ...withoutAbsent({ focus: input.focus, parent: facts.parent }),
    title: title || facts.title,
    summary: summary || facts.summary,
    keywords: keywords.length > 0 ? keywords : facts.keywords,
    createdAt: input.createdAt,
    status: draft.status ?? "in_progress",
    source: { ...facts.source, kind: "draft" },
    workspace: facts.workspace,
  };
  const budget = Math.max(input.budget, input.measure(base) + leastAddition);
  // A turn that the draft quotes is not added again, if it stands under a role that later hops keep.
  const rules = oneLine(
    sections
      .flatMap(({ role, text }) => (role === "user" || isAim({ role }) ? text.replace(/^[ >]+/gm, "") : []))
      .join("\n"),
  );
  const isQuoted = ({ text }: { text: string }): boolean =>
    text.length >= 20 && rules.includes(oneLine(text));
  const gitState = describeGitState(context);
  const parts = [
    ...sections.map(fixedPart),
    userPart(turns, { budget: budget - input.measure(base), isQuoted }),
    ...(gitState ? [fixedPart({ role: "checks", heading: phrases.gitHeading, text: gitState })] : []),
    ...planParts(context, turns),
    ...commandParts(context),
    filesPart(context),
    commitsPart(context),
    ...taskParts(context),
    ...inheritedParts(context).filter(
      ({ role }) => role === "constraints" || role === "failed" || role === "files",
    ),
    ...referenceParts(context),
  ];
  return compose(context, base, parts, { budget, measure: input.measure });
}
