// The words for one step of the trail. Each step has a brief text, and may have fuller ones for when there is room.

import type { CaptureContext } from "../context.js";
import { isCheck, resultOf } from "../digest/results.js";
import type { Run, Step, StepOf } from "../digest/types.js";
import { shortenPaths, showPath } from "../paths.js";
import { flatten, withoutPreamble } from "../prose.js";
import { clipMiddle, code, quoted } from "../quote.js";
import type { RawText } from "../redactor.js";
import { gistOfEdit } from "./edit-gist.js";
import { showCause, showCommand, showOutcome, showOutput, showTally, wholeCommand } from "./runs.js";

/** In characters, for the brief, the fuller and the fullest text. */
const lengths = {
  said: [320, 900, 2500],
  edit: [90, 320, 900],
  result: [0, 300, 1200],
  effect: [80, 300, 1200],
  input: [240, 1200, 5000],
};

const actions = {
  read: "Read",
  created: "Created",
  edited: "Edited",
  deleted: "Deleted",
  declined: "This write was declined:",
};
const senders = { agent: "another agent", schedule: "a schedule", host: "the host" };

function clean(text: RawText, context: CaptureContext): string {
  return shortenPaths(context.redactor.redactOutput(text), context).trim();
}

function showResult(output: string, max: number): string {
  return max > 0 && output !== "" ? code(clipMiddle(output.replace(/[ \t]+/g, " "), max), 2 * max) : "";
}

function joined(lead: string, detail: string | undefined): string {
  return detail ? `${lead}: ${detail}` : lead;
}

function describeRun(run: Run, context: CaptureContext, isLive: boolean): string[] {
  const result = resultOf(run);
  const isQuiet =
    context.digest.recordsResults === false || (run.kind === "look" && run.outcome !== "failed");
  const outcome = `${isQuiet && /^(?:passed|unknown)$/.test(run.outcome) ? "" : ` ${showOutcome(run)}`}${run.subagent ? " in a subagent" : ""}`;
  // What is not to be run again need not be whole.
  const isBrief = run.kind === "look" || run.reach !== undefined || !isLive;
  const limits = isBrief
    ? [isLive && run.reach ? 220 : 130, wholeCommand, wholeCommand]
    : [wholeCommand, wholeCommand, 3 * wholeCommand];
  const output = showOutput(run, context);
  return lengths[run.reach ?? "result"].map((max, level) => {
    const lead = showCommand(run, context, limits[level]) + outcome;
    if (result === "failed") return joined(lead, showCause(run, [1, 4, 10][level] ?? 1, context));
    const tally = isCheck(run) && (level < 2 || result === "passed") ? showTally(run, context) : undefined;
    return joined(lead, tally ?? showResult(output, max));
  });
}

function describeCall(step: StepOf<"call">, context: CaptureContext): string[] {
  const { name, kind, outcome, reach } = step;
  const [input, output] = [clean(step.input, context), clean(step.output, context)];
  const tool = context.redactor.redact(name);
  const states = {
    passed: "",
    failed: " failed",
    declined: " was declined",
    running: " was still running",
    unknown: output || context.digest.recordsResults === false ? "" : " has no recorded result",
  };
  return lengths[reach ?? (outcome === "failed" ? "effect" : "result")].map((max, level) => {
    if (kind === "subagent") {
      const lead = input ? `A subagent, asked ${quoted(input, 100 * (level + 1))},` : "A subagent";
      return outcome === "passed"
        ? `${lead} reported: ${quoted(flatten(withoutPreamble(output)), max)}`
        : lead + (states[outcome] || " ran");
    }
    const lead = code(`${tool} ${input}`, level === 0 ? 200 : 600) + states[outcome];
    const result = outcome === "declined" ? "" : showResult(output, max);
    return result && states[outcome] === "" ? `${lead} gave ${result}` : joined(lead, result);
  });
}

function describeEdits(steps: readonly StepOf<"file">[], context: CaptureContext): string[] {
  const [first] = steps;
  const side = (key: "removed" | "added"): string =>
    steps.map(({ change }) => context.redactor.redactOutput(change?.[key] ?? "")).join("\n");
  const [before, after] = [side("removed"), side("added")];
  const lead = first ? `${actions[first.action]} ${showPath(first.path, context)}` : "";
  return lengths.edit.map((max) => joined(lead, gistOfEdit(before, after, max)));
}

/** The files that a step read, when that is all it did. */
export function filesReadBy(step: Step): string[] {
  if (step.type === "file") return step.action === "read" ? [step.path] : [];
  return step.type === "command" && step.run.onlyPrints && step.run.outcome !== "failed"
    ? step.run.reads
    : [];
}

/** Whether two steps in a row are told as one: reads, or edits of one file. */
export function areJoined(earlier: Step, later: Step): boolean {
  if (filesReadBy(earlier).length > 0) return filesReadBy(later).length > 0;
  const isWrite = earlier.type === "file" && (earlier.action === "edited" || earlier.action === "created");
  return isWrite && later.type === "file" && later.action === "edited" && later.path === earlier.path;
}

/** The texts of a step, or of several that `areJoined`, from the briefest. */
export function describeSteps(
  steps: readonly [Step, ...Step[]],
  context: CaptureContext,
  isLive: boolean,
): string[] {
  const [step] = steps;
  const read = [...new Set(steps.flatMap(filesReadBy).map((path) => showPath(path, context)))];
  if (read.length > 0) return [`Read ${read.slice(-8).join(", ")}${read.length > 8 ? " and others" : ""}`];
  switch (step.type) {
    case "said": {
      const text = flatten(clean(step.message.text, context));
      return lengths.said.map((max) => `Said: ${quoted(text, max)}`);
    }
    case "command":
      return describeRun(step.run, context, isLive);
    case "file":
      return describeEdits(
        steps.filter((each) => each.type === "file"),
        context,
      );
    case "call":
      return describeCall(step, context);
    case "notice": {
      const name = step.name ? ` (${code(context.redactor.redactOutput(step.name), 60)})` : "";
      const text = flatten(withoutPreamble(clean(step.text, context)));
      return lengths.input.map(
        (max) => `A message from ${senders[step.from]}${name}, not from the user: ${quoted(text, max)}`,
      );
    }
    case "tasks": {
      const changes = step.changed.slice(0, 4).map(({ title, status }) => {
        return `${quoted(context.redactor.redactOutput(title), 100)} ${status === "done" ? "done" : "in progress"}`;
      });
      return [`Marked ${changes.join(", ")}`];
    }
  }
}
