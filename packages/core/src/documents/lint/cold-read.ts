import type { Finding } from "../../adapter/index.js";
import { type Handoff, type Section, textOfRole, usualHeadings } from "../../model/index.js";
import { redactText } from "../../redaction/index.js";
import { clip, countOf, oneLine } from "../../system/index.js";
import { linesOf } from "../freeform/lines.js";
import { isFirstItem, subjectOfTitle } from "../freeform/surface.js";
import { consistsOf, findTerms, saysNothing, wordList, wordsOf } from "../freeform/words.js";
import { claimedPassing, recordsFailingTests } from "./claims.js";
import { proseLines, withoutQuotes, writersSections } from "./prose.js";
import { missingReferences } from "./references.js";

export interface ColdReadOptions {
  /** The checkout to look for mentioned files in. Without it they are not checked. */
  root?: string | undefined;
  /** The last test run of the session that the handoff came from. */
  lastTestRun?: { command: string; passed: boolean } | undefined;
}

type Check = (handoff: Handoff, options: ColdReadOptions) => Finding | undefined;

const maxCodeLines = 25;

function placesOf(sections: readonly Section[]): string {
  const nameOf = ({ role, heading }: Section): string =>
    clip(oneLine(redactText(heading).text), 60) || usualHeadings[role];
  return [...new Set(sections.slice(0, 5).map((section) => `"${nameOf(section)}"`))].join(", ");
}

function states(handoff: Handoff, ...roles: Section["role"][]): boolean {
  return roles.some((role) => !saysNothing(textOfRole(handoff, role)));
}

const checkNextAction: Check = (handoff) => {
  const chosen = handoff.sections.filter((section) => section.role === "next" && !isFirstItem(section));
  const text = chosen.map((section) => section.text).join("\n");
  if (saysNothing(text)) {
    if (handoff.status === "complete") return undefined;
    const message = `No next action is stated. Add a "${usualHeadings.next}" section with the one thing to do first.`;
    return { code: "missing-next-action", message };
  }
  if (/`|\w[./]\w/.test(text) || !consistsOf(text, "vague")) return undefined;
  return {
    code: "vague-next-action",
    message: "The next action is vague. Name the file, command or question to start with.",
  };
};

const checkWhy: Check = (handoff) => {
  if (states(handoff, "goal", "user") || !saysNothing(handoff.summary) || handoff.focus) return undefined;
  return {
    code: "missing-goal",
    message: `Nothing says what the work is for. Add a "${usualHeadings.goal}" section.`,
  };
};

const checkDoNots: Check = (handoff) => {
  // "None" under the heading is an answer too.
  if (textOfRole(handoff, "constraints") !== "" || states(handoff, "failed", "user")) return undefined;
  const words = wordsOf([handoff.summary, ...handoff.sections.flatMap(proseLines)].join("\n"));
  if (findTerms(words, wordList("prohibitions")).length > 0) return undefined;
  const message = `Nothing says what to avoid. If there are rules or dead ends, add them under "${usualHeadings.constraints}".`;
  return { code: "missing-constraints", message };
};

const placeholder =
  /\[(?:TODO|TBD|FIXME|fill|insert|describe|placeholder|your )[^\]\n]{0,200}\](?![([])|<(?:TODO|TBD|fill|insert|describe|placeholder)\b[^>\n]{0,200}>|(?<!\$)\{\{[\w .-]{1,60}\}\}|lorem ipsum/i;
/** A whole line or value that a template left: "TODO", or instructions in brackets. */
const unfilledLine =
  /^(?:[-*+] |\d+\. )?(?:\*\*[^*]{1,40}\*\*:? )?(?:(?:TODO|TBD|FIXME|XXX)\.?|\[[A-Za-z][^\] ]* [^\] ]* [^\]]*\]|<[A-Za-z]+ [a-z]+ [^>=]*>)$/;

function holdsPlaceholder(line: string): boolean {
  return placeholder.test(withoutQuotes(line)) || (line.length < 400 && unfilledLine.test(line.trim()));
}

const checkPlaceholders: Check = (handoff) => {
  const sections = writersSections(handoff).filter((section) => proseLines(section).some(holdsPlaceholder));
  const inTitle = holdsPlaceholder(handoff.title) || holdsPlaceholder(handoff.summary);
  if (sections.length === 0 && !inTitle) return undefined;
  const where = sections.length > 0 ? placesOf(sections) : "the title or summary";
  return { code: "placeholder", message: `A placeholder is left in ${where}. Fill it in or remove it.` };
};

function longestCodeBlock({ text }: Section): number {
  let [longest, length] = [0, 0];
  for (const line of linesOf(text)) {
    length = line.fenced ? length + 1 : 0;
    longest = Math.max(longest, length - 2);
  }
  return longest;
}

const checkCodeDumps: Check = (handoff) => {
  const sections = writersSections(handoff).filter((section) => longestCodeBlock(section) > maxCodeLines);
  if (sections.length === 0) return undefined;
  const message = `A code block in ${placesOf(sections)} is over ${maxCodeLines} lines. Point to the file and line instead.`;
  return { code: "code-dump", message };
};

const checkReferences: Check = (handoff, { root }) => {
  const missing = root === undefined ? [] : missingReferences(handoff, root);
  if (missing.length === 0) return undefined;
  const named = missing.slice(0, 5).map((path) => clip(path, 120));
  const more = missing.length > named.length ? ` and ${missing.length - named.length} more` : "";
  const message = `The handoff refers to ${countOf(missing.length, "file")} not found here: ${named.join(", ")}${more}. Correct or remove each path.`;
  return { code: "missing-reference", message };
};

const checkTestClaim: Check = (handoff, { lastTestRun }) => {
  const claim = claimedPassing(handoff);
  // "Unit tests pass" can stand beside a failing test of another kind.
  const isContradicted = lastTestRun
    ? claim && !lastTestRun.passed
    : claim === "all" && recordsFailingTests(handoff);
  if (!isContradicted) return undefined;
  const message =
    "The handoff says that tests pass, but the last recorded run failed. Run them again, or correct the claim.";
  return { code: "contradicted-test-claim", message };
};

/** Warns of what would leave a stranger unsure what to do next, why, or what to avoid. */
export function coldRead(handoff: Handoff, options: ColdReadOptions = {}): Finding[] {
  const checks = [
    checkNextAction,
    checkWhy,
    checkDoNots,
    checkPlaceholders,
    checkCodeDumps,
    checkReferences,
    checkTestClaim,
  ];
  return checks.flatMap((check) => check(handoff, options) ?? []);
}

/** Whether a handoff holds too little to orient from. */
export function isThin(handoff: Handoff): boolean {
  const hasPurpose = states(handoff, "goal", "user") || subjectOfTitle(handoff.title) !== "";
  const hasNext = states(handoff, "next") && checkNextAction(handoff, {})?.code !== "vague-next-action";
  const texts = new Set([handoff.summary, handoff.focus ?? "", ...handoff.sections.map(({ text }) => text)]);
  const words = wordsOf([...texts].join("\n").slice(0, 4000)).length;
  return words < (hasPurpose && hasNext ? 5 : 30);
}
