import type { Handoff, RedactedHandoff, Section } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { type CaptureResult, captureHandoff } from "./capture.js";
import type { CaptureInput } from "./context.js";
import { fitHandoff } from "./fit.js";
import { phrases } from "./phrases.js";
import { weights } from "./weights.js";

const suffix = phrases.draftSuffix;

/** A stored handoff that the session's agent wrote earlier. */
export type OwnDraft = RedactedHandoff & { id: string };

export function isFromCheckpoint({ heading }: Section): boolean {
  return heading.endsWith(suffix);
}

/** The writer's own sections. Baton's additions start at the user's words, and a capture has newer ones. */
function judgementOf({ sections }: Handoff, capture: Handoff): Section[] {
  const words = capture.sections.find(({ role }) => role === "user");
  const end = sections.findLastIndex(({ heading }) => heading === words?.heading);
  return (end === -1 ? sections : sections.slice(0, end))
    .filter(
      ({ role, text }) => role !== "files" && !capture.sections.some((section) => section.text === text),
    )
    .map((section) => ({ ...section, heading: (section.heading || "Notes") + suffix }));
}

/** A transcript has the latest facts but no judgement, so a capture takes that from the session's checkpoint. */
export function captureSession(input: CaptureInput, checkpoint: OwnDraft | undefined): CaptureResult {
  const plain = captureHandoff(input);
  const start = input.since && input.parents.get(input.since)?.createdAt;
  if (!checkpoint || (start && Date.parse(checkpoint.createdAt) < Date.parse(start))) return plain;

  const { title, focus } = checkpoint;
  const join = (capture: Handoff, sections: readonly Section[]): Handoff => ({
    ...capture,
    title,
    ...(focus && !capture.focus ? { focus } : {}),
    sections: [...capture.sections, ...sections],
  });
  const plainSize = input.measure(plain.handoff);
  const judgement = { ...checkpoint, sections: judgementOf(checkpoint, plain.handoff) };
  // The one section without the suffix is the account of what was cut.
  const label = (section: Section): Section =>
    isFromCheckpoint(section)
      ? section
      : {
          ...section,
          heading: section.heading + suffix,
          text: section.text.replace(phrases.ownId, checkpoint.id),
        };
  const { sections } = fitHandoff(judgement, {
    budget: Math.max(input.budget - plainSize, weights.share.draft * input.budget),
    measure: (cut) => input.measure(join(plain.handoff, cut.sections.map(label))) - plainSize,
  }).handoff;
  const kept = sections.map(label);
  const captured = captureHandoff({ ...input, measure: (capture) => input.measure(join(capture, kept)) });
  return { ...captured, handoff: redactHandoff(join(captured.handoff, kept)).handoff };
}
