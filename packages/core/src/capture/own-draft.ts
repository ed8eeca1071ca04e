import { type Handoff, type RedactedHandoff, type Section, textOfRole } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { type CaptureResult, captureHandoff } from "./capture.js";
import { type CaptureInput, prepareCapture } from "./context.js";
import { fitHandoff } from "./fit.js";
import { lastRequest } from "./parts/ending.js";
import { phrases } from "./phrases.js";
import { weights } from "./weights.js";
import { gatherTurns } from "./words/gather.js";
import { findNewWork } from "./words/requests.js";
import { parseTurns } from "./words/turn.js";

const suffix = phrases.draftSuffix;
/** What Baton adds to a draft starts at the first of these. */
const addedHeadings: readonly string[] = [
  phrases.userHeading,
  phrases.gitHeading,
  phrases.planHeading,
  phrases.proposedPlanHeading,
  phrases.failingHeading,
  phrases.failedEarlierHeading,
  phrases.otherCommandsHeading,
  phrases.doneTasksHeading,
];

/** A stored handoff that the session's agent wrote earlier. */
export type OwnDraft = RedactedHandoff & { id: string };

export function isFromCheckpoint({ heading }: Section): boolean {
  return heading.endsWith(suffix);
}

/** Whether nothing has been asked or done since the draft, so that its next action still holds. */
function isCurrent({ createdAt }: OwnDraft, { digest }: CaptureInput): boolean {
  const { handingOffAt = 0, workedAt, session } = digest;
  return (
    Date.parse(createdAt) >= Date.parse(session.updatedAt) ||
    handingOffAt > Math.max(workedAt, lastRequest(digest)?.at ?? 0)
  );
}

function beganOtherWork(draft: OwnDraft, input: CaptureInput): boolean {
  const known = parseTurns(textOfRole(draft, "user")).at(-1)?.number ?? 0;
  return (findNewWork(gatherTurns(prepareCapture(input)))?.turn.number ?? 0) > known;
}

/** The writer's own sections, apart from those of which the capture has a newer one. */
function judgementOf({ sections }: Handoff, capture: Handoff, keepsNextAction: boolean): Section[] {
  const end = sections.findIndex(({ heading }) => addedHeadings.includes(heading));
  const isRepeated = ({ role, heading, text }: Section): boolean =>
    role === "files" ||
    heading === phrases.cutHeading ||
    capture.sections.some(
      (section) => section.text === text || (role === "verified" && section.role === "open"),
    );
  return (end === -1 ? sections : sections.slice(0, end))
    .filter((section) => !isRepeated(section))
    .map((section): Section => {
      if (section.role !== "next" || keepsNextAction)
        return { ...section, heading: (section.heading || "Notes") + suffix };
      return {
        role: "remaining",
        heading: `Planned then, and perhaps done since${suffix}`,
        text: section.text,
      };
    });
}

/** A transcript has the latest facts but no judgement, so a capture takes that from the agent's own draft. */
export function captureSession(input: CaptureInput, draft: OwnDraft | undefined): CaptureResult {
  const plain = captureHandoff(input);
  const start = input.since && input.parents.get(input.since)?.createdAt;
  if (!draft || (start && Date.parse(draft.createdAt) < Date.parse(start))) return plain;

  const current = isCurrent(draft, input);
  const title = current || !beganOtherWork(draft, input) ? draft.title : plain.handoff.title;
  const join = (capture: Handoff, sections: readonly Section[]): Handoff => {
    const next = sections.filter(({ role }) => role === "next");
    const own = capture.sections.flatMap((section) =>
      section.role === "next" && next.length > 0 ? next : section,
    );
    return {
      ...capture,
      title,
      ...(draft.focus && !capture.focus ? { focus: draft.focus } : {}),
      sections: [...own, ...sections.filter(({ role }) => role !== "next")],
    };
  };
  const plainSize = input.measure(plain.handoff);
  const judgement = { ...draft, sections: judgementOf(draft, plain.handoff, current) };
  // The one section without the suffix is the account of what was cut.
  const label = (section: Section): Section =>
    isFromCheckpoint(section)
      ? section
      : {
          ...section,
          heading: section.heading + suffix,
          text: section.text.replace(phrases.ownId, draft.id),
        };
  const { sections } = fitHandoff(judgement, {
    budget: Math.max(input.budget - plainSize, weights.share.draft * input.budget),
    measure: (cut) => input.measure(join(plain.handoff, cut.sections.map(label))) - plainSize,
  }).handoff;
  const kept = sections.map(label);
  const captured = captureHandoff({ ...input, measure: (capture) => input.measure(join(capture, kept)) });
  return { ...captured, handoff: redactHandoff(join(captured.handoff, kept)).handoff };
}
