import type { Handoff } from "../../model/index.js";
import { countOf } from "../../system/index.js";
import { bareBlock, blocksOf } from "../blocks.js";
import type { CaptureContext } from "../context.js";
import { resultOf } from "../digest/results.js";
import type { Step } from "../digest/types.js";
import { type Entry, entryOf, type Part, type Piece } from "../part.js";
import { phrases } from "../phrases.js";
import { gap } from "../redactor.js";
import { nthIn, type Priority, priorityOf, weights } from "../weights.js";
import { widthOf } from "../words/terms.js";
import type { Turn } from "../words/turn.js";
import { liveStart, orderOf } from "./ending.js";
import { areJoined, describeSteps, filesReadBy } from "./steps.js";

type Group = [Step, ...Step[]];

interface Line extends Entry {
  at: number;
  /** The line that stands above the steps of one turn. */
  label: string;
  brief: string;
  /** Steps are missing after it, whatever is kept. */
  beforeGap?: boolean;
  isLive: boolean;
}

export interface Trail {
  part: Part;
  /** The pieces whose steps hold this text, or come from this position, so that no other part need repeat it. */
  showing(what: string | number): Piece[];
}

const { trail } = weights;

function groupSteps(steps: readonly Step[], turns: readonly Turn[]): Group[] {
  const groups: Group[] = [];
  for (const step of steps) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const isJoined =
      last && areJoined(last, step) && !turns.some(({ at = 0 }) => at > last.at && at < step.at);
    if (group && isJoined) group.push(step);
    else groups.push([step]);
  }
  return groups;
}

function isLook(step: Step): boolean {
  return (
    filesReadBy(step).length > 0 ||
    (step.type === "command" && step.run.kind === "look") ||
    (step.type === "call" && step.kind === "search") ||
    step.type === "notice" ||
    step.type === "tasks"
  );
}

/** How fast a step loses its place as newer ones follow. */
function ageingOf(step: Step): number {
  if (step.type === "said") {
    const width = widthOf(step.message.text.head.slice(0, trail.findingLength + 1));
    return width > trail.findingLength
      ? trail.ageing.finding
      : width > trail.remarkLength
        ? trail.ageing.said
        : trail.ageing.aside;
  }
  if (step.type === "file" && step.action !== "read") return trail.ageing.edit;
  return isLook(step) ? trail.ageing.look : trail.ageing.work;
}

function hasFailed(step: Step): boolean {
  const outcome = step.type === "command" ? step.run.outcome : step.type === "call" && step.outcome;
  return outcome === "failed" || outcome === "declined";
}

function hasResult(step: Step): boolean {
  return step.type === "call" || (step.type === "command" && filesReadBy(step).length === 0);
}

interface Place {
  /** How many steps follow it, and how many of the same reach. */
  age: number;
  ageInKind: number;
  isLive: boolean;
  /** The last result, or the agent's last words, of a turn that was cut off. */
  isLast: boolean;
  /** An input that the user named, such as a ticket. */
  isNamed: boolean;
  /** The message that gave the agent its task, where the user did not. */
  isOrder: boolean;
}

/** The priority of each of a step's texts, from the briefest. */
function prioritiesOf(step: Step, { age, ageInKind, isLive, isLast, isNamed, isOrder }: Place): Priority[] {
  if (isOrder) return [priorityOf("essential"), priorityOf("rules"), priorityOf("plan")];
  const worn = age * ageingOf(step);
  const spare = [nthIn("earlier", worn + 20), nthIn("spare", worn)];
  if (isLive && (isLast || age < trail.lastSteps)) {
    const fuller = isLast ? nthIn("essential", 8) : nthIn("live", worn + 2);
    const fullest = step.reach === "input" ? nthIn("live", 4) : nthIn("findings", worn);
    return [priorityOf("essential", 0.01 * (1 + Math.min(age, 5))), fuller, fullest];
  }
  if (step.reach === "effect" && !hasFailed(step)) {
    if (isLive && ageInKind < trail.liveEffects) return [nthIn("essential", ageInKind + 2), ...spare];
    const isRecent = isLive || ageInKind < trail.earlierEffects;
    return [isRecent ? nthIn("state", ageInKind / 4) : nthIn("findings", ageInKind), ...spare];
  }
  if (step.reach === "input" && !hasFailed(step)) {
    const isReport = step.type !== "command";
    const place = ageInKind * (isReport ? 1 : 3);
    if (isLive ? isReport || isNamed || ageInKind < 2 : isNamed && isReport)
      return [nthIn("state", place), nthIn("live", 3 * place + 3), nthIn("findings", place + 2)];
    return [nthIn(isLive ? "live" : "findings", place + 4), nthIn("earlier", place), nthIn("spare", place)];
  }
  const isFailure = step.type === "command" && resultOf(step.run) === "failed";
  const isTelling = step.type === "said" || step.type === "file" || isFailure;
  if (!isLive) {
    const brief = nthIn(age < trail.lastSteps ? "findings" : "earlier", worn + 8);
    // What an earlier turn's commands printed would only be padding.
    return isTelling ? [brief, nthIn("spare", worn)] : [brief];
  }
  const fuller =
    step.type === "said" ? nthIn("live", 2 * worn + 2) : nthIn(isTelling ? "findings" : "earlier", worn);
  return [
    nthIn(worn < trail.wornOut ? "live" : "findings", worn),
    fuller,
    nthIn(isTelling ? "earlier" : "spare", worn + 5),
  ];
}

function labelOf(at: number, turns: readonly Turn[], { digest }: CaptureContext): string {
  const turn = turns.findLast((each) => each.at !== undefined && each.at < at);
  if (!turn && digest.parents.length > 0) return "Since the handoff:";
  if (!turn) return turns.length > 0 ? "Before the first request:" : "In this session:";
  return turn === turns.at(-1) ? "Since the latest request:" : `After turn ${turn.number}:`;
}

/** Whether the user's words hold a ticket's key, a number or an address that the step fetched. */
function isNamedBy(said: string, brief: string): boolean {
  const [call = ""] = brief.split(/` (?:gave|exited)|`: /);
  return (call.match(/[A-Z]{2,}-\d+|\b\d{2,7}\b|https?:\/\/[^\s"`]+/g) ?? []).some((key) =>
    said.includes(key),
  );
}

/** Whether a step says only what the one after it does. */
function isEcho(brief: string, next = ""): boolean {
  const [, report] = brief.split(" reported: ");
  return report ? next.endsWith(report) : next === brief;
}

function ownLines(context: CaptureContext, turns: readonly Turn[], quoted: ReadonlySet<number>): Line[] {
  const { steps, session } = context.digest;
  const start = session.ending === "finished" ? Number.POSITIVE_INFINITY : liveStart(context.digest);
  // A turn's closing report has a section of its own.
  const isReport = (step: Step): boolean => step.type === "said" && step.message.closesTurn === true;
  // A failed edit or read matters only while the agent may still try it again.
  const isOldSlip = (step: Step): boolean => step.type === "call" && step.kind === "event" && step.at < start;
  const told = steps.filter((step) => !quoted.has(step.at) && !isReport(step) && !isOldSlip(step));
  const lastOnes = [told.findLast(hasResult), told.findLast(({ type }) => type === "said")];
  const order = orderOf(context.digest);
  const said = turns.map(({ text }) => text.slice(0, 2000)).join("\n");
  const counts = { effect: 0, input: 0, none: 0 };
  const lines: Line[] = [];
  // Steps far beyond what could fit are not put into words, since redacting them takes time.
  let room = context.budget * (session.ending === "finished" ? trail.finishedShare : 1.5);
  for (const [age, group] of groupSteps(told, turns).reverse().entries()) {
    const [step] = group;
    const { at, reach } = step;
    if (room < 0 && !reach) continue;
    const isLive = at > start;
    const texts = describeSteps(group, context, isLive);
    const mark = reach === "effect" && !hasFailed(step) ? phrases.outsideTree : "";
    const brief = (texts[0] ?? "") + mark;
    // A report may come both as a call's result and as a message, and a wait may be told many times over.
    if (step.type === "call" && step.kind === "subagent" && isEcho(brief, lines.at(-1)?.brief)) continue;
    const isNamed = reach === "input" && isNamedBy(said, brief);
    const place = {
      age,
      ageInKind: counts[reach && !hasFailed(step) ? reach : "none"]++,
      isLive,
      isLast: lastOnes.includes(step),
      isOrder: step === order,
      isNamed,
    };
    const versions = prioritiesOf(step, place).flatMap((priority, level) =>
      texts[level] ? { text: texts[level] + mark, priority } : [],
    );
    const beforeGap = step.beforeGap || room < 0;
    lines.push({ ...entryOf(versions), at, brief, isLive, beforeGap, label: labelOf(at, turns, context) });
    room -= brief.length;
  }
  return lines.reverse();
}

/** The first release put the steps of a turn on one line, after its label. */
const releasedLabel = /^(?:Since|Before) the (?:latest request|handoff): /;

/** Reads a capture's steps back, oldest first. */
function parseSteps({ sections }: Handoff): string[] {
  const text = sections.find(({ heading }) => heading === phrases.stepsHeading)?.text ?? "";
  return blocksOf(text).flatMap((block) =>
    block.startsWith("- ") && !block.startsWith(`- ${gap}`)
      ? bareBlock(block).replace(releasedLabel, "")
      : [],
  );
}

/** A parent's steps matter as much as this session's own until it has taken some. Its effects always do. */
function inheritedLines(context: CaptureContext, own: readonly Line[]): Line[] {
  const parent = context.parents.at(-1);
  if (!parent) return [];
  const later = own.filter(({ at }) => at > parent.at).length;
  let effects = 0;
  return parseSteps(parent.handoff)
    .reverse()
    .flatMap((item, index) => {
      const age = later + index;
      const isEffect = item.endsWith(phrases.outsideTree);
      if (age > trail.inheritedSteps && !isEffect) return [];
      const brief = context.redactor.redact(item);
      const tier = age < 2 * trail.lastSteps && later < trail.lastSteps ? "live" : "earlier";
      const priority = isEffect ? nthIn("state", effects++) : nthIn(tier, age);
      const beforeGap = age > trail.inheritedSteps;
      const line = { at: parent.at, brief, isLive: false, beforeGap, label: "In earlier sessions:" };
      return { ...entryOf([{ text: brief, priority }]), ...line };
    })
    .reverse();
}

function render(lines: readonly Line[], kept: ReadonlySet<Piece>): string {
  const output: string[] = [];
  let label: string | undefined;
  let isMissing = false;
  for (const line of lines) {
    const text = line.textIn(kept);
    if (text === undefined) {
      isMissing = true;
      continue;
    }
    if (line.label !== label) output.push(`\n${line.label}`);
    if (isMissing) output.push(`- ${gap}`);
    output.push(`- ${text}`);
    label = line.label;
    isMissing = line.beforeGap === true;
  }
  if (isMissing && output.length > 0) output.push(`- ${gap}`);
  return output.join("\n").trim();
}

/** What the agent said and did, in order. `quoted` holds the positions of messages that other parts show. */
export function trailOf(context: CaptureContext, turns: readonly Turn[], quoted: ReadonlySet<number>): Trail {
  const own = ownLines(context, turns, quoted);
  const lines = [...inheritedLines(context, own), ...own].sort((a, b) => a.at - b.at);
  return {
    part: {
      role: "other",
      heading: phrases.stepsHeading,
      pieces: lines.flatMap(({ pieces }) => pieces),
      render: (kept) => render(lines, kept),
      describeCut(kept) {
        const cut = lines.filter((line) => line.isLive && line.textIn(kept) === undefined).length;
        return cut > 0 ? countOf(cut, "step") : undefined;
      },
    },
    showing: (what) =>
      lines.flatMap(({ at, brief, pieces }) =>
        (typeof what === "number" ? at === what : brief.includes(what)) ? pieces.slice(0, 1) : [],
      ),
  };
}
