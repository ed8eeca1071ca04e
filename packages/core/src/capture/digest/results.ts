import { clip } from "../../system/index.js";
import { weights } from "../weights.js";
import { templateOf } from "../words/terms.js";
import type { CommandShape } from "./shell.js";
import type { Run } from "./types.js";

/** `masked`: a pipe or a later command hid the exit status, and no failure was printed. `empty`: no test ran. */
export type RunResult = "passed" | "failed" | "masked" | "empty" | "none";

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

function judge(run: Run): RunResult {
  if (run.outcome !== "passed" && run.outcome !== "failed") return "none";
  const foundNothing = run.endsInSearch && run.exitCode === 1;
  if (!isCheck(run)) return foundNothing && outputOf(run).trim() === "" ? "none" : run.outcome;
  if (run.outcome === "failed" && !(run.masked && foundNothing)) return "failed";
  const output = outputOf(run);
  if (run.masked && failureSigns.test(output)) return "failed";
  if (run.kind === "test" && noTests.test(output) && !someTests.test(output)) return "empty";
  return run.masked ? "masked" : "passed";
}

const results = new WeakMap<Run, RunResult>();

/** What a run shows, which its exit status alone may not. */
export function resultOf(run: Run): RunResult {
  const result = results.get(run) ?? judge(run);
  results.set(run, result);
  return result;
}

const { outputLine } = weights;
/** Signs of a line that says what went wrong, with how telling each is. The first names what failed. */
const signs: readonly (readonly [RegExp, number])[] = [
  [/^(?:not ok\b|--- FAIL|FAIL(?:ED)?\b.*\w|[✗✕×✖●] |thread .* panicked)/, outputLine.names],
  [
    /(?:Error|Exception)\b.*\w|\berror(?:\[\w+\]| \w+\d)?:|^(?:E {2,}|CONFLICT\b|panic\b|fatal\b)/,
    outputLine.error,
  ],
  [/\b(?:expected|received|actual|want|got|assert\w*)\b/i, outputLine.comparison],
  [
    /not found|no such|cannot|can't|could not|unable|denied|refused|undefined|missing|invalid|timed out|not permitted|错误|失败|エラー|失敗|Fehler/i,
    outputLine.cause,
  ],
  [/\w\.\w{1,5}[:(]\d+/, outputLine.location],
  [/\b(?:errors?|fail\w*)\b/i, outputLine.mention],
];
/** Lines that score less are shown only when no line scores this much. */
const strong = outputLine.afterName;
const noise =
  /^(?:ok\b|PASS\b|FAIL$|[✓✔√] |\?\s|[#ℹ] (?:Subtest|(?!fail [1-9])\w+ [\d.]+$)|> \S|=== RUN|--- PASS|npm (?:ERR!|error) (?:A complete log|code|path|command|Lifecycle)|(?:duration_ms|failureType|type|code|name|operator|stack):|TAP version|\d+\.\.\d+$|Traceback |Node\.js v|\d+ (?: *\d+ )?[│|] |error: script "|ELIFECYCLE|\S+:\d+:\t|\/\S+:\d+$)| \+0x[\da-f]+$|\tpass\t|node:internal|node_modules\/|^[^\p{L}\p{N}]*$/u;

/** The few lines of a failed command's output that say most about why, in their order. */
export function tellingLines(output: string, count: number): string[] {
  const byTemplate = new Map<string, string>();
  for (const raw of output.split("\n")) {
    const line = clip(raw.trim(), 200);
    const template = templateOf(line);
    if (!noise.test(line) && !byTemplate.has(template)) byTemplate.set(template, line);
  }
  const lines = [...byTemplate.values()];
  const kinds = lines.map((line) => signs.findIndex(([pattern]) => pattern.test(line)));
  const uses = new Map<number, number>();
  const scored = lines.map((line, index) => {
    const kind = kinds[index] ?? -1;
    // The line after a failure's name usually gives the cause, whatever its words.
    const follows = kind < 0 && kinds[index - 1] === 0 && !line.startsWith("#");
    const weight = follows ? outputLine.afterName : (signs[kind]?.[1] ?? 0);
    // Each further line of one kind tells less, so that a list of failures leaves room for a cause.
    const use = weight === 0 ? 1 : (uses.get(kind) ?? 0) + 1;
    if (weight > 0) uses.set(kind, use);
    return { line, index, weight, score: weight / use + (weight === 0 ? index / lines.length / 100 : 0) };
  });
  const hasStrong = scored.some(({ weight }) => weight >= strong);
  return scored
    .filter(({ weight }) => weight > 0 || !hasStrong)
    .sort((a, b) => b.score - a.score || a.index - b.index)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
}
