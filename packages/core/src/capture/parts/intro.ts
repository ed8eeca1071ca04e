import type { SessionEnding } from "../../adapter/sessions.js";
import type { Handoff } from "../../model/index.js";
import { fixedPart, type Part } from "../budget.js";
import type { CaptureContext } from "../context.js";
import { phrases } from "../phrases.js";
import { code } from "../quote.js";

/** What the host did, after its name. */
const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "finished its last turn",
  "usage-limit": "hit its usage limit",
  "context-full": "ran out of context",
  error: "stopped on an error",
  interrupted: "was interrupted by the user",
  "mid-turn": "stopped in mid-turn",
};

/** Whether the turn under way is the one that asked for this handoff. */
export function isHandingOff({
  digest: { handingOffAt = 0, session, turns, steps },
}: CaptureContext): boolean {
  return (
    session.ending === "mid-turn" && handingOffAt > Math.max(turns.at(-1)?.at ?? 0, steps.at(-1)?.at ?? 0)
  );
}

/** `Codex hit its usage limit`. */
export function describeEnding(context: CaptureContext): string {
  return `${context.host.label} ${isHandingOff(context) ? "was handing off" : endings[context.digest.session.ending]}`;
}

export function introPart(context: CaptureContext): Part {
  const { since, missing, redactor } = context;
  const sentences = [
    `${describeEnding(context)}. ${phrases.captured}`,
    since && `This is only what happened after the handoff ${code(redactor.redact(since))}.`,
    ...missing
      .slice(-3)
      .map(
        (id) =>
          `The session received the handoff ${code(redactor.redact(id))}, which could not be read: what it said is missing here.`,
      ),
  ];
  return fixedPart({ role: "other", heading: "", text: sentences.filter(Boolean).join(" ") });
}

export function isCapture({ sections }: Handoff): boolean {
  return sections.some(({ text }) => text.includes(phrases.captured));
}
