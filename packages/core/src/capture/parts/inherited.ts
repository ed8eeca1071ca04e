import { type Handoff, type Role, type Section, usualHeadings } from "../../model/index.js";
import { bareBlock, blocksOf } from "../blocks.js";
import type { CaptureContext } from "../context.js";
import { type Item, listPart, type Part } from "../part.js";
import { isAbsolute, showLocated } from "../paths.js";
import { phrases } from "../phrases.js";
import { clipMiddle, quoted } from "../quote.js";
import { lowest, nthIn, type Tier } from "../weights.js";
import { carryFailure, isSessionOnlyCommands } from "./commands.js";
import { changedFilesOf, sessionFiles } from "./files.js";
import { isCapture } from "./intro.js";
import { isPlanSection } from "./plans.js";
import { carryReference } from "./references.js";
import { carryTask } from "./tasks.js";

const suffix = phrases.inheritedSuffix;

interface Carried {
  role: Role;
  tier: Tier;
  /** Returns what is still true of one of the parent's items, if anything is. */
  carry?(item: string, context: CaptureContext): string | undefined;
}

/** The roles that outlive a session. What it verified and its next action are true only of that session. */
const carried: readonly Carried[] = [
  { role: "goal", tier: "rules" },
  { role: "acceptance", tier: "rules" },
  { role: "constraints", tier: "rules" },
  { role: "decisions", tier: "state" },
  { role: "failed", tier: "state" },
  { role: "open", tier: "state", carry: carryFailure },
  { role: "remaining", tier: "state", carry: carryTask },
  { role: "references", tier: "state", carry: carryReference },
  { role: "done", tier: "earlier" },
  { role: "other", tier: "earlier" },
];

const headings: Partial<Record<Role, string>> = {
  open: "Open or failing, with no later result",
  remaining: "Remaining, unless done since",
};

function sectionsToCarry(handoff: Handoff, role: Role): Section[] {
  const captured = isCapture(handoff);
  const sections = handoff.sections.filter((section) => {
    const { role: own, heading } = section;
    if (own === "next" || own === "questions") return role === "remaining" && !captured;
    if (
      own !== role ||
      heading === phrases.cutHeading ||
      isSessionOnlyCommands(section) ||
      isPlanSection(section)
    )
      return false;
    return role !== "other" || heading.endsWith(suffix) || !captured;
  });
  // What the parent itself inherited is older than the rest.
  return sections.sort((a, b) => Number(a.heading.endsWith(suffix)) - Number(b.heading.endsWith(suffix)));
}

function inheritedItems({ role, carry }: Carried, context: CaptureContext): string[] {
  const texts = context.parents.toReversed().flatMap(({ handoff }) => {
    const blocks = sectionsToCarry(handoff, role).flatMap(({ text }) =>
      blocksOf(context.redactor.redact(text)).map(bareBlock),
    );
    const hasAim = handoff.sections.some((section) => section.role === "goal" || section.role === "user");
    if (role !== "goal" || hasAim || handoff.title === "") return blocks;
    return [`The handoff was titled ${quoted(context.redactor.redact(handoff.title), 200)}.`];
  });
  const current = texts.flatMap((text) => (carry ? carry(text, context) : text) || []);
  return [...new Set(current)].slice(0, 200);
}

function inheritedFiles(context: CaptureContext): string[] {
  const own = new Set(sessionFiles(context.digest, context.tree));
  const paths = context.parents.toReversed().flatMap(({ handoff }) => changedFilesOf(handoff));
  return [...new Set(paths)].filter((path) => !own.has(path));
}

/** What still matters of the handoffs that the session began from, apart from the user's words. */
export function inheritedParts(context: CaptureContext): Part[] {
  const parts = carried.map((kind) => {
    const { role, tier } = kind;
    const items = inheritedItems(kind, context)
      .filter((text) => !context.isKnown(text))
      .map((text, index): Item => {
        const brief = clipMiddle(text, 600);
        const place =
          tier === "rules"
            ? nthIn(tier, index / 10)
            : nthIn(tier === "state" && index > 1 ? "findings" : tier, 2 * index + 1);
        return {
          text: brief,
          priority: place,
          fuller:
            brief === text ? undefined : { text, priority: lowest(place, nthIn("findings", index + 5)) },
        };
      });
    return listPart(role, (headings[role] ?? usualHeadings[role]) + suffix, "earlier note", items);
  });
  const files = inheritedFiles(context)
    .filter((path) => !context.isKnown(path))
    .map((path, index) => ({
      group: "Changed",
      text: showLocated({ path, local: isAbsolute(path) }, context),
      priority: nthIn(index < 5 ? "state" : "findings", index / 2),
    }));
  return [...parts, listPart("files", usualHeadings.files + suffix, "earlier file", files)];
}
