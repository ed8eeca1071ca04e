import type { Handoff, Status, Workspace } from "../model/index.js";
import { clip, countOf, oneLine } from "../system/index.js";
import type { CaptureContext } from "./context.js";
import { keywordsOf } from "./keywords.js";
import { detectLanguage } from "./language.js";
import { describeEnding } from "./parts/ending.js";
import { sessionFiles } from "./parts/files.js";
import { pendingQuestion } from "./parts/next.js";
import { plansOf } from "./parts/plans.js";
import { quoted } from "./quote.js";
import { findNewWork, proseOf, tidyTitle } from "./words/requests.js";
import { widthOf } from "./words/terms.js";
import { latestRequest, type Turn } from "./words/turn.js";

/** The work in hand: the plan in progress, the latest request that began new work, or else what opened it. */
function titleOf(context: CaptureContext, turns: readonly Turn[]): string {
  const { digest, redactor } = context;
  if (context.sinceTitle) return tidyTitle(redactor.redact(context.sinceTitle));
  const newWork = findNewWork(turns);
  const plan = plansOf(context, turns).findLast(({ at, isPast }) => !isPast || at > (newWork?.turn.at ?? 0));
  const heading =
    plan && tidyTitle(/^#{1,2} (?:Plan ?[:：] ?)?(.+)/m.exec(plan.text.slice(0, 200))?.[1] ?? "");
  if (heading && !/^(?:plan|context|summary|overview|goal|problem|step\b.*)$/i.test(heading)) return heading;
  if (newWork) return newWork.title;
  const parent = context.parents.at(-1);
  // One turn may come before the handoff: the one that asked for it.
  const beganWithParent = parent && digest.turns.filter(({ at }) => at < parent.at).length <= 1;
  if (beganWithParent && parent.handoff.title) return tidyTitle(redactor.redact(parent.handoff.title));
  const order = turns.length === 0 ? digest.steps.find((step) => step.type === "notice") : undefined;
  const opening = order ? [{ number: 0, text: redactor.redactOutput(order.text) }] : turns.slice(0, 5);
  const sentences = opening.flatMap((turn) => proseOf(turn).slice(0, 3).map(tidyTitle));
  const title = sentences.find((sentence) => widthOf(sentence) >= 12) ?? (digest.summary ? "" : sentences[0]);
  const { tasks, turns: own } = digest;
  // "Take a look at review.md" alone would hide the job that grew out of it.
  const isOutgrown =
    tasks && tasks.list.length >= 8 && tasks.at > (own[1]?.at ?? tasks.at) && widthOf(title ?? "") < 45;
  if (title && isOutgrown) return `${title}, then a list of ${tasks.list.length} tasks`;
  return title || `${context.host.label} session ${context.shortId ?? digest.session.id}`;
}

function summaryOf(context: CaptureContext, turns: readonly Turn[], title: string): string {
  const files = sessionFiles(context.digest, context.tree).length;
  const ending = `${describeEnding(context)}${files > 0 ? ` with ${countOf(files, "file")} changed` : ""}`;
  const latest = latestRequest(turns);
  const request = latest && oneLine(proseOf(latest).join("") || latest.text);
  if (!request || request.includes(title.replace(/…$/, ""))) return `${ending}.`;
  const words = quoted(clip(request, 60), 60);
  return `${ending}; the user last said ${words}${/[.!?…。！？]”$/.test(words) ? "" : "."}`;
}

function statusOf(context: CaptureContext): Status {
  if (pendingQuestion(context)) return "blocked";
  const { ending } = context.digest.session;
  return ending === "finished" || ending === "interrupted" ? "paused" : "in_progress";
}

function workspaceOf({ tree, digest: { session } }: CaptureContext): Workspace {
  return tree?.identity ?? withoutAbsent({ cwd: session.cwd, branch: session.branch, head: session.commit });
}

export function withoutAbsent<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;
}

/** A capture without its sections. */
export function metadataOf(context: CaptureContext, turns: readonly Turn[]): Handoff {
  const { session } = context.digest;
  const title = titleOf(context, turns);
  const prose = [...turns.slice(0, 20), ...turns.slice(20).slice(-60)].flatMap((turn) =>
    proseOf(turn).slice(0, 20),
  );
  const handoff: Handoff = withoutAbsent({
    version: 1,
    title,
    summary: summaryOf(context, turns, title),
    keywords: keywordsOf(context, title, prose),
    createdAt: context.createdAt,
    focus: context.focus,
    status: statusOf(context),
    language: detectLanguage(prose.join("\n")) ?? context.parents.at(-1)?.handoff.language,
    source: { host: context.host.name, sessionId: session.id, transcript: session.path, kind: "capture" },
    parent: context.parentId,
    workspace: workspaceOf(context),
    sections: [],
  });
  if (context.measure(handoff) <= context.budget / 3) return handoff;
  // In a small budget the metadata is shortened, to leave room for the body.
  const workspace = withoutAbsent({ ...handoff.workspace, files: undefined });
  return {
    ...handoff,
    summary: `${describeEnding(context)}.`,
    keywords: handoff.keywords.slice(0, 3),
    workspace,
  };
}
