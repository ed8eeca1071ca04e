import { graded, type Item, listPart, type Part, ranks } from "../budget.js";
import type { Run } from "../digest/types.js";
import { shortenPaths, showLocated } from "../paths.js";
import { code, someOf } from "../quote.js";
import type { Scene } from "../scene.js";
import { tellingLines } from "../telling-lines.js";
import { changedAfterSession, touchedFiles } from "./files.js";
import { showCommand, showOutcome, standingFailures, verdictOf } from "./runs.js";

const maxFailures = 8;

/** Starts the line of a failure that is true only of its own session. */
export const sinceLead = "Since then:";

/** What may have changed the tree after a run. Empty when nothing is known to have. */
function changesSince(run: Run, scene: Scene): string {
  const { digest, tree } = scene;
  const files = touchedFiles(digest, tree)
    .filter(({ at, local }) => at > run.at && !local)
    .reverse();
  const commands = digest.runs.filter(
    ({ at, writes, outcome }) => at > run.at && writes && outcome !== "declined",
  );
  const changes = [
    files.length > 0 &&
      `${someOf(
        files.map((file) => showLocated(file, scene)),
        3,
      )} changed`,
    commands.length > 0 &&
      `${someOf(
        commands.slice(-2).map((each) => showCommand(each, scene)),
        2,
      )} ran`,
    tree?.changes.some((change) => changedAfterSession(digest, change)) &&
      "files were modified after the session",
  ];
  return changes.filter(Boolean).join("; ");
}

function describeRun(run: Run, scene: Scene): string {
  return `${showCommand(run, scene)} ${showOutcome(run)}${run.subagent ? " in a subagent" : ""}`;
}

function failureItem(run: Run, index: number, scene: Scene): Item {
  const output = shortenPaths(scene.scrub.seen(run.output ?? ""), scene);
  const changes = changesSince(run, scene);
  const next = scene.digest.runs.find(
    ({ at, kind, outcome }) => at > run.at && kind === run.kind && outcome === "passed",
  );
  const since = [
    changes ? `${changes}; it was not run again.` : "no edit is recorded.",
    next && run.kind !== "other" && `A later ${describeRun(next, scene)}.`,
    run.passedAt !== undefined && "It had passed earlier in the session.",
  ];
  const textWith = (count: number): string => {
    const lines = tellingLines(output, count).map((line) => code(line));
    return `${describeRun(run, scene)}${lines.length > 0 ? `: ${lines.join(", ")}` : "."}\n${sinceLead} ${since.filter(Boolean).join(" ")}`;
  };
  const rank = index === 0 ? ranks.essential : graded(ranks.state, index - 1);
  return { text: textWith(3), rank, fuller: { text: textWith(5), rank: graded(ranks.state, index * 3) } };
}

/** What fails, what is unproven, what passed and what else was run. */
export function commandParts(scene: Scene, isKnown: (text: string) => boolean): Part[] {
  const { digest } = scene;
  const failures = standingFailures(digest);
  const newest = digest.runs.toReversed();
  const checks = newest.filter(({ kind }) => kind === "test" || kind === "check");
  const lastTest = checks.find(({ kind, outcome }) => kind === "test" && outcome !== "declined");
  const passes = checks.filter((run) => verdictOf(run) === "passed").slice(0, 4);
  const verified = passes.filter((run) => changesSince(run, scene) === "");
  const item = (text: string, index: number): Item => ({ text, rank: graded(ranks.state, index) });

  const unproven: Item[] = [];
  if (lastTest && !failures.includes(lastTest) && !verified.includes(lastTest)) {
    const changes = changesSince(lastTest, scene);
    const since = changes ? ` ${sinceLead} ${changes}; no test has run on that.` : " That verifies nothing.";
    unproven.push({
      text: `The last test run, ${describeRun(lastTest, scene)}.${since}`,
      rank: ranks.essential + 0.5,
    });
  } else if (!lastTest && touchedFiles(digest, scene.tree).some(({ local }) => !local)) {
    unproven.push({
      text: "No test run is recorded for this session's changes.",
      rank: ranks.essential + 0.5,
    });
  }

  const others = newest.filter(
    (run) =>
      !run.subagent &&
      run.outcome === "passed" &&
      run.kind !== "look" &&
      run !== lastTest &&
      !verified.includes(run),
  );
  const withOutcome = (outcome: Run["outcome"]): Run[] =>
    newest.filter((run) => run.outcome === outcome).slice(0, 5);
  return [
    listPart(
      "open",
      "Failing",
      "failed command",
      failures.slice(0, maxFailures).map((run, index) => failureItem(run, index, scene)),
    ),
    listPart("open", unprovenHeading, "note on tests", unproven),
    listPart(
      "verified",
      "Verified",
      "passing run",
      verified.map((run, index) => item(`${describeRun(run, scene)}, and no edit is recorded since.`, index)),
    ),
    listPart("other", "Other commands", "command", [
      ...withOutcome("declined").map((run, index) =>
        item(`${showCommand(run, scene)} was declined, and did not run.`, index),
      ),
      ...withOutcome("running").map((run, index) =>
        item(`${showCommand(run, scene)} was still running in the background.`, index),
      ),
      ...others
        .slice(0, 6)
        .map((run, index) => ({
          group: "Ran earlier",
          text: showCommand(run, scene),
          rank: graded(ranks.spare, index + 2),
        }))
        .filter(({ text }) => !isKnown(text))
        .reverse(),
    ]),
  ];
}

export const unprovenHeading = "Not verified";
