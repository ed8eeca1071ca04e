import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import type { Run } from "../digest/types.js";
import { shortenPaths, showLocated } from "../paths.js";
import { code, someOf } from "../quote.js";
import type { Scene } from "../scene.js";
import { tellingLines } from "../telling-lines.js";
import { changedAfterSession, sessionFiles, touchedFiles } from "./files.js";
import { isCheck, showCommand, showOutcome, standingFailures, verdictOf } from "./runs.js";

/** Starts the line of a failure that is true only of its own session. */
export const sinceLead = "Since then:";
export const unprovenHeading = "Not verified";

const maxFailures = 6;
const maxOthers = 5;
const bookkeeping = /^(?:git (?:add|commit|fetch)|mkdir)\b/;
const proseFile = /\.(?:mdx?|txt|rst|adoc)$/i;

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
        3,
      )} changed`,
    command && `${showCommand(command, scene, 70)} ran`,
    tree?.changes.some((change) => changedAfterSession(digest, change)) &&
      "files were modified after the session",
  ];
  return changes.filter(Boolean).join("; ");
}

function describeRun(run: Run, scene: Scene, joint = " "): string {
  return `${showCommand(run, scene)}${joint}${showOutcome(run)}${run.subagent ? " in a subagent" : ""}`;
}

/** A later success that looks like another try at the same thing: `python3 x.py` after `python x.py`. */
function findRetry(run: Run, { digest }: Scene): Run | undefined {
  const words = run.bareKey.split(/\s+/);
  return digest.runs.find((other) => {
    if (other.at <= run.at || other.kind !== run.kind || verdictOf(other) !== "passed") return false;
    const own = other.bareKey.split(/\s+/);
    return isCheck(run) ? own[0] === words[0] : words.length > 1 && own.at(-1) === words.at(-1);
  });
}

function failureItem(run: Run, rank: number, scene: Scene): Item {
  const output = shortenPaths(scene.scrub.seen(run.output ?? ""), scene);
  const changes = changesSince(run, scene);
  const retry = findRetry(run, scene);
  const rerun = scene.digest.runs.some(({ at, key }) => at > run.at && key === run.key);
  const since = [
    changes
      ? `${changes}; ${rerun ? "a later run has no result" : "it was not run again"}.`
      : "no edit is recorded.",
    retry && `Later, ${describeRun(retry, scene)}.`,
    run.passedAt !== undefined && "It had passed earlier in the session.",
  ];
  const textWith = (count: number): string => {
    const lines = tellingLines(output, count).map((line) => code(line));
    return `${describeRun(run, scene)}${lines.length > 0 ? `: ${lines.join(", ")}` : "."}\n${sinceLead} ${since.filter(Boolean).join(" ")}`;
  };
  return { text: textWith(3), rank, fuller: { text: textWith(4), rank: Math.max(ranks.state, rank) + 0.3 } };
}

function failureParts(scene: Scene): Part[] {
  const failures = standingFailures(scene.digest);
  const itemsOf = (runs: readonly Run[]): Item[] =>
    runs.slice(0, maxFailures).map((run, index) => {
      const isLive = index === 0 && (isCheck(run) || scene.digest.steps.includes(run));
      return failureItem(
        run,
        isLive ? ranks.essential : graded(ranks.state, isCheck(run) ? index : index + 3),
        scene,
      );
    });
  const checks = failures.filter(isCheck);
  // A subagent's false starts are its own affair.
  const others = failures.filter((run) => !isCheck(run) && !run.subagent);
  const more = checks.length - maxFailures;
  const rest =
    more > 0 ? [{ text: `Earlier failures with no later result: ${more}.`, rank: ranks.state }] : [];
  return [
    listPart("open", "Failing", "failing run", [...itemsOf(checks), ...rest]),
    listPart("open", "Commands that failed", "failed command", itemsOf(others)),
  ];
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
  const run = `The last test run, ${describeRun(lastTest, scene, ", ")}${verdict === "passed" ? "" : ", so it verifies nothing"}.`;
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
  const others = ended("passed")
    .filter((run) => !run.subagent && run.kind !== "look" && run !== lastTest && !verified.includes(run))
    .filter(({ key }) => !bookkeeping.test(key) && !scene.isKnown(key));
  return [
    ...failureParts(scene),
    listPart(
      "open",
      unprovenHeading,
      "note on tests",
      unproven ? [{ text: unproven, rank: ranks.essential + 0.5 }] : [],
    ),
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
      ...itemsOf(others, (run) => showCommand(run, scene, 80))
        .map(({ text }, index) => ({ group: "Also run", text, rank: graded(ranks.spare, index + 2) }))
        .reverse(),
    ]),
  ];
}
