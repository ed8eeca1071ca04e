import type { Section } from "../../model/index.js";
import type { CaptureContext } from "../context.js";
import { countsTests, isCheck, outputOf, resultOf } from "../digest/results.js";
import { describeCommand } from "../digest/shell.js";
import type { Run } from "../digest/types.js";
import { type Item, listPart, type Part } from "../part.js";
import { below, isAbsolute, isTemporary, joinPath, locate, showLocated, showPath, topOf } from "../paths.js";
import { phrases } from "../phrases.js";
import { codeSpans, someOf } from "../quote.js";
import { nthIn, type Priority, priorityOf } from "../weights.js";
import { covers, type PastFailure, sortFailures, wasStashed } from "./failures.js";
import { changedAfterSession, sessionFiles, touchedFiles } from "./files.js";
import { showCause, showCommand, showOutcome, showTally, wholeCommand } from "./runs.js";
import type { Trail } from "./trail.js";

const maxFailures = 6;
const maxOthers = 5;
const maxPast = 3;
/** What leaves nothing that a successor needs to know, or is reported in another section. */
const unremarkable =
  /^(?:git (?:add|commit|fetch)|gh (?:api|run|pr (?:create|checks))|mkdir|curl|wget|open|p?kill|python|node|(?:ba|z)?sh)(?:$| (?!\S+\.(?:py|[cm]?[jt]s|sh)$))/;
const proseFile = /\.(?:mdx?|rst|adoc)$|(?<!requirements|CMakeLists)\.txt$/i;

/** A tool's settings or prompts, in a hidden folder outside the tree or as prose in one inside it. */
function isToolFile(path: string): boolean {
  const isHidden = /(?:^|\/)\.\w[^/]*\//.test(path) && !path.includes("worktrees/");
  return isHidden && (isAbsolute(path) || proseFile.test(path));
}

/** What may have changed the code after a run, in any worktree. Empty when nothing is known to have. */
function changesSince(run: Run, context: CaptureContext): string {
  const { digest, tree } = context;
  const isNote = (path: string): boolean =>
    proseFile.test(path) || (isTemporary(path) && !below(context.otherTree ?? "", path));
  const files = touchedFiles(context)
    .filter(({ at, local, path }) => at > run.at && !(local && isNote(path)) && !isToolFile(path))
    .map(({ path }) => showPath(joinPath(topOf(context), path), context))
    .reverse();
  const command = digest.runs.findLast(
    ({ at, writes, outcome, directory }) =>
      at > run.at && writes && outcome !== "declined" && !/^(?:\/private)?\/tmp$/.test(directory ?? ""),
  );
  const changes = [
    files.length > 0 && `${someOf(files, 2)} changed`,
    files.length === 0 && command && `${showCommand(command, context, 70)} ran`,
    tree?.changes.some((change) => changedAfterSession(digest, change)) &&
      "files were modified after the session",
  ];
  return changes.filter(Boolean).join("; ");
}

/** A later run of its kind may include it, and a commit's hook may run the tests. */
function mayHaveRunAgain(run: Run, { digest }: CaptureContext): boolean {
  return digest.runs.some(
    (later) =>
      later.at > run.at &&
      later.outcome !== "declined" &&
      (later.kind === run.kind || countsTests(outputOf(later))),
  );
}

function describeRun(run: Run, context: CaptureContext): string {
  return `${showCommand(run, context, isCheck(run) ? wholeCommand : 200)} ${showOutcome(run)}${run.subagent ? " in a subagent" : ""}`;
}

function failureItem(run: Run, priority: Priority, context: CaptureContext): Item {
  const changes = changesSince(run, context);
  const rerun = context.digest.runs.some(({ at, key }) => at > run.at && key === run.key);
  const since = [
    changes || "no edit is recorded",
    rerun
      ? "a later run shows no result"
      : changes && isCheck(run) && !mayHaveRunAgain(run, context) && "it was not run again",
  ];
  const passed = run.passedAt === undefined ? "" : " It had passed earlier in the session.";
  const textWith = (count: number): string => {
    const cause = showCause(run, count, context);
    return `${describeRun(run, context)}${cause ? `: ${cause}` : "."}\n${phrases.sinceThen} ${since.filter(Boolean).join("; ")}.${passed}`;
  };
  const fuller = {
    text: textWith(7),
    priority: priority.tier === "essential" ? nthIn("state", 3) : nthIn("findings", 3),
  };
  return { text: textWith(3), priority, fuller };
}

/** A failure is called failing only while nothing has changed since. */
function failingParts(failures: readonly Run[], context: CaptureContext): Part[] {
  const ordered = [...failures.filter(isCheck), ...failures.filter((run) => !isCheck(run))];
  const items = ordered.map((run, index) => {
    const priority =
      index === 0 && isCheck(run)
        ? priorityOf("essential", 0.05)
        : nthIn(index < maxFailures ? "state" : "findings", 2 * index);
    return { ...failureItem(run, priority, context), isCurrent: changesSince(run, context) === "" };
  });
  return [
    listPart(
      "open",
      phrases.failingHeading,
      "failing run",
      items.filter(({ isCurrent }) => isCurrent),
    ),
    listPart(
      "open",
      phrases.failedEarlierHeading,
      "failed run",
      items.filter(({ isCurrent }) => !isCurrent),
    ),
  ];
}

function pastItem({ run, retry }: PastFailure, index: number, context: CaptureContext, trail?: Trail): Item {
  const cause = showCause(run, 1, context, 120);
  const then = retry ? `; later, ${showCommand(retry, context, 160)} ${showOutcome(retry)}` : "";
  return {
    text: `Earlier, ${showCommand(run, context, 160)} ${showOutcome(run)}${cause ? ` (${cause})` : ""}${then}.`,
    priority: nthIn(isCheck(run) ? "findings" : "earlier", 4 * index + 4),
    unless: trail?.showing(run.at),
  };
}

/** Writes that did not happen, whatever the agent went on to say. */
function declinedWrites(context: CaptureContext): Item[] {
  const { digest } = context;
  const touched = touchedFiles(context);
  return digest.declined.slice(-maxOthers).flatMap(({ at, path }) => {
    const file = locate(path, context);
    if (touched.some((other) => other.path === file.path && other.at > at)) return [];
    const text = `The agent's write to ${showLocated(file, context)} was declined, and no later one is recorded: that change was not made.`;
    return { text, priority: priorityOf("essential", 0.5) };
  });
}

/** The latest of each kind of command that may have left something behind: an install, a push, a migration. */
function lastingRuns(passed: readonly Run[], context: CaptureContext, hasTrail: boolean): Run[] {
  const seen = new Set<string>();
  return passed.filter((run) => {
    if (
      run.subagent ||
      isCheck(run) ||
      (run.reach && hasTrail) ||
      run.targets.length > 0 ||
      context.isKnown(run.key)
    )
      return false;
    const verb = run.verbs.find((each) => /^[\w./-]+(?: |$)/.test(each) && !unremarkable.test(each));
    return verb !== undefined && !seen.has(verb) && seen.add(verb);
  });
}

/** What a successor must not take for tested. */
function describeUnproven(lastTest: Run | undefined, context: CaptureContext): string | undefined {
  if (!lastTest) {
    const changedCode = sessionFiles(context.digest, context.tree).some((path) => !proseFile.test(path));
    // A command that Baton does not know may have been one.
    const firstEdit = context.digest.files[0]?.at ?? 0;
    const mayBeTested = context.digest.runs.some(
      ({ at, kind, key, reach }) => at > firstEdit && kind === "other" && !reach && !key.startsWith("git "),
    );
    return changedCode && !mayBeTested ? "No test run is recorded for this session's changes." : undefined;
  }
  const runResult = resultOf(lastTest);
  const changes = changesSince(lastTest, context);
  if (runResult === "failed" || (runResult === "passed" && changes === "")) return undefined;
  const tally = runResult === "masked" && showTally(lastTest, context);
  const result = tally
    ? `${showCommand(lastTest, context, 160)}, printed ${tally} (a pipe or a later command hid its exit status)`
    : `${showCommand(lastTest, context, 160)}, ${showOutcome(lastTest)}${runResult === "passed" || runResult === "masked" ? "" : ", so it verifies nothing"}`;
  const run = `The last test run, ${result}.`;
  const untested = mayHaveRunAgain(lastTest, context) ? "" : "; no test has run since";
  return changes ? `${run} ${phrases.sinceThen} ${changes}${untested}.` : run;
}

/** What fails, what is unproven, what passed and what else was run. */
export function commandParts(context: CaptureContext, trail?: Trail): Part[] {
  const newest = context.digest.runs.toReversed();
  const ofTheWork = newest.filter((run) => isCheck(run) && !wasStashed(run, context.digest.runs));
  const lastTest = ofTheWork.find(({ kind, outcome }) => kind === "test" && outcome !== "declined");
  const unproven = context.digest.recordsResults !== false && describeUnproven(lastTest, context);
  const verified = ofTheWork
    .filter((run) => resultOf(run) === "passed")
    .slice(0, maxOthers)
    .filter((run) => changesSince(run, context) === "");
  const itemsOf = (runs: readonly Run[], describe: (run: Run) => string): Item[] =>
    runs.slice(0, maxOthers).map((run, index) => ({
      unless: run.outcome === "running" ? trail?.showing(run.at) : undefined,
      text: describe(run),
      priority: nthIn(index < 2 ? "state" : "findings", 4 * index),
    }));
  const ended = (outcome: Run["outcome"]): Run[] => newest.filter((run) => run.outcome === outcome);
  const { standing, past } = sortFailures(context.digest);
  const others = lastingRuns(ended("passed"), context, trail !== undefined).filter(
    (run) => !past.some(({ retry }) => retry === run),
  );
  return [
    ...failingParts(standing, context),
    listPart("open", phrases.unprovenHeading, "note on what is unproven", [
      ...declinedWrites(context),
      ...(unproven ? [{ text: unproven, priority: nthIn("state", 0) }] : []),
    ]),
    listPart(
      "verified",
      "Verified",
      "passing run",
      itemsOf(verified, (run) => `${describeRun(run, context)}, and no edit is recorded since.`),
    ),
    listPart("other", phrases.otherCommandsHeading, undefined, [
      ...itemsOf(
        ended("declined").filter(
          (run) => !ended("passed").some(({ at, verbs }) => at > run.at && verbs.join() === run.verbs.join()),
        ),
        (run) => `${showCommand(run, context, 200)} was declined, and did not run.`,
      ),
      ...itemsOf(
        ended("running"),
        (run) => `${showCommand(run, context)} was still running in the background.`,
      ),
      ...past.slice(0, maxPast).map((failure, index) => pastItem(failure, index, context, trail)),
      ...others
        .slice(0, maxOthers)
        .map((run, index) => ({
          group: "Also run",
          text: showCommand(run, context, 200),
          priority: nthIn("findings", 3 * index + 2),
          unless: trail?.showing(run.at),
        }))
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
