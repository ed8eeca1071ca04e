import type { Handoff, Status, Workspace } from "../model/index.js";
import { clip, countOf, oneLine } from "../system/index.js";
import type { CaptureContext } from "./context.js";
import { keywordsOf } from "./keywords.js";
import { detectLanguage } from "./language.js";
import { sortFailures } from "./parts/failures.js";
import { sessionFiles } from "./parts/files.js";
import { describeEnding } from "./parts/intro.js";
import { pendingQuestion } from "./parts/next.js";
import { quoted } from "./quote.js";
import { segmentsOf } from "./words/segments.js";
import { widthOf } from "./words/terms.js";
import type { Turn } from "./words/turn.js";

const maxTitle = 70;

/** What the user wrote in a turn, without what they pasted. */
function proseOf({ text }: Turn): string[] {
  return segmentsOf(text.slice(0, 5000)).flatMap((segment) => (segment.pasted ? [] : segment.text));
}

function tidyTitle(sentence: string): string {
  const bare = oneLine(
    sentence.replace(/<REDACTED>|\[(?:image|…)[^\]]{0,40}\]|[`*<>]/gi, " ").replace(/^[\s#+-]+/, ""),
  )
    .replace(/^(?:(?:ok(?:ay)?|so|hey|hi),? )*(?:(?:can|could|would) you )?(?:please )?(?=\S+ \S+ \S)/i, "")
    .replace(/HANDOFF (?=[A-Z])/g, "Handoff ")
    .replace(/[.。:：,\s#]{1,20}$/, "");
  if (widthOf(bare) <= maxTitle) return bare;
  const brief = bare.replace(/^\/[\w:-]+ /, "").replace(/(?<!\S)[\w./-]*\/(?=[\w-]+\.\w)/g, "");
  const limit = Math.floor((maxTitle * brief.length) / widthOf(brief));
  return brief.length <= limit ? brief : clip(brief, limit).replace(/[,;:]? \S{0,15}…$/, "…");
}

/** From the first sentence that says enough to name the work. */
function titleOf(context: CaptureContext, turns: readonly Turn[]): string {
  if (context.sinceTitle) return tidyTitle(context.redactor.redact(context.sinceTitle));
  const parent = context.parents.at(-1);
  // One turn may come before the handoff: the one that asked for it.
  const beganWithParent = parent && context.digest.turns.filter(({ at }) => at < parent.at).length <= 1;
  if (beganWithParent && parent.handoff.title)
    return tidyTitle(context.redactor.redact(parent.handoff.title));
  const [plan] = context.digest.plans;
  if (plan && context.digest.turns[0]?.via === "plan-approval" && plan.at < context.digest.turns[0].at) {
    const heading = /^#{1,2} (?:Plan ?: )?(.+)/m.exec(context.redactor.redactOutput(plan.text))?.[1];
    if (heading) return tidyTitle(heading);
  }
  const sentences = turns.slice(0, 5).flatMap((turn) => proseOf(turn).slice(0, 3).map(tidyTitle));
  const title =
    sentences.find((sentence) => widthOf(sentence) >= 12) ?? (context.digest.summary ? "" : sentences[0]);
  const { tasks, turns: own } = context.digest;
  // "Take a look at review.md" alone would hide the job that grew out of it.
  const isOutgrown =
    tasks && tasks.list.length >= 8 && tasks.at > (own[1]?.at ?? tasks.at) && widthOf(title ?? "") < 45;
  if (title && isOutgrown) return `${title}, then a list of ${tasks.list.length} tasks`;
  return title || `${context.host.label} session ${context.shortId ?? context.digest.session.id}`;
}

function summaryOf(context: CaptureContext, turns: readonly Turn[]): string {
  const files = sessionFiles(context.digest, context.tree).length;
  const failures = sortFailures(context.digest).standing.length;
  const latest = turns.at(-1);
  const request = latest && (proseOf(latest).join("") || latest.text);
  const state = [
    files > 0 && `${countOf(files, "file")} changed`,
    failures > 0 && `${countOf(failures, "failed command")}`,
  ].filter(Boolean);
  const ending = `${describeEnding(context)}${state.length > 0 ? ` with ${state.join(" and ")}` : ""}`;
  if (!request) return `${ending}.`;
  const words = quoted(clip(oneLine(request), 80), 80);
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
    summary: summaryOf(context, turns),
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
