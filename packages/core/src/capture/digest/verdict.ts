import type { CommandShape } from "./shell.js";
import type { Run } from "./types.js";

/** `masked`: a pipe or a later command hid the exit status, and no failure was printed. `empty`: no test ran. */
export type Verdict = "passed" | "failed" | "masked" | "empty" | "none";

const noTests =
  /\bno tests? (?:files? )?(?:found|ran|to run|were|collected)|\[no test files\]|\b(?:ran|running|collected) 0 (?:tests|items)|^[#ℹ] (?:tests|pass) 0$|\b0 (?:passing|passed|tests?|examples)\b/im;
/** A line that counts passing tests, or names a package whose tests passed. */
export const someTests =
  /\b[1-9]\d* (?:passing|passed|pass$)|^[#ℹ] pass [1-9]|^ok\s(?!.*no tests to run)(?!\d)|^OK \([1-9]|\b[1-9]\d* (?:examples|tests), 0 failures/m;
const failureSigns =
  /^\s*(?:not ok\b|(?:--- )?FAIL(?:ED)?\b|[#ℹ] fail [1-9]|Found [1-9]\d* errors?\b|make.{0,4}: \*\*\* |BUILD FAIL|npm (?:ERR!|error) |ELIFECYCLE|error: script )|\b[1-9]\d* (?:failed|failing|fail$|failures?\b)|\([1-9]\d* errors?,|\b[1-9]\d* errors? in \d|\berror(?:\[\w+\]| TS\d+):|: command not found/m;

export function isCheck({ kind }: CommandShape): boolean {
  return kind === "test" || kind === "check";
}

/** Not redacted: only to be matched against. */
export function outputOf({ output }: Run): string {
  return `${output?.head ?? ""}\n${output?.tail ?? ""}`.replace(/\p{Cc}\[[\d;]*m|\r/gu, "");
}

function judge(run: Run): Verdict {
  if (run.outcome !== "passed" && run.outcome !== "failed") return "none";
  const foundNothing = run.endsInSearch && run.exitCode === 1;
  if (!isCheck(run)) return foundNothing && outputOf(run).trim() === "" ? "none" : run.outcome;
  if (run.outcome === "failed" && !(run.masked && foundNothing)) return "failed";
  const output = outputOf(run);
  if (run.masked && failureSigns.test(output)) return "failed";
  if (run.kind === "test" && noTests.test(output) && !someTests.test(output)) return "empty";
  return run.masked ? "masked" : "passed";
}

const verdicts = new WeakMap<Run, Verdict>();

/** What a run shows, which its exit status alone may not. */
export function verdictOf(run: Run): Verdict {
  const verdict = verdicts.get(run) ?? judge(run);
  verdicts.set(run, verdict);
  return verdict;
}
