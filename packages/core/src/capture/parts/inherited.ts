import { type Handoff, type Role, type Section, usualHeadings } from "../../model/index.js";
import { oneLine } from "../../system/index.js";
import { bareBlock, blocksOf } from "../blocks.js";
import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import { describeCommand } from "../digest/shell.js";
import { isCheck, verdictOf } from "../digest/verdict.js";
import { showLocated } from "../paths.js";
import { clipMiddle, codeSpans, quoted } from "../quote.js";
import type { Scene } from "../scene.js";
import { sinceLead, unprovenHeading } from "./commands.js";
import { covers } from "./failures.js";
import { bystanders, sessionFiles } from "./files.js";

const suffix = " (from earlier sessions)";

/** What outlives a session, and how firmly. Its proofs and its account of its last turn do not. */
const carried: readonly (readonly [Role, number])[] = [
  ["goal", ranks.words],
  ["acceptance", ranks.words],
  ["constraints", ranks.words],
  ["decisions", ranks.state],
  ["failed", ranks.state],
  ["open", ranks.state],
  ["remaining", ranks.state],
  ["references", ranks.state],
  ["done", ranks.spare],
  ["other", ranks.spare],
];

const headings: Partial<Record<Role, string>> = {
  open: "Open or failing, with no later result",
  remaining: "Remaining, unless done since",
};

/** Starts every capture's text, and so marks one after a conversion has lost its `source`. */
export const capturedNote = "Captured from its transcript, without a model.";

function isCapture({ sections }: Handoff): boolean {
  return sections.some(({ text }) => text.includes(capturedNote));
}

function sectionsToCarry(handoff: Handoff, role: Role): Section[] {
  const captured = isCapture(handoff);
  const sections = handoff.sections.filter(({ role: own, heading }) => {
    if (own === "next" || own === "questions") return role === "remaining" && !captured;
    if (own !== role || heading === unprovenHeading) return false;
    return (
      role !== "other" ||
      heading.endsWith(suffix) ||
      (!captured && !/^(?:Left out|Other commands)$/.test(heading))
    );
  });
  // What the parent itself inherited is older than the rest.
  return sections.sort((a, b) => Number(a.heading.endsWith(suffix)) - Number(b.heading.endsWith(suffix)));
}

/** Whether this session has a later word on the item. */
function isSettled(role: Role, text: string, { digest }: Scene): boolean {
  if (role === "remaining")
    return digest.tasks?.list.some(({ title }) => text.includes(oneLine(title))) ?? false;
  if (role === "references") return text.startsWith("Files read:");
  const command = role === "open" ? codeSpans(text)[0] : undefined;
  if (command === undefined) return false;
  const { key, bareKey } = describeCommand(command);
  return digest.runs.some((run) => {
    const verdict = verdictOf(run);
    if (verdict === "failed") return run.key === key;
    return verdict === "passed" && (run.key === key || (isCheck(run) && covers([run.bareKey], bareKey)));
  });
}

function inheritedItems(role: Role, scene: Scene): string[] {
  const texts = scene.parents.toReversed().flatMap(({ handoff }) => {
    const blocks = sectionsToCarry(handoff, role).flatMap(({ text }) =>
      blocksOf(scene.scrub.typed(text)).map(bareBlock),
    );
    const hasAim = handoff.sections.some((section) => section.role === "goal" || section.role === "user");
    if (role !== "goal" || hasAim || handoff.title === "") return blocks;
    return [`The handoff was titled ${quoted(scene.scrub.typed(handoff.title), 200)}.`];
  });
  const current = texts.map((text) => text.split(`\n${sinceLead}`)[0] ?? "");
  return [...new Set(current)].filter((text) => text !== "" && !isSettled(role, text, scene)).slice(0, 200);
}

function inheritedFiles(scene: Scene): string[] {
  const own = new Set(sessionFiles(scene.digest, scene.tree));
  const lines = scene.parents
    .toReversed()
    .flatMap(({ handoff }) => sectionsToCarry(handoff, "files"))
    .flatMap(({ text }) => scene.scrub.typed(text).split("\n"))
    .filter(
      (line) =>
        !Object.values(bystanders).some((group) => line.includes(group)) &&
        !/^[^`]*(?:reverted|then deleted)/.test(line),
    );
  const paths = lines.flatMap((line) =>
    line.includes("`") ? codeSpans(line) : (bareBlock(line).match(/^\S+[./]\w+/) ?? []),
  );
  return [...new Set(paths)].filter((path) => !own.has(path));
}

/** What still matters of the handoffs that the session began from, apart from the user's words. */
export function inheritedParts(scene: Scene): Part[] {
  const parts = carried.map(([role, rank]) => {
    const items = inheritedItems(role, scene)
      .filter((text) => !scene.isKnown(text))
      .map((text, index): Item => {
        const brief = clipMiddle(text, 600);
        const place = graded(rank, rank === ranks.words ? index / 10 : index + 1);
        return {
          text: brief,
          rank: place,
          fuller:
            brief === text ? undefined : { text, rank: Math.max(place, graded(ranks.state, index + 5)) },
        };
      });
    return listPart(role, (headings[role] ?? usualHeadings[role]) + suffix, "earlier note", items);
  });
  const files = inheritedFiles(scene)
    .filter((path) => !scene.isKnown(path))
    .map((path, index) => ({
      group: "Changed",
      text: showLocated({ path, local: /^(?:[A-Z]:)?\/|^~/.test(path) }, scene),
      rank: graded(ranks.state, index / 4),
    }));
  return [...parts, listPart("files", usualHeadings.files + suffix, "earlier file", files)];
}
