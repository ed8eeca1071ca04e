import type { Handoff, Section } from "../../model/index.js";
import { newestEntry } from "./journal.js";
import { indentOf, linesOf, listItem } from "./lines.js";
import { type Naming, namingOfNext, senseOf } from "./meaning.js";
import { isFirstItem } from "./surface.js";
import { saysNothing } from "./words.js";

/** The next step that a handoff's writer stated. */
export interface Advice {
  /** Of the section that holds it. */
  heading: string;
  /** The section, or its first steps, with none of them cut. Absent when even the first is too long to repeat, or several sections have this heading. */
  text?: string;
  /** Whether the section goes on after `text`. */
  continues: boolean;
}

const maxLength = 1500;
const finished = /^[^\p{L}]*(?:\[[xX]\]|~~|✅)/u;

/** Paragraphs and list items, each with what stands below it. One that announces what follows keeps all of that. */
function stepsOf(text: string): string[] {
  const steps: string[][] = [];
  let isAnnounced = false;
  let previous = "";
  for (const { text: line, fenced } of linesOf(text)) {
    const isOuter = !fenced && line.trim() !== "" && indentOf(line) === 0;
    const step = steps.at(-1);
    const isItem = listItem.test(line);
    const announces = /[:：]\**$|^#|^\*\*[^*]*\*\*$/.test(
      step?.findLast((each) => each.trim() !== "")?.trim() ?? "",
    );
    if (isOuter) isAnnounced = (announces && !listItem.test(step?.[0] ?? "")) || (isAnnounced && isItem);
    if (!step || (isOuter && !isAnnounced && (isItem || previous.trim() === ""))) steps.push([line]);
    else if (!(isAnnounced && isItem && finished.test(line))) step.push(line);
    previous = line;
  }
  return steps
    .map((lines) => lines.join("\n").trim())
    .filter((step) => /[\p{L}\p{N}]/u.test(step) && !finished.test(step));
}

/** The steps under one subheading are one step. */
function groupUnderHeadings(steps: readonly string[]): string[] {
  const levelOf = (step: string): number => /^#+(?= )/.exec(step)?.[0].length ?? Infinity;
  const groups: { level: number; steps: string[] }[] = [];
  for (const step of steps) {
    const open = groups.at(-1);
    if (open && levelOf(step) > open.level) open.steps.push(step);
    else groups.push({ level: levelOf(step), steps: [step] });
  }
  return groups.map((group) => group.steps.join("\n"));
}

function adviceIn({ heading, text }: Section, lead: string): Advice | undefined {
  const steps = groupUnderHeadings(stepsOf(text));
  if (steps.length === 0 || saysNothing(steps.join(" "))) return undefined;
  let length = 0;
  const taken = steps.filter((step) => {
    length += step.length + 1;
    return length <= maxLength;
  });
  return {
    heading,
    text: taken.length > 0 ? lead + taken.join("\n") : undefined,
    continues: taken.length < steps.length,
  };
}

/** Only from a place that plainly states the next step. A list of open work, or a guide to resuming, names none. */
export function findAdvice({ title, sections, focus }: Handoff): Advice | undefined {
  const stated = newestEntry(title, sections).filter(
    (section) => section.role === "next" && section.text !== "" && !isFirstItem(section),
  );
  // A format may give the role to a heading that the vocabulary reads otherwise.
  const named = (naming: Naming): Section | undefined =>
    stated.find(
      ({ heading }) => naming === (senseOf(heading)?.role === "next" ? namingOfNext(heading) : "alone"),
    );
  const plain = named("alone");
  // An undated journal repeats its heading, and nothing says which entry is the newest.
  const isRepeated = stated.some(({ heading, text }) => heading === plain?.heading && text !== plain.text);
  if (plain) return isRepeated ? { heading: plain.heading, continues: true } : adviceIn(plain, "");
  if (focus) return { heading: "", text: focus, continues: false };
  // A heading such as "Next: the couriers" is part of the step.
  const section = named("part") ?? named("words");
  return section && adviceIn(section, `${section.heading}: `);
}
