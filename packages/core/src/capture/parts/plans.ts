import type { Task } from "../../adapter/sessions.js";
import { countOf, oneLine } from "../../system/index.js";
import { type Item, listPart, type Part } from "../budget.js";
import type { CaptureContext } from "../context.js";
import { showPath } from "../paths.js";
import { phrases } from "../phrases.js";
import { code, quoted } from "../quote.js";
import { nthIn, priorityOf, type Tier } from "../weights.js";
import { touchedFiles } from "./files.js";
import { passagePart } from "./passage.js";

const essentialTasks = 3;
/** In requests by the user. */
const staleAfter = 3;

/** The one in progress first. */
export function openTasks({ digest }: CaptureContext): Task[] {
  const list = digest.tasks?.list ?? [];
  return [
    ...list.filter(({ status }) => status === "active"),
    ...list.filter(({ status }) => status === "open"),
  ];
}

/** Whether the user has moved on so far since the agent last touched its list that it may be abandoned. */
export function tasksAreStale({ digest: { tasks, turns } }: CaptureContext): boolean {
  return turns.filter(({ at, via }) => !via && at > (tasks?.at ?? at)).length >= staleAfter;
}

export function taskParts(context: CaptureContext): Part[] {
  const show = (text: string, max: number): string => quoted(context.redactor.redactOutput(text), max);
  const open = openTasks(context)
    .filter(({ title }) => !context.isKnown(title))
    .map(({ title, description, status }, index): Item => {
      const text = `${show(title, 200)}${status === "active" ? " (in progress)" : ""}`;
      const priority = nthIn(
        index < essentialTasks ? "essential" : "state",
        index < essentialTasks ? index + 2 : index / 10,
      );
      if (!description || description === title) return { text, priority };
      return {
        text,
        priority,
        fuller: { text: `${text}: ${show(description, 500)}`, priority: nthIn("state", 1 + index / 2) },
      };
    });
  const done = (context.digest.tasks?.list ?? []).filter(
    ({ status, title }) => status === "done" && !context.isKnown(title),
  );
  return [
    listPart(
      "remaining",
      `Open tasks${tasksAreStale(context) ? " (not updated for several turns)" : ""}`,
      "open task",
      open,
    ),
    listPart(
      "done",
      "Tasks that the agent marked done",
      "finished task",
      done.map(({ title }, index) => ({
        text: show(title, 200),
        priority: nthIn("state", done.length - index + 3),
      })),
    ),
  ];
}

/** A parent's open task stays until this session's list has it. */
export function carryTask(item: string, { digest }: CaptureContext): string | undefined {
  return digest.tasks?.list.some(({ title }) => item.includes(oneLine(title))) ? undefined : item;
}

export function planParts(context: CaptureContext): Part[] {
  const { plans, session, turns } = context.digest;
  return plans.map(({ at, text, approved, path }) => {
    const edited = touchedFiles(context.digest, context.tree).filter(
      (file) => !file.local && file.at > at,
    ).length;
    const hasMovedOn = session.ending === "finished" || turns.some((turn) => !turn.via && turn.at > at);
    // A plan that has been worked through is background. One that is under way is the work.
    const isBackground = edited > 0 && hasMovedOn && openTasks(context).length === 0;
    const lead = [
      edited > 0 && `Work on it has begun or is done: ${countOf(edited, "file")} changed after it.`,
      path && `In full: ${showPath(path, context)}`,
    ];
    return passagePart({
      role: approved ? "decisions" : "other",
      heading: approved
        ? "Decision: the plan that the user approved"
        : "The agent's plan (not approved, as far as the transcript shows)",
      lead: lead.filter(Boolean).join(" "),
      text: context.redactor.redactOutput(text),
      noun: approved ? "the approved plan" : "the proposed plan",
      tier: "state",
      length: isBackground ? 800 : 2000,
      outline: true,
    });
  });
}

export function commitsPart(context: CaptureContext): Part {
  const commits =
    context.commits?.length && !context.since ? context.commits : context.digest.commits.toReversed();
  return listPart("done", "Commits", "commit", [
    ...context.digest.pullRequests
      .filter(({ url }) => !context.isKnown(url))
      .map(({ url }) => ({
        group: "Pull request",
        text: code(context.redactor.redactOutput(url)),
        priority: priorityOf("state"),
      })),
    ...commits
      .filter(({ hash }) => !hash || !context.isKnown(hash.slice(0, 7)))
      .slice(0, 100)
      .map(({ hash, subject }, index) => ({
        text: `${hash ? `${code(hash.slice(0, 7))} ` : ""}${quoted(context.redactor.redactOutput(subject), 120)}`,
        priority: nthIn("state", index),
      })),
  ]);
}

export function referenceParts(context: CaptureContext): Part[] {
  const { instructions, reads, files, skills } = context.digest;
  const paths = (group: string, list: readonly string[], tier: Tier): Item[] =>
    [...new Set(list.map((path) => showPath(path, context)))]
      .filter((text) => !context.isKnown(text))
      .map((text, index) => ({ group, text, priority: nthIn(tier, index) }));
  const read =
    files.length > 0
      ? []
      : reads
          .map(({ path }) => path)
          .reverse()
          .slice(0, 20);
  return [
    listPart(
      "skills",
      "Skills",
      "skill",
      skills
        .filter(({ name }) => !context.isKnown(name))
        .map(({ name }) => ({
          group: "Used in this session",
          text: code(context.redactor.redactOutput(name), 80),
          priority: nthIn("state", 1),
        })),
    ),
    listPart("references", "References", "reference", [
      ...paths("Instruction files that applied", instructions, "essential"),
      ...paths(phrases.filesRead, read, "spare"),
    ]),
  ];
}

/** What a parent read is no guide to what the next session needs. */
export function carryReference(item: string): string | undefined {
  return item.startsWith(`${phrases.filesRead}:`) ? undefined : item;
}
