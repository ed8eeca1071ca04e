import type { Handoff, Status, Workspace } from "../model/index.js";
import { clip, countOf, oneLine } from "../system/index.js";
import { keywordsOf } from "./keywords.js";
import { detectLanguage } from "./language.js";
import { sortFailures } from "./parts/failures.js";
import { sessionFiles } from "./parts/files.js";
import { describeEnding, pendingQuestion } from "./parts/next.js";
import { quoted } from "./quote.js";
import type { Scene } from "./scene.js";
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
function titleOf(scene: Scene, turns: readonly Turn[]): string {
  if (scene.sinceTitle) return tidyTitle(scene.scrub.typed(scene.sinceTitle));
  const parent = scene.parents.at(-1);
  // One turn may come before the handoff: the one that asked for it.
  const beganWithParent = parent && scene.digest.turns.filter(({ at }) => at < parent.at).length <= 1;
  if (beganWithParent && parent.handoff.title) return tidyTitle(scene.scrub.typed(parent.handoff.title));
  const [plan] = scene.digest.plans;
  if (plan && scene.digest.turns[0]?.via === "plan-approval" && plan.at < scene.digest.turns[0].at) {
    const heading = /^#{1,2} (?:Plan ?: )?(.+)/m.exec(scene.scrub.seen(plan.text))?.[1];
    if (heading) return tidyTitle(heading);
  }
  const sentences = turns.slice(0, 5).flatMap((turn) => proseOf(turn).slice(0, 3).map(tidyTitle));
  const title =
    sentences.find((sentence) => widthOf(sentence) >= 12) ?? (scene.digest.summary ? "" : sentences[0]);
  const { tasks, turns: own } = scene.digest;
  // "Take a look at review.md" alone would hide the job that grew out of it.
  const isOutgrown =
    tasks && tasks.list.length >= 8 && tasks.at > (own[1]?.at ?? tasks.at) && widthOf(title ?? "") < 45;
  if (title && isOutgrown) return `${title}, then a list of ${tasks.list.length} tasks`;
  return title || `${scene.host.label} session ${scene.digest.session.id.slice(0, 8)}`;
}

function summaryOf(scene: Scene, turns: readonly Turn[]): string {
  const files = sessionFiles(scene.digest, scene.tree).length;
  const failures = sortFailures(scene.digest).standing.length;
  const latest = turns.at(-1);
  const request = latest && (proseOf(latest).join("") || latest.text);
  const state = [
    files > 0 && `${countOf(files, "file")} changed`,
    failures > 0 && `${countOf(failures, "failed command")}`,
  ].filter(Boolean);
  const ending = `${describeEnding(scene)}${state.length > 0 ? ` with ${state.join(" and ")}` : ""}`;
  if (!request) return `${ending}.`;
  const words = quoted(clip(oneLine(request), 80), 80);
  return `${ending}; the user last said ${words}${/[.!?…。！？]”$/.test(words) ? "" : "."}`;
}

function statusOf(scene: Scene): Status {
  if (pendingQuestion(scene)) return "blocked";
  const { ending } = scene.digest.session;
  return ending === "finished" || ending === "interrupted" ? "paused" : "in_progress";
}

function workspaceOf({ tree, digest: { session } }: Scene): Workspace {
  return tree?.identity ?? withoutAbsent({ cwd: session.cwd, branch: session.branch, head: session.commit });
}

export function withoutAbsent<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as Value;
}

/** A capture without its sections. */
export function describeSession(scene: Scene, turns: readonly Turn[]): Handoff {
  const { session } = scene.digest;
  const title = titleOf(scene, turns);
  const prose = [...turns.slice(0, 20), ...turns.slice(20).slice(-60)].flatMap((turn) =>
    proseOf(turn).slice(0, 20),
  );
  const handoff: Handoff = withoutAbsent({
    version: 1,
    title,
    summary: summaryOf(scene, turns),
    keywords: keywordsOf(scene, title, prose),
    createdAt: scene.createdAt,
    focus: scene.focus,
    status: statusOf(scene),
    language: detectLanguage(prose.join("\n")) ?? scene.parents.at(-1)?.handoff.language,
    source: { host: scene.host.name, sessionId: session.id, transcript: session.path, kind: "capture" },
    parent: scene.parentId,
    workspace: workspaceOf(scene),
    sections: [],
  });
  if (scene.measure(handoff) <= scene.budget / 3) return handoff;
  // In a small budget, what helps search and verify gives way to what the successor reads.
  const workspace = withoutAbsent({ ...handoff.workspace, files: undefined });
  return {
    ...handoff,
    summary: `${describeEnding(scene)}.`,
    keywords: handoff.keywords.slice(0, 3),
    workspace,
  };
}
