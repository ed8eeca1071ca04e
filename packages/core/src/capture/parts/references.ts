import { posix } from "node:path";
import { type Handoff, textOfRole } from "../../model/index.js";
import type { CaptureContext } from "../context.js";
import type { Commit } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import { locate, showPath } from "../paths.js";
import { phrases } from "../phrases.js";
import { code, codeSpans, quoted } from "../quote.js";
import { nthIn, priorityOf } from "../weights.js";

export function commitsPart(context: CaptureContext): Part {
  const { digest, since, isKnown, redactor } = context;
  const commits: Omit<Commit, "at">[] =
    context.commits?.length && !since ? context.commits : digest.commits.toReversed();
  const placeOf = (directory = "."): string =>
    locate(directory, context).local && locate(directory, context).path !== context.otherTree
      ? ` in ${showPath(directory, context)}`
      : "";
  return listPart("done", "Commits", "commit", [
    ...digest.pullRequests
      .filter(({ url }) => !isKnown(url))
      .map(({ url }, index, { length }) => ({
        group: "Pull request",
        text: code(redactor.redactOutput(url)),
        priority: nthIn("state", 3 * (length - index - 1)),
      })),
    ...commits
      .filter(({ hash }, index) => !hash || (!isKnown(hash.slice(0, 7)) && hash !== commits[index - 1]?.hash))
      .slice(0, 100)
      .map(({ hash, subject, directory }, index) => ({
        text: `${hash ? `${code(hash.slice(0, 7))} ` : ""}${quoted(redactor.redactOutput(subject), 120)}${placeOf(directory)}`,
        priority: nthIn(index < 3 ? "state" : "findings", 2 * index),
      })),
  ]);
}

export function referenceParts(context: CaptureContext): Part[] {
  const { instructions, skills } = context.digest;
  const used = skills
    .filter(({ name }) => !context.isKnown(name))
    .map(
      ({ name }): Item => ({
        group: "Used in this session",
        text: code(context.redactor.redactOutput(name), 80),
        priority: nthIn("state", 1),
      }),
    );
  const inherited = context.parents.flatMap(({ handoff }) => instructionFilesOf(handoff));
  const rules = [
    ...instructions.map((path) => showPath(path, { ...context, otherTree: undefined })),
    ...inherited.map((path) => code(path, 300)),
  ];
  return [
    listPart("skills", "Skills", "skill", used),
    listPart(
      "references",
      "References",
      "reference",
      [...new Set(rules)].map((text, index) => ({
        group: phrases.instructionFiles,
        text,
        priority: priorityOf("essential", 0.05 * (index + 1)),
      })),
    ),
  ];
}

/** Reads back the instruction files that applied to a handoff's work. */
function instructionFilesOf(handoff: Handoff): string[] {
  const lines = textOfRole(handoff, "references").split("\n");
  return lines.flatMap((line) => (line.startsWith(`- ${phrases.instructionFiles}:`) ? codeSpans(line) : []));
}

/** The order to read those of a handoff's instruction files that its reader does not load by itself. */
export function orderToReadRules(handoff: Handoff, loaded: readonly string[]): string | undefined {
  const unread = [...new Set(instructionFilesOf(handoff))].filter(
    (path) => !loaded.includes(path) && !loaded.includes(posix.basename(path)),
  );
  if (unread.length === 0) return undefined;
  const [it, holds] = unread.length > 1 ? ["them", "they hold"] : ["it", "it holds"];
  return `Read ${unread.map((path) => code(path, 300)).join(", ")} first: ${holds} rules for this work, and you do not load ${it} yourself.`;
}

/** What a parent read is no guide to what the next session needs, and its instruction files are listed anew. */
export function carryReference(item: string): string | undefined {
  return [phrases.filesRead, phrases.instructionFiles].some((group) => item.startsWith(`${group}:`))
    ? undefined
    : item;
}
