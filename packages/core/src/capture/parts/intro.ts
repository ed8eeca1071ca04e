import type { Handoff } from "../../model/index.js";
import { countOf } from "../../system/index.js";
import { checkoutOf } from "../checkout.js";
import type { CaptureContext } from "../context.js";
import { fixedPart, type Part } from "../part.js";
import { below, folderOf, locate, showLocated, topOf } from "../paths.js";
import { phrases } from "../phrases.js";
import { code, someOf } from "../quote.js";
import { describeEnding } from "./ending.js";

/** The folder and branch, and what the handoff's paths are relative to. */
function describePlace(context: CaptureContext): string {
  const { otherTree, redactor } = context;
  const show = (text: string): string => code(redactor.redact(text), 300);
  if (otherTree) {
    const other = showLocated(locate(otherTree, context), context);
    return `The latest work was not in the session's own folder but in ${other}: commands ran there, and paths are relative to it.`;
  }
  const { branch } = checkoutOf(context);
  const onBranch = branch && branch !== "HEAD" ? `, on branch ${show(branch)}` : "";
  const [top, folder] = [topOf(context), folderOf(context)];
  const inside = below(top, folder) ?? ".";
  if (inside === ".") return folder === "." ? "" : `The session worked in ${show(folder)}${onBranch}.`;
  return `The session worked in the folder ${show(inside)}${onBranch}. Commands ran there, and files are named from ${show(top)}.`;
}

/** A rebase or merge that has stopped, and the files in conflict. */
export function describeGitState({ tree, redactor }: CaptureContext): string {
  const conflicts = (tree?.conflicts ?? []).map((path) => code(redactor.redact(path), 300));
  const files = conflicts.length > 0 ? `unresolved conflicts in ${someOf(conflicts, 10)}` : "";
  if (!tree?.operation) return files && `Git has ${files}.`;
  const { kind, branch } = tree.operation;
  const of = branch ? ` of ${code(redactor.redact(branch))}` : "";
  return `A git ${kind}${of} is under way and has stopped, with ${files || "no conflict left"}.`;
}

export function describeBranchesLeftOut({ digest }: CaptureContext): string {
  const { turnsLeftOut = 0 } = digest.session;
  return turnsLeftOut > 0
    ? `Left out: ${countOf(turnsLeftOut, "turn")} of the user's on a rewound or parallel branch of the conversation.`
    : "";
}

export function introPart(context: CaptureContext): Part {
  const { since, missing, redactor, digest, host } = context;

  const lines = [
    `${describeEnding(context)}. ${phrases.captured}`,
    describePlace(context),
    describeGitState(context),
    digest.recordsResults === false &&
      `${host.label} records calls without their results, so no step below is known to have succeeded.`,
    digest.summary?.replacesTurns &&
      "The transcript begins after a compaction. What was asked and done before it, the real opening request too, is known only from the agent's summary.",
    describeBranchesLeftOut(context),
    since && `This is only what happened after the handoff ${code(redactor.redact(since))}.`,
    ...missing
      .slice(-3)
      .map(
        (id) =>
          `The session received the handoff ${code(redactor.redact(id))}, which could not be read: what it said is missing here.`,
      ),
  ];
  return fixedPart({ role: "other", heading: "", text: lines.filter(Boolean).join("\n") });
}

export function isCapture({ sections }: Handoff): boolean {
  return sections.some(({ text }) => text.includes(phrases.captured));
}
