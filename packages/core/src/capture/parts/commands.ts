import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import type { Run } from "../digest/types.js";
import { isCheck, verdictOf } from "../digest/verdict.js";
import { locate, shortenPaths, showLocated } from "../paths.js";
import { code, someOf } from "../quote.js";
import type { Scene } from "../scene.js";
import { tellingLines } from "../telling-lines.js";
import { type PastFailure, sortFailures } from "./failures.js";
import { changedAfterSession, sessionFiles, touchedFiles } from "./files.js";
import { showCommand, showOutcome, showTally } from "./runs.js";

/** Starts the line of a failure that is true only of its own session. */
export const sinceLead = "Since then:";
export const unprovenHeading = "Not verified";

const maxFailures = 6;
const maxOthers = 5;
const maxPast = 3;
/** What leaves nothing that a successor needs to know, or is reported in another section. */
const unremarkable =
  /^(?:git (?:add|commit|fetch)|gh (?:api|run|pr (?:create|checks))|mkdir|curl|wget|open|p?kill|python|node|(?:ba|z)?sh)(?:$| (?!\S+\.(?:py|[cm]?[jt]s|sh)$))/;
const proseFile = /\.(?:mdx?|rst|adoc)$|(?<!requirements|CMakeLists)\.txt$/i;

/** What may have changed the tree after a run. Empty when nothing is known to have. */
function changesSince(run: Run, scene: Scene): string {
  const { digest, tree } = scene;
  const files = touchedFiles(digest, tree)
    .filter(({ at, local }) => at > run.at && !local)
    .reverse();
  const command = digest.runs.findLast(
    ({ at, writes, outcome }) => at > run.at && writes && outcome !== "declined",
  );
  const changes = [
    files.length > 0 &&
      `${someOf(
        files.map((file) => showLocated(file, scene)),
        2,
      )} changed`,
    files.length === 0 && command && `${showCommand(command, scene, 70)} ran`,
    tree?.changes.some((change) => changedAfterSession(digest, change)) &&
      "files were modified after the session",
  ];
  return changes.filter(Boolean).join("; ");
}

function describeRun(run: Run, scene: Scene, joint = " "): string {
  return `${showCommand(run, scene)}${joint}${showOutcome(run)}${run.subagent ? " in a subagent" : ""}`;
}

function linesOf(run: Run, count: number, scene: Scene, max = 200): string[] {
  return tellingLines(shortenPaths(scene.scrub.seen(run.output ?? ""), scene), count).map((line) =>
    code(line, max),
  );
}

function failureItem(run: Run, rank: number, scene: Scene): Item {
  const changes = changesSince(run, scene);
  const rerun = scene.digest.runs.some(({ at, key }) => at > run.at && key === run.key);
  const since = [
    changes || "no edit is recorded",
    rerun ? "a later run shows no result" : changes && isCheck(run) && "it was not run again",
  ];
  const passed = run.passedAt === undefined ? "" : " It had passed earlier in the session.";
  const textWith = (count: number): string => {
    const lines = linesOf(run, count, scene);
    return `${describeRun(run, scene)}${lines.length > 0 ? `: ${lines.join(", ")}` : "."}\n${sinceLead} ${since.filter(Boolean).join("; ")}.${passed}`;
  };
  const [text, fuller] = [textWith(3), textWith(4)];
  return {
    text,
    rank,
    fuller: fuller.length < 500 ? { text: fuller, rank: Math.max(ranks.state, rank) + 0.3 } : undefined,
  };
}

function failingPart(failures: readonly Run[], scene: Scene): Part {
  const ordered = [...failures.filter(isCheck), ...failures.filter((run) => !isCheck(run))];
  const items = ordered.slice(0, maxFailures).map((run, index) => {
    const isLive = isCheck(run) ? index === 0 : run === failures[0] && scene.digest.steps.includes(run);
    return failureItem(
      run,
      isLive ? ranks.essential : graded(ranks.state, isCheck(run) ? index : index + 3),
      scene,
    );
  });
  const more = ordered.length - maxFailures;
  const rest =
    more > 0 ? [{ text: `Earlier failures with no later result: ${more}.`, rank: ranks.state }] : [];
  const isCurrent = ordered.some((run) => changesSince(run, scene) === "");
  return listPart("open", isCurrent ? "Failing" : "Failing when last run", "failing run", [
    ...items,
    ...rest,
  ]);
}

function pastItem({ run, retry }: PastFailure, index: number, scene: Scene): Item {
  const [line] = linesOf(run, 1, scene, 120);
  const then = retry ? `; later, ${showCommand(retry, scene, 80)} ${showOutcome(retry)}` : "";
  return {
    text: `Earlier, ${showCommand(run, scene, 100)} ${showOutcome(run)}${line ? ` (${line})` : ""}${then}.`,
    rank: graded(isCheck(run) ? ranks.state : ranks.spare, index + 4),
  };
}

/** Writes that did not happen, whatever the agent went on to say. */
function declinedWrites(scene: Scene): Item[] {
  const { digest, tree } = scene;
  const touched = touchedFiles(digest, tree);
  return digest.declined.slice(-maxOthers).flatMap(({ at, path }) => {
    const file = locate(path, digest.session.cwd, tree);
    if (touched.some((other) => other.path === file.path && other.at > at)) return [];
    const text = `The agent's write to ${showLocated(file, scene)} was declined, and no later one is recorded: that change was not made.`;
    return { text, rank: ranks.essential + 0.5 };
  });
}

/** The latest of each kind of command that may have left something behind: an install, a push, a migration. */
function lastingRuns(passed: readonly Run[], scene: Scene): Run[] {
  const seen = new Set<string>();
  return passed.filter((run) => {
    if (run.subagent || isCheck(run) || run.targets.length > 0 || scene.isKnown(run.key)) return false;
    const verb = run.verbs.find((each) => /^[\w./-]+(?: |$)/.test(each) && !unremarkable.test(each));
    return verb !== undefined && !seen.has(verb) && seen.add(verb);
  });
}

/** What a successor must not take for tested. */
function describeUnproven(lastTest: Run | undefined, scene: Scene): string | undefined {
  if (!lastTest) {
    const changedCode = sessionFiles(scene.digest, scene.tree).some((path) => !proseFile.test(path));
    return changedCode ? "No test run is recorded for this session's changes." : undefined;
  }
  const verdict = verdictOf(lastTest);
  const changes = changesSince(lastTest, scene);
  if (verdict === "failed" || (verdict === "passed" && changes === "")) return undefined;
  const tally = verdict === "masked" && showTally(lastTest, scene);
  const result = tally
    ? `${showCommand(lastTest, scene)}, printed ${tally}, but a pipe or a later command hid its exit status, so that is no proof`
    : `${describeRun(lastTest, scene, ", ")}${verdict === "passed" ? "" : ", so it verifies nothing"}`;
  const run = `The last test run, ${result}.`;
  return changes ? `${run} ${sinceLead} ${changes}; no test has run since.` : run;
}

/** What fails, what is unproven, what passed and what else was run. */
export function commandParts(scene: Scene): Part[] {
  const newest = scene.digest.runs.toReversed();
  const lastTest = newest.find(({ kind, outcome }) => kind === "test" && outcome !== "declined");
  const unproven = describeUnproven(lastTest, scene);
  const verified = newest
    .filter((run) => isCheck(run) && verdictOf(run) === "passed")
    .slice(0, maxOthers)
    .filter((run) => changesSince(run, scene) === "");
  const itemsOf = (runs: readonly Run[], describe: (run: Run) => string): Item[] =>
    runs.slice(0, maxOthers).map((run, index) => ({ text: describe(run), rank: graded(ranks.state, index) }));
  const ended = (outcome: Run["outcome"]): Run[] => newest.filter((run) => run.outcome === outcome);
  const { standing, past } = sortFailures(scene.digest);
  const others = lastingRuns(ended("passed"), scene).filter(
    (run) => !past.some(({ retry }) => retry === run),
  );
  return [
    failingPart(standing, scene),
    listPart("open", unprovenHeading, "note on what is unproven", [
      ...declinedWrites(scene),
      ...(unproven ? [{ text: unproven, rank: ranks.essential + 0.5 }] : []),
    ]),
    listPart(
      "verified",
      "Verified",
      "passing run",
      itemsOf(verified, (run) => `${describeRun(run, scene)}, and no edit is recorded since.`),
    ),
    listPart("other", "Other commands", "command", [
      ...itemsOf(
        ended("declined"),
        (run) => `${showCommand(run, scene, 120)} was declined, and did not run.`,
      ),
      ...itemsOf(
        ended("running"),
        (run) => `${showCommand(run, scene)} was still running in the background.`,
      ),
      ...past.slice(0, maxPast).map((failure, index) => pastItem(failure, index, scene)),
      ...itemsOf(others, (run) => showCommand(run, scene, 80))
        .map(({ text }, index) => ({ group: "Also run", text, rank: graded(ranks.spare, index + 2) }))
        .reverse(),
    ]),
  ];
}
