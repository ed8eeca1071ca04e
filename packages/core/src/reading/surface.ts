import { type Handoff, type Section, usualHeadings } from "../model/index.js";
import { readLabel } from "./labels.js";
import { dedent, indentOf, joinLines, type Line, linePrefix, linesOf, listItem } from "./lines.js";
import { type Sense, senseOf } from "./meaning.js";
import { consistsOf, findTerms, saysNothing, wordList, wordsOf } from "./words.js";

/** Text for a missing section, and where it was copied from. */
interface Copy {
  text: string;
  from: string;
}

/** Finds text at one line of a section. */
type Finder = (line: string, below: () => string[]) => string | undefined;

const maxCopiedLines = 30;
const sentenceBreak = /(?<=[.!?]\*{0,2}) +(?=[\p{Lu}*])|(?<=。)/u;

/** The lines that belong to the one above them: its wrapped text, its sub-items, or the block that it announces. */
function continuation(lines: readonly Line[], at: number): string[] {
  const own = lines[at]?.text ?? "";
  const announces = /[:：]\**$|^#|^\*\*[^*]*\*\*$/.test(own.trim());
  const taken: string[] = [];
  for (const { text, fenced } of lines.slice(at + 1, at + 1 + maxCopiedLines)) {
    const started = taken.some((line) => line !== "");
    if (text.trim() === "" && !fenced && (started || !announces)) return taken;
    const isOuter = !fenced && text.trim() !== "" && indentOf(text) <= indentOf(own);
    if (isOuter && (listItem.test(own) || /^[#|]/.test(text))) return taken;
    if (isOuter && started === announces && !listItem.test(text) && readLabel(text)?.rest) return taken;
    taken.push(text);
  }
  // A code block that the limit would cut open stays out.
  const isCut = lines[at + maxCopiedLines]?.fenced && lines[at + 1 + maxCopiedLines]?.fenced;
  return isCut
    ? taken.slice(
        0,
        lines.slice(at + 1).findIndex(({ fenced }) => fenced),
      )
    : taken;
}

function search(sections: readonly Section[], find: Finder): Copy | undefined {
  for (const { heading, text: body } of sections) {
    const lines = linesOf(body);
    for (const [at, { text: line, fenced }] of lines.entries()) {
      const text = fenced ? undefined : find(line, () => dedent(continuation(lines, at)));
      if (text && !saysNothing(text))
        return { text, from: heading === "" ? "the opening text" : `“${heading}”` };
    }
  }
  return undefined;
}

/** A label at the start of a line, a bullet, a table row or a sentence. */
function labelled(accepts: (sense: Sense, isInline: boolean) => boolean): Finder {
  return (line, below) => {
    if (!/[:：|*]/.test(line)) return undefined;
    const row = line.replace(
      /^\|([^|]{1,60})\|([^|]+)\|\s*$/,
      (_, name, value) => `${name.trim()}: ${value}`,
    );
    const sentences = row.replace(linePrefix, "").replace(/^#+ /, "").split(sentenceBreak);
    for (const [index, sentence] of sentences.slice(0, 20).entries()) {
      const label = readLabel(sentence);
      const sense = label && senseOf(label.name);
      if (!sense || !accepts(sense, !label.bold && label.rest !== "" && label.name.length > 30)) continue;
      return joinLines([[label.rest, ...sentences.slice(index + 1)].join(" ").trim(), ...below()]);
    }
    return undefined;
  };
}

const nextSentence: Finder = (line, below) => {
  const sentences = line.replace(linePrefix, "").split(sentenceBreak);
  const at = sentences.findIndex((sentence) => {
    const words = wordsOf(sentence.slice(0, 50)).slice(0, 6);
    const [opener] = findTerms(words, wordList("nextOpeners"));
    return opener?.start === 0;
  });
  return at === -1 ? undefined : joinLines([sentences.slice(at).join(" "), ...below()]);
};

function item(pattern: RegExp): Finder {
  return (line, below) =>
    pattern.test(line) ? joinLines([line.replace(linePrefix, ""), ...below()]) : undefined;
}

function firstUnfinished(sections: readonly Section[]): Copy | undefined {
  const remaining = sections.filter(
    ({ role, heading }) => role === "remaining" && senseOf(heading)?.meaning !== "deferred",
  );
  const plans = sections.filter(({ role }) => role === "goal" || role === "done" || role === "open");
  const first =
    search(
      remaining,
      item(
        /^(?:[-*+•]|\d{1,3}[.)]) +(?!\[[xX]\]|~~|✅)|^(?![-*+•] |\d{1,3}[.)] |[#|\s]|\*\*[^*]*\*\*:?$|---)./,
      ),
    ) ?? search(plans, item(/^\s*[-*+] \[ \]/));
  return first && { text: first.text, from: `the first item of ${first.from}` };
}

function findNext({ sections: all, focus, summary }: Handoff): Copy | undefined {
  const sections = all.filter(({ role }) => role !== "user" && role !== "failed" && role !== "constraints");
  return (
    search(
      sections,
      labelled((sense) => sense.role === "next" && sense.exact),
    ) ??
    (focus ? { text: focus, from: "the recorded focus" } : undefined) ??
    search(
      sections,
      labelled((sense, isProse) => sense.meaning === "next" && !isProse),
    ) ??
    firstUnfinished(sections) ??
    search([{ role: "other", heading: "summary", text: summary }, ...sections], nextSentence)
  );
}

/** A title without a leading "Handoff:". Empty when it says nothing about the work. */
export function subjectOfTitle(title: string): string {
  if (
    consistsOf(
      title.replace(/\b\p{Lu}{3,4}$/u, (word) => (/\d:\d\d/.test(title) ? "" : word)),
      "handoff",
      "boilerplate",
    )
  )
    return "";
  const [, lead = "", rest = title] = /^(.{1,60}?)(?:: |：| [—–-] )(.+)$/.exec(title) ?? [];
  return consistsOf(lead, "handoff", "boilerplate") ? rest.trim() : title;
}

function findGoal({ sections, title, summary }: Handoff): Copy | undefined {
  // A goal inside a step is that step's own.
  const general = sections.filter(({ role }) => role === "other" || role === "goal");
  const subject = subjectOfTitle(title);
  return (
    search(
      general,
      labelled((sense) => sense.meaning === "goal" && sense.exact),
    ) ??
    (subject ? { text: subject, from: "the title" } : undefined) ??
    (summary ? { text: summary, from: "the summary" } : undefined)
  );
}

function toSections(role: "goal" | "next", copy: Copy | undefined): Section[] {
  return copy ? [{ role, heading: `${usualHeadings[role]} (from ${copy.from})`, text: copy.text }] : [];
}

/** Whether Baton took this next action from a list of work, for want of one that the writer chose. */
export function isFirstItem({ heading }: Section): boolean {
  return heading.startsWith(`${usualHeadings.next} (from the first item of `);
}

/**
 * Gives a foreign document the goal and next action that it states only in passing. Each is copied into a
 * section whose heading names its origin. That section then exists, so no later reading copies it again.
 */
export function surfaceRoles(handoff: Handoff): Handoff {
  const filled = handoff.sections.filter(({ text }) => text !== "");
  const hasGoal = filled.some(
    ({ role, heading }) => role === "goal" && senseOf(heading)?.meaning !== "background",
  );
  const hasNext = filled.some(({ role }) => role === "next");
  const goal = toSections("goal", hasGoal ? undefined : findGoal(handoff));
  const next = toSections("next", hasNext ? undefined : findNext(handoff));
  const opening = handoff.sections[0]?.heading === "" ? 1 : 0;
  const sections = [
    ...handoff.sections.slice(0, opening),
    ...goal,
    ...handoff.sections.slice(opening),
    ...next,
  ];
  return { ...handoff, sections };
}
