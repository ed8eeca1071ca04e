import type { Handoff, RedactedHandoff, Role } from "../model/index.js";
import { redactHandoff } from "../redaction/index.js";
import { oneLine } from "../system/index.js";
import { assemble, fixedPart, type Limit, type Part } from "./budget.js";
import { describeSession, withoutAbsent } from "./metadata.js";
import { agentParts, deadEndsPart } from "./parts/agent.js";
import { commandParts } from "./parts/commands.js";
import { filesPart } from "./parts/files.js";
import { capturedNote, inheritedParts } from "./parts/inherited.js";
import { describeEnding, nextParts } from "./parts/next.js";
import { commitsPart, planParts, referenceParts, taskParts } from "./parts/plans.js";
import { summaryParts } from "./parts/summary.js";
import { code } from "./quote.js";
import { type CaptureInput, type Scene, setScene } from "./scene.js";
import { gatherTurns } from "./words/gather.js";
import { userPart } from "./words/user-part.js";

export interface Captured {
  handoff: RedactedHandoff;
  /** The kinds of secret that were removed, sorted. */
  kinds: string[];
  warnings: string[];
}

const recallHint = "`baton recall <this handoff> KEYWORDS` finds it in the transcript.";

/** What Baton adds to a draft that has used up the budget. */
const leastAddition = 2000;

function isAim({ role }: { role: Role }): boolean {
  return role === "goal" || role === "acceptance" || role === "constraints";
}

function introOf(scene: Scene): Part {
  const { since, missing, scrub } = scene;
  const sentences = [
    `${describeEnding(scene)}. ${capturedNote}`,
    since && `This is only what happened after the handoff ${code(scrub.typed(since))}.`,
    ...missing
      .slice(-3)
      .map(
        (id) =>
          `The session received the handoff ${code(scrub.typed(id))}, which could not be read: what it said is missing here.`,
      ),
  ];
  return fixedPart({ role: "other", heading: "", text: sentences.filter(Boolean).join(" ") });
}

export function describeExcess(size: number, budget: number): string {
  return `The handoff's size is ${size}, which is over the budget of ${budget}: what remains is the draft, or the least that a handoff holds.`;
}

function compose(scene: Scene, base: Handoff, parts: readonly Part[], limit: Limit): Captured {
  const head = redactHandoff(base);
  let { budget } = limit;
  let result = redactHandoff(assemble(head.handoff, parts, limit, recallHint));
  // Quotations that were harmless apart can look like a secret together, and its mark may be longer.
  for (
    let tries = 0;
    tries < 3 && result.kinds.length > 0 && limit.measure(result.handoff) > limit.budget;
    tries++
  ) {
    budget -= limit.measure(result.handoff) - limit.budget;
    result = redactHandoff(assemble(head.handoff, parts, { ...limit, budget }, recallHint));
  }
  const size = limit.measure(result.handoff);
  const warnings = [
    ...scene.digest.session.warnings,
    ...scene.missing.map(
      (id) =>
        `The session received the handoff ${scene.scrub.typed(id)}, which could not be read, so nothing of it is carried forward.`,
    ),
    ...(size > scene.budget ? [describeExcess(size, scene.budget)] : []),
  ];
  const kinds = [...new Set([...scene.scrub.kinds, ...head.kinds, ...result.kinds])].sort();
  return { handoff: result.handoff, kinds, warnings };
}

/** Composes a handoff from a session alone. */
export function captureHandoff(input: CaptureInput): Captured {
  const scene = setScene(input);
  const turns = gatherTurns(scene);

  const inherited = inheritedParts(scene);

  const parts = [
    introOf(scene),
    ...inherited.filter(isAim),
    userPart(turns, { budget: input.budget }),
    ...nextParts(scene, turns),
    ...commandParts(scene),
    filesPart(scene),
    commitsPart(scene),
    ...taskParts(scene),
    ...planParts(scene),
    deadEndsPart(scene),
    ...inherited.filter((part) => !isAim(part)),
    ...referenceParts(scene),
    ...agentParts(scene, turns),
    ...summaryParts(scene, turns),
  ];
  return compose(scene, describeSession(scene, turns), parts, input);
}

/** Adds the session's facts to a draft, which stays whole. */
export function completeDraft(draft: Handoff, input: CaptureInput): Captured {
  const redacted = redactHandoff(draft);
  const scene = setScene(input, redacted.handoff);
  for (const kind of redacted.kinds) scene.scrub.kinds.add(kind);
  const { sections, title, summary, keywords } = redacted.handoff;
  const turns = gatherTurns(scene);
  const facts = describeSession(scene, turns);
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
  // Only these roles are as safe from the next capture's cuts as the user's own section.
  const rules = oneLine(
    sections
      .flatMap(({ role, text }) => (role === "user" || isAim({ role }) ? text.replace(/^[ >]+/gm, "") : []))
      .join("\n"),
  );
  const isQuoted = ({ text }: { text: string }): boolean =>
    text.length >= 20 && rules.includes(oneLine(text));
  const parts = [
    ...sections.map(fixedPart),
    userPart(turns, { budget: budget - input.measure(base), isQuoted }),
    ...commandParts(scene),
    filesPart(scene),
    commitsPart(scene),
    ...taskParts(scene),
    ...inheritedParts(scene).filter(
      ({ role }) => role === "constraints" || role === "failed" || role === "files",
    ),
    ...referenceParts(scene),
  ];
  return compose(scene, base, parts, { budget, measure: input.measure });
}
