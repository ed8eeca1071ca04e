import { posix } from "node:path";
import type { CaptureContext } from "./context.js";
import type { SessionDigest } from "./digest/types.js";
import { liveStart } from "./parts/ending.js";
import { touchedFiles } from "./parts/files.js";
import { plansOf } from "./parts/plans.js";
import { areTasksOvertaken, openTasks } from "./parts/tasks.js";
import { someOf } from "./quote.js";
import { findNewWork, proseOf, requestsSince, tidyTitle } from "./words/requests.js";
import { widthOf } from "./words/terms.js";
import { questionMark, type Turn } from "./words/turn.js";

/** After this many further requests, such as "yes, do that", the one that named the work may name finished work. */
const staleTitle = 2;
const intention =
  /(?:^|[.!] )I(?:['’]m| am|['’]ll| will) (?!(?:not|check|look|read|inspect|start|go|first|take|see)\w*\b)([a-z].{20,}?)(?=[.:;,] |\.?$)/m;

/** What the agent said that it is doing in the live turn. */
function statedWork(context: CaptureContext): string | undefined {
  const { digest, redactor } = context;
  const start = liveStart(digest);
  const task =
    (digest.tasks?.at ?? 0) > start && !areTasksOvertaken(digest)
      ? openTasks(context).find(({ status }) => status === "active")
      : undefined;
  const said = digest.messages
    .filter(({ at }) => at > start)
    .slice(0, 3)
    .map(({ text }) => redactor.redactOutput(text));
  const work = task ? redactor.redactOutput(task.title) : intention.exec(said.join("\n"))?.[1];
  return work && tidyTitle(work);
}

/** Whether the work that was asked for at this position was committed, or left for a new branch. */
function isClosed(digest: SessionDigest, askedAt: number): boolean {
  const start = liveStart(digest);
  const nextAt = digest.turns.find(({ at }) => at > askedAt && at > (digest.turns[0]?.at ?? 0))?.at ?? start;
  return (
    digest.commits.some(({ at }) => at > askedAt && at < start) ||
    digest.runs.some(({ at, key }) => at > nextAt && /\bgit (?:checkout -b|switch -c) /.test(key))
  );
}

/** Whether a question had its answer in words alone, before the live turn began to change files. */
function isAnswered(digest: SessionDigest, { turn, title }: { turn: Turn; title: string }): boolean {
  const [askedAt, start] = [turn.at ?? 0, liveStart(digest)];
  const edits = digest.steps.filter(
    (step) => step.type === "file" && step.action !== "read" && step.at > askedAt,
  );
  return questionMark.test(title) && askedAt < start && (edits[0]?.at ?? 0) > start;
}

/** What the live turn shows of its work: the files that it changes, or else the request that began it. */
function shownWork(context: CaptureContext, turns: readonly Turn[]): string | undefined {
  const start = liveStart(context.digest);
  const names = touchedFiles(context)
    .filter(({ at }) => at > start)
    .map(({ path }) => context.redactor.redact(posix.basename(path)));
  if (names.length > 0) return tidyTitle(`Changes to ${someOf([...new Set(names)], 2)}`);
  return turns
    .filter(({ at = 0 }) => at >= start)
    .flatMap((turn) => proseOf(turn).slice(0, 3).map(tidyTitle))
    .find((sentence) => widthOf(sentence) >= 12);
}

/** The work in hand: the plan in progress, the latest request that began new work, or else what opened it. */
export function titleOf(context: CaptureContext, turns: readonly Turn[]): string {
  const { digest, redactor } = context;
  if (context.sinceTitle) return tidyTitle(redactor.redact(context.sinceTitle));
  const newWork = findNewWork(turns);
  const plan = plansOf(context, turns).findLast(({ at, isPast }) => !isPast || at > (newWork?.turn.at ?? 0));
  const heading =
    plan && tidyTitle(/^#{1,2} (?:Plan ?[:：] ?)?(.+)/m.exec(plan.text.slice(0, 200))?.[1] ?? "");
  if (heading && !/^(?:plan|context|summary|overview|goal|problem|step\b.*)$/i.test(heading)) return heading;
  const isOld = requestsSince(turns, newWork?.turn.at ?? 0) >= staleTitle;
  const stated = isOld ? statedWork(context) : undefined;
  if (stated) return stated;
  const isOver =
    (isOld && isClosed(digest, newWork?.turn.at ?? 0)) || (newWork && isAnswered(digest, newWork));
  const shown = isOver ? shownWork(context, turns) : undefined;
  if (shown) return shown;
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
