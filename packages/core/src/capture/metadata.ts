import type { Handoff, Status, Workspace } from "../model/index.js";
import { clip, countOf, oneLine } from "../system/index.js";
import { checkoutOf } from "./checkout.js";
import type { CaptureContext } from "./context.js";
import { keywordsOf } from "./keywords.js";
import { detectLanguage } from "./language.js";
import { describeEnding } from "./parts/ending.js";
import { sessionFiles } from "./parts/files.js";
import { pendingQuestion } from "./parts/next.js";
import { quoted } from "./quote.js";
import { titleOf } from "./title.js";
import { proseOf } from "./words/requests.js";
import { latestRequest, type Turn } from "./words/turn.js";

function summaryOf(context: CaptureContext, turns: readonly Turn[], title: string): string {
  // Only git can count the files: a transcript misses what the shell changed.
  const files = context.tree && !context.otherTree ? sessionFiles(context.digest, context.tree).length : 0;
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

function workspaceOf(context: CaptureContext): Workspace {
  return context.tree?.identity ?? withoutAbsent({ cwd: context.digest.session.cwd, ...checkoutOf(context) });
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
