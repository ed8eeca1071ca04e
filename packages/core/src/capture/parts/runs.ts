import type { CommandShape } from "../digest/shell.js";
import type { Run, SessionDigest } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { code } from "../quote.js";
import type { Scene } from "../scene.js";
import { Scrubber } from "../scrub.js";

const noTests =
  /\bno tests? (?:files? )?(?:found|ran|to run|were|collected)|\[no test files\]|\b(?:ran|running|collected) 0 (?:tests|items)|^[#ℹ] (?:tests|pass) 0$|\b0 (?:passing|passed|tests?|examples)\b/im;
const someTests = /\b[1-9]\d* (?:passing|passed)\b|^[#ℹ] pass [1-9]|^ok\s(?!.*no tests to run)(?!\d)/m;
const failureSigns =
  /^\s*(?:not ok\b|(?:--- )?FAIL(?:ED)?\b|[#ℹ] fail [1-9])|\b[1-9]\d* (?:failed|failing)\b|\berror(?:\[\w+\]| TS\d+):/m;

function outputOf({ output }: Run): string {
  // Only matched against, never shown.
  return `${output?.head ?? ""}\n${output?.tail ?? ""}`.replace(/\p{Cc}\[[\d;]*m/gu, "");
}

/** What a run shows, which its exit status alone may not. */
export function verdictOf(run: Run): "passed" | "failed" | "masked" | "empty" | "none" {
  if (run.outcome !== "passed" && run.outcome !== "failed") return "none";
  if (!isCheck(run)) return run.outcome;
  if (run.outcome === "failed") return "failed";
  const output = outputOf(run);
  if (run.masked) return failureSigns.test(output) ? "failed" : "masked";
  return run.kind === "test" && noTests.test(output) && !someTests.test(output) ? "empty" : "passed";
}

export function isCheck({ kind }: CommandShape): boolean {
  return kind === "test" || kind === "check";
}

/** Whether `wide` runs all that `narrow` does, as `npm test` does for `npm test -- cart`. */
export function covers(wide: string, narrow: string): boolean {
  const steps = wide.split(" && ");
  const moves = (list: readonly string[]): string => list.filter((step) => step.startsWith("cd ")).join();
  const wanted = narrow.split(" && ");
  return (
    moves(steps) === moves(wanted) &&
    wanted.every((step) => steps.some((own) => step === own || step.startsWith(`${own} `)))
  );
}

/** Failures that no later run answers, newest first. A pass with other variables answers one only after an edit. */
export function standingFailures({ runs }: SessionDigest): Run[] {
  const passes = runs.filter((run) => isCheck(run) && verdictOf(run) === "passed");
  const answers = (pass: Run, run: Run): boolean =>
    pass.at > run.at &&
    (covers(pass.key, run.key) || (pass.changedAt > run.at && covers(pass.bareKey, run.bareKey)));
  return runs
    .filter((run) => run.kind !== "look" && verdictOf(run) === "failed")
    .filter((run) => !passes.some((pass) => answers(pass, run)))
    .reverse();
}

/** The last test run whose result is known. */
export function lastTestRun(digest: SessionDigest): { command: string; passed: boolean } | undefined {
  const run = digest.runs.findLast((each) => each.kind === "test" && /passed|failed/.test(verdictOf(each)));
  return run && { command: new Scrubber(new Set()).seen(run.command), passed: verdictOf(run) === "passed" };
}

export function showCommand({ command }: Run, scene: Scene, max = 160): string {
  return code(shortenPaths(scene.scrub.seen(command), scene), max);
}

/** `exited 1`, `was declined`. */
export function showOutcome(run: Run): string {
  if (run.outcome === "failed") return run.exitCode === undefined ? "failed" : `exited ${run.exitCode}`;
  if (run.outcome === "declined") return "was declined";
  if (run.outcome === "running") return "was still running";
  if (run.outcome === "unknown") return "has no recorded result";
  const verdict = verdictOf(run);
  if (verdict === "failed") return "printed failures, though its exit status was hidden";
  if (verdict === "masked") return "had its exit status hidden by a pipe or a later command";
  return verdict === "empty" ? "exited 0 but ran no tests" : "exited 0";
}
