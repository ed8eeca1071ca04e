import { type Handoff, type Role, type Section, usualHeadings } from "../../model/index.js";
import { newestEntry } from "./journal.js";
import { senseOf } from "./meaning.js";
import { type Copy, type Finder, firstRow, item, labelled, search, sentenceWith } from "./passages.js";
import type { Meaning } from "./vocabulary/index.js";
import { consistsOf } from "./words.js";

const firstItemOf = "the first item of";

function meaningOf({ heading, role }: Section): Meaning {
  const sense = senseOf(heading);
  return sense?.role === role ? sense.meaning : role;
}

/** Other formats demand a next action, so the list of what remains lends its first item, under a heading that says so. */
function firstRemaining(sections: readonly Section[]): Copy | undefined {
  const lists = sections.filter((section) => meaningOf(section) === "remaining");
  const first =
    search(lists, item(/^(?:[-*+•]|\d{1,3}[.)]|#{2,6}) /)) ??
    search(lists, firstRow) ??
    search(lists, item(/^[^\s|-]/));
  return first && { text: first.text, from: `${firstItemOf} ${first.from}` };
}

function findNext({ sections: all, title, summary, focus }: Handoff): Copy | undefined {
  const silent: readonly Role[] = ["user", "failed", "constraints", "next"];
  const sections = newestEntry(title, all).filter(({ role }) => !silent.includes(role));
  const heads: Section[] = [
    { role: "other", heading: "summary", text: summary.replaceAll("; ", "\n\n") },
    { role: "other", heading: "title", text: title.replace(/[;—–] ?/g, "\n\n") },
  ];
  const nextLabel = labelled((sense) => sense.meaning === "next" && sense.exact);
  return (
    search(sections, nextLabel) ??
    (focus ? { text: focus, from: "the recorded focus" } : undefined) ??
    search(heads, nextLabel) ??
    search([...sections, ...heads], sentenceWith("nextOpeners")) ??
    firstRemaining(sections)
  );
}

/** A title without a leading "Handoff:". Empty when it says nothing about the work. */
export function subjectOfTitle(title: string): string {
  const isBoilerplate = (text: string): boolean => consistsOf(text, "handoff", "boilerplate");
  if (isBoilerplate(title.replace(/(?<=\d:\d\d) [A-Z]{2,4}\b/, ""))) return "";
  const [, lead = "", rest = title] = /^(\p{L}.{0,60}?)(?:: |：| [—–-] )(.+)$/u.exec(title) ?? [];
  if (lead !== "" && isBoilerplate(lead)) return rest.trim();
  return lead !== "" && consistsOf(rest, "handoff", "boilerplate") && /\p{L}/u.test(rest) ? lead : title;
}

/** With nothing else to say what the work is, a sentence will do, the goal of the next step, or an opening "Context". */
function lastResortGoal(sections: readonly Section[], goalLabel: Finder): Copy | undefined {
  const ahead = sections.filter(({ role }) => role === "next" || role === "remaining");
  const opening = sections.filter(({ heading }) => heading !== "").slice(0, 1);
  const context = opening.filter(({ heading }) => senseOf(heading)?.meaning === "context");
  const notes = sections.filter(({ role }) => role === "other");
  // Under "Context", a list holds facts such as the branch.
  const paragraph = item(/^\p{L}(?![^:：]{0,30}[:：]\s*\S+$)/u);
  return search(notes, sentenceWith("goalOpeners")) ?? search(ahead, goalLabel) ?? search(context, paragraph);
}

function findGoal({ sections, title, summary }: Handoff): Copy | undefined {
  // A goal inside a step is that step's own.
  const general = sections.filter(({ role }) => role === "other");
  const subject = subjectOfTitle(title);
  const goalLabel = labelled((sense) => sense.meaning === "goal" && sense.exact);
  const isSaid = sections.some(({ role, text }) => role === "goal" && text.includes(subject));
  return (
    search(general, goalLabel) ??
    (subject && !isSaid ? { text: subject, from: "the title" } : undefined) ??
    (summary && !isSaid ? { text: summary, from: "the summary" } : undefined) ??
    (sections.some(({ role }) => role === "goal") ? undefined : lastResortGoal(sections, goalLabel))
  );
}

function toSections(role: "goal" | "next", copy: Copy | undefined): Section[] {
  return copy ? [{ role, heading: `${usualHeadings[role]} (from ${copy.from})`, text: copy.text }] : [];
}

/** Whether Baton took this next action from a list of work, for want of one that the writer chose. */
export function isFirstItem({ heading }: Section): boolean {
  return heading.startsWith(`${usualHeadings.next} (from ${firstItemOf} `);
}

/**
 * Gives a foreign document the goal and next action that it states only in passing. Each is copied into a
 * section whose heading names its origin. That section then exists, so no later reading copies it again.
 */
export function surfaceRoles(handoff: Handoff): Handoff {
  const filled = handoff.sections.filter(({ text }) => text !== "");
  // "Mission complete" only mentions a goal.
  const hasGoal = filled.some(
    (section) => meaningOf(section) === "goal" && senseOf(section.heading)?.exact !== false,
  );
  const hasNext = newestEntry(handoff.title, filled).some((section) => meaningOf(section) === "next");
  const goal = toSections("goal", hasGoal ? undefined : findGoal(handoff));
  const next = toSections("next", hasNext ? undefined : findNext(handoff));
  return { ...handoff, sections: [...afterOpening(handoff.sections, goal), ...next] };
}

/** Puts sections first, but behind any text that stands before the first heading. */
export function afterOpening(sections: readonly Section[], added: readonly Section[]): Section[] {
  const opening = sections[0]?.heading === "" ? 1 : 0;
  return [...sections.slice(0, opening), ...added, ...sections.slice(opening)];
}
