import type { Section } from "../../model/index.js";
import { type Item, listPart, type Part } from "../budget.js";
import type { CaptureContext } from "../context.js";
import { isCheck, resultOf, tellingLines } from "../digest/results.js";
import { describeCommand } from "../digest/shell.js";
import type { Run } from "../digest/types.js";
import { locate, shortenPaths, showLocated } from "../paths.js";
import { phrases } from "../phrases.js";
import { code, codeSpans, someOf } from "../quote.js";
import { lowest, nthIn, type Priority, priorityOf } from "../weights.js";
import { covers, type PastFailure, sortFailures } from "./failures.js";
import { changedAfterSession, sessionFiles, touchedFiles } from "./files.js";
import { showCommand, showOutcome, showTally } from "./runs.js";

const maxFailures = 6;
const maxOthers = 5;
const maxPast = 3;
/** What leaves nothing that a successor needs to know, or is reported in another section. */
const unremarkable =
  /^(?:git (?:add|commit|fetch)|gh (?:api|run|pr (?:create|checks))|mkdir|curl|wget|open|p?kill|python|node|(?:ba|z)?sh)(?:$| (?!\S+\.(?:py|[cm]?[jt]s|sh)$))/;
const proseFile = /\.(?:mdx?|rst|adoc)$|(?<!requirements|CMakeLists)\.txt$/i;

/** What may have changed the tree after a run. Empty when nothing is known to have. */
function changesSince(run: Run, context: CaptureContext): string {
  const { digest, tree } = context;
  const files = touchedFiles(digest, tree)
    .filter(({ at, local }) => at > run.at && !local)
    .reverse();
  const command = digest.runs.findLast(
    ({ at, writes, outcome }) => at > run.at && writes && outcome !== "declined",
  );
  const changes = [
    files.length > 0 &&
      `${someOf(
        files.map((file) => showLocated(file, context)),
        2,
      )} changed`,
    files.length === 0 && command && `${showCommand(command, context, 70)} ran`,
    tree?.changes.some((change) => changedAfterSession(digest, change)) &&
      "files were modified after the session",
  ];
  return changes.filter(Boolean).join("; ");
}

function describeRun(run: Run, context: CaptureContext, joint = " "): string {
  return `${showCommand(run, context)}${joint}${showOutcome(run)}${run.subagent ? " in a subagent" : ""}`;
}

function linesOf(run: Run, count: number, context: CaptureContext, max = 200): string[] {
  return tellingLines(shortenPaths(context.redactor.redactOutput(run.output ?? ""), context), count).map(
    (line) => code(line, max),
  );
}

function failureItem(run: Run, priority: Priority, context: CaptureContext): Item {
  const changes = changesSince(run, context);
  const rerun = context.digest.runs.some(({ at, key }) => at > run.at && key === run.key);
  const since = [
    changes || "no edit is recorded",
    rerun ? "a later run shows no result" : changes && isCheck(run) && "it was not run again",
  ];
  const passed = run.passedAt === undefined ? "" : " It had passed earlier in the session.";
  const textWith = (count: number): string => {
    const lines = linesOf(run, count, context);
    return `${describeRun(run, context)}${lines.length > 0 ? `: ${lines.join(", ")}` : "."}\n${phrases.sinceThen} ${since.filter(Boolean).join("; ")}.${passed}`;
  };
  const [text, fuller] = [textWith(3), textWith(4)];
  return {
    text,
    priority,
    fuller:
      fuller.length < 500
        ? { text: fuller, priority: lowest(priorityOf("state", 0.3), priority) }
        : undefined,
  };
}

function failingPart(failures: readonly Run[], context: CaptureContext): Part {
  const ordered = [...failures.filter(isCheck), ...failures.filter((run) => !isCheck(run))];
  const items = ordered.slice(0, maxFailures).map((run, index) => {
    const isLive = isCheck(run) ? index === 0 : run === failures[0] && context.digest.steps.includes(run);
    return failureItem(
      run,
      isLive ? priorityOf("essential") : nthIn("state", isCheck(run) ? index : index + 3),
      context,
    );
  });
  const more = ordered.length - maxFailures;
  const rest =
    more > 0
      ? [{ text: `Earlier failures with no later result: ${more}.`, priority: priorityOf("state") }]
      : [];
  const isCurrent = ordered.some((run) => changesSince(run, context) === "");
  return listPart("open", isCurrent ? "Failing" : "Failing when last run", "failing run", [
    ...items,
    ...rest,
  ]);
}

function pastItem({ run, retry }: PastFailure, index: number, context: CaptureContext): Item {
  const [line] = linesOf(run, 1, context, 120);
  const then = retry ? `; later, ${showCommand(retry, context, 80)} ${showOutcome(retry)}` : "";
  return {
    text: `Earlier, ${showCommand(run, context, 100)} ${showOutcome(run)}${line ? ` (${line})` : ""}${then}.`,
    priority: nthIn(isCheck(run) ? "state" : "spare", index + 4),
  };
}

/** Writes that did not happen, whatever the agent went on to say. */
function declinedWrites(context: CaptureContext): Item[] {
  const { digest, tree } = context;
  const touched = touchedFiles(digest, tree);
  return digest.declined.slice(-maxOthers).flatMap(({ at, path }) => {
    const file = locate(path, digest.session.cwd, tree);
    if (touched.some((other) => other.path === file.path && other.at > at)) return [];
    const text = `The agent's write to ${showLocated(file, context)} was declined, and no later one is recorded: that change was not made.`;
    return { text, priority: priorityOf("essential", 0.5) };
  });
}

/** The latest of each kind of command that may have left something behind: an install, a push, a migration. */
function lastingRuns(passed: readonly Run[], context: CaptureContext): Run[] {
  const seen = new Set<string>();
  return passed.filter((run) => {
    if (run.subagent || isCheck(run) || run.targets.length > 0 || context.isKnown(run.key)) return false;
    const verb = run.verbs.find((each) => /^[\w./-]+(?: |$)/.test(each) && !unremarkable.test(each));
    return verb !== undefined && !seen.has(verb) && seen.add(verb);
  });
}

/** What a successor must not take for tested. */
function describeUnproven(lastTest: Run | undefined, context: CaptureContext): string | undefined {
  if (!lastTest) {
    const changedCode = sessionFiles(context.digest, context.tree).some((path) => !proseFile.test(path));
    return changedCode ? "No test run is recorded for this session's changes." : undefined;
  }
  const runResult = resultOf(lastTest);
  const changes = changesSince(lastTest, context);
  if (runResult === "failed" || (runResult === "passed" && changes === "")) return undefined;
  const tally = runResult === "masked" && showTally(lastTest, context);
  const result = tally
    ? `${showCommand(lastTest, context)}, printed ${tally}, but a pipe or a later command hid its exit status, so that is no proof`
    : `${describeRun(lastTest, context, ", ")}${runResult === "passed" ? "" : ", so it verifies nothing"}`;
  const run = `The last test run, ${result}.`;
  return changes ? `${run} ${phrases.sinceThen} ${changes}; no test has run since.` : run;
}

/** What fails, what is unproven, what passed and what else was run. */
export function commandParts(context: CaptureContext): Part[] {
  const newest = context.digest.runs.toReversed();
  const lastTest = newest.find(({ kind, outcome }) => kind === "test" && outcome !== "declined");
  const unproven = describeUnproven(lastTest, context);
  const verified = newest
    .filter((run) => isCheck(run) && resultOf(run) === "passed")
    .slice(0, maxOthers)
    .filter((run) => changesSince(run, context) === "");
  const itemsOf = (runs: readonly Run[], describe: (run: Run) => string): Item[] =>
    runs.slice(0, maxOthers).map((run, index) => ({ text: describe(run), priority: nthIn("state", index) }));
  const ended = (outcome: Run["outcome"]): Run[] => newest.filter((run) => run.outcome === outcome);
  const { standing, past } = sortFailures(context.digest);
  const others = lastingRuns(ended("passed"), context).filter(
    (run) => !past.some(({ retry }) => retry === run),
  );
  return [
    failingPart(standing, context),
    listPart("open", phrases.unprovenHeading, "note on what is unproven", [
      ...declinedWrites(context),
      ...(unproven ? [{ text: unproven, priority: priorityOf("essential", 0.5) }] : []),
    ]),
    listPart(
      "verified",
      "Verified",
      "passing run",
      itemsOf(verified, (run) => `${describeRun(run, context)}, and no edit is recorded since.`),
    ),
    listPart("other", phrases.otherCommandsHeading, "command", [
      ...itemsOf(
        ended("declined"),
        (run) => `${showCommand(run, context, 120)} was declined, and did not run.`,
      ),
      ...itemsOf(
        ended("running"),
        (run) => `${showCommand(run, context)} was still running in the background.`,
      ),
      ...past.slice(0, maxPast).map((failure, index) => pastItem(failure, index, context)),
      ...itemsOf(others, (run) => showCommand(run, context, 80))
        .map(({ text }, index) => ({ group: "Also run", text, priority: nthIn("spare", index + 2) }))
        .reverse(),
    ]),
  ];
}

/** Whether a section of `commandParts` is true only of the session that it was written for. */
export function isSessionOnlyCommands({ heading }: Section): boolean {
  return heading === phrases.unprovenHeading || heading === phrases.otherCommandsHeading;
}

/** Reads a parent's failure back. Returns nothing when this session has a later result for its command. */
export function carryFailure(item: string, { digest }: CaptureContext): string | undefined {
  const [failure = ""] = item.split(`\n${phrases.sinceThen}`);
  const [command] = codeSpans(failure);
  if (command === undefined) return failure;
  const { key, bareKey } = describeCommand(command);
  const isSettled = digest.runs.some((run) => {
    const result = resultOf(run);
    if (result === "failed") return run.key === key;
    return result === "passed" && (run.key === key || (isCheck(run) && covers([run.bareKey], bareKey)));
  });
  return isSettled ? undefined : failure;
}
