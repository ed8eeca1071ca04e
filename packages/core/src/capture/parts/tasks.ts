import type { Task } from "../../adapter/sessions.js";
import { oneLine } from "../../system/index.js";
import type { CaptureContext } from "../context.js";
import type { SessionDigest, Timed } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import { phrases } from "../phrases.js";
import { quoted } from "../quote.js";
import { nthIn } from "../weights.js";

const essentialTasks = 3;
/** In requests by the user. */
const staleAfter = 3;
/** In edits and commands. */
const overtakenAfter = 10;

/** Whether so much was done after the list's last change that it may no longer hold. */
export function areTasksOvertaken({ tasks, commits, files, runs }: SessionDigest): boolean {
  const since = (list: readonly Timed[]): number => list.filter(({ at }) => at > (tasks?.at ?? at)).length;
  return since(commits) > 0 || since(files) + since(runs) >= overtakenAfter;
}

/** The one in progress first. */
export function openTasks({ digest }: CaptureContext): Task[] {
  const list = digest.tasks?.list ?? [];
  return [
    ...list.filter(({ status }) => status === "active"),
    ...list.filter(({ status }) => status === "open"),
  ];
}

export function taskParts(context: CaptureContext): Part[] {
  const { tasks, doneTasks, turns } = context.digest;
  const show = (text: string, max: number): string => quoted(context.redactor.redactOutput(text), max);
  const isStale = turns.filter(({ at, via }) => !via && at > (tasks?.at ?? at)).length >= staleAfter;
  const isOvertaken = areTasksOvertaken(context.digest);
  const heading = isOvertaken ? phrases.overtakenTasksHeading : phrases.openTasksHeading;
  const open = openTasks(context)
    .filter(({ title }) => !context.isKnown(title))
    .map(({ title, description, status }, index): Item => {
      const text = `${show(title, 200)}${status === "active" && !isOvertaken ? " (in progress)" : ""}`;
      const priority = index < essentialTasks ? nthIn("essential", index + 2) : nthIn("state", index / 10);
      if (!description || description === title) return { text, priority };
      const fuller = {
        text: `${text}: ${show(description, 500)}`,
        priority: nthIn(isStale ? "findings" : "state", 1 + 2 * index),
      };
      return { text, priority, fuller };
    });
  const listed = new Set(tasks?.list.map(({ title }) => title));
  const done = doneTasks
    .filter(({ title }) => !context.isKnown(title))
    .map(({ title }, index, { length }) => ({
      text: show(title, 200),
      priority: nthIn(listed.has(title) ? "state" : "findings", (length - index) / 2),
    }));
  return [
    listPart("remaining", isStale ? phrases.staleTasksHeading : heading, "open task", open),
    listPart("done", phrases.doneTasksHeading, "finished task", done),
  ];
}

/** A parent's open task stays until this session's list has it. */
export function carryTask(item: string, { digest }: CaptureContext): string | undefined {
  const known = [...(digest.tasks?.list ?? []), ...digest.doneTasks];
  return known.some(({ title }) => item.includes(oneLine(title))) ? undefined : item;
}
