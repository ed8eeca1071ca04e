import { clip, compiled } from "../../system/index.js";
import { weights } from "../weights.js";
import { scoreNovelty } from "../words/novelty.js";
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
  /^\s*(?:not ok\b|(?:--- )?FAIL(?:ED)?\b|[#ℹ] fail [1-9]|Found [1-9]\d* errors?\b|make.{0,4}: \*\*\* |BUILD FAIL|npm (?:ERR!|error) |ELIFECYCLE|error: script |[1-9]\d* issues?:$)|\bERROR task failed|(?<!^\s*error: .{0,200})\b[1-9]\d* (?:failed|failing|fail$|failures?\b)|\([1-9]\d* errors?,|\b[1-9]\d* errors? in \d|\berror(?:\[\w+\]| TS\d+):|: command not found/m;

/** Tests that pass may print these too. */
const errorSigns = /^\s*(?:(?:error|fatal): |\S+\.go:\d+:\d+: )/m;

/** Whether an output holds a test runner's count of passes or failures. */
export function countsTests(output: string): boolean {
  return /\b\d+ (?:passed|passing|failed|failing)\b|^[#ℹ] (?:pass|fail) \d|^(?:ok|FAIL) +\t\S+\t/m.test(
    output,
  );
}

export function isCheck({ kind }: CommandShape): boolean {
  return kind === "test" || kind === "check";
}

/** Whether a command that is no test seems to have worked, though a pipe or a later step may hide that it did not. */
export function seemsToHaveWorked(run: Run): boolean {
  return (
    run.outcome !== "failed" &&
    !/^.{0,20}\b(?:error|fatal)\b|not found|could not resolve/im.test(outputOf(run).slice(0, 400))
  );
}

/** Not redacted: only to be matched against. */
export function outputOf({ output }: Run): string {
  return `${output?.head ?? ""}\n${output?.tail ?? ""}`.replace(/\p{Cc}\[[\d;]*m|\r/gu, "");
}

function judge(run: Run): RunResult {
  // Some hosts record what a command printed, and not how it exited.
  const onlyPrinted =
    isCheck(run) && run.outcome === "unknown" && run.exitCode === undefined && outputOf(run).trim() !== "";
  if (run.outcome !== "passed" && run.outcome !== "failed" && !onlyPrinted) return "none";
  const masked = run.masked || onlyPrinted;
  const foundNothing = run.endsInSearch && run.exitCode === 1;
  if (!isCheck(run))
    return foundNothing && outputOf(run).trim() === ""
      ? "none"
      : run.outcome === "passed"
        ? "passed"
        : "failed";
  if (run.outcome === "failed" && !(run.masked && foundNothing)) return "failed";
  const output = outputOf(run);
  if (masked && (failureSigns.test(output) || (errorSigns.test(output) && !someTests.test(output))))
    return "failed";
  // A filter may have removed the lines of the packages that did have tests.
  const isFiltered = masked && output.includes("[no test files]");
  if (run.kind === "test" && !isFiltered && noTests.test(output) && !someTests.test(output)) return "empty";
  return masked ? "masked" : "passed";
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
  [
    /^(?:not ok\b|--- FAIL|[([](?:fail|FAIL)\w*[)\]] |FAIL(?:ED)?\b.*\w|[✗✕×✖●] |thread .* panicked)/,
    outputLine.names,
  ],
  [/\berror(?:\[\w+\]| [A-Z]+\d+):/, outputLine.compiler],
  [
    /(?:Error|Exception)\b.*\w|\berror(?:\[\w+\]| \w+\d)?:|^(?:E {2,}|CONFLICT\b|panic\b|fatal\b)/,
    outputLine.error,
  ],
  [
    /\b(?:expected|received|actual|want|got|assert\w*|mismatch|erwartet|erhalten|esperad[oa]|obtenido|attendu|obtenu)\b|!=|≠|期待|期望|预期|実際|实际|ожидал|기대/i,
    outputLine.comparison,
  ],
  [
    /not found|no such|cannot|can't|could not|unable|denied|refused|undefined|missing|invalid|timed out|not permitted|错误|失败|エラー|失敗|Fehler/i,
    outputLine.cause,
  ],
  [/\w\.\w{1,5}[:(]\d+/, outputLine.location],
  [/\b(?:errors?|fail\w*)\b/i, outputLine.mention],
];
const noise =
  /^(?:ok\b|PASS\b|[([] *(?:pass|skip|ok|PASS|SKIP|OK)\w* *[)\]]|test \S+ \.\.\. ok$|FAIL$|[✓✔√] |\?\s|[#ℹ] (?:Subtest|(?!fail [1-9])\w+ [\d.]+$)|> \S|=== RUN|--- PASS|npm (?:ERR!|error) (?:A complete log|code|path|command|Lifecycle)|(?:duration_ms|failureType|type|code|name|operator|stack):|TAP version|\d+\.\.\d+$|Traceback |Node\.js v|\d+ (?: *\d+ )?[│|] |error: script "|ELIFECYCLE|\S+:\d+:\t|\/\S+:\d+$)| \+0x[\da-f]+$|\tpass\t|\(node:|node:internal|node_modules\/|^[^\p{L}\p{N}]*$/u;

/** The few lines of a failed command's output that say most about why, in their order. */
export function tellingLines(output: string, count: number): string[] {
  const byTemplate = new Map<string, { line: string; uses: number }>();
  for (const raw of output.split("\n")) {
    const line = clip(raw.trim(), 200);
    const template = templateOf(line);
    const known = byTemplate.get(template);
    if (known) known.uses++;
    else if (!compiled(noise).test(line)) byTemplate.set(template, { line, uses: 1 });
  }
  const entries = [...byTemplate.values()];
  // An unfamiliar runner's telling line has no known sign, but it is made of words that the rest is not.
  const rarity = entries.length > 2000 ? [] : scoreNovelty(entries.map(({ line }) => line));
  const kinds = entries.map(({ line }) => signs.findIndex(([pattern]) => pattern.test(line)));
  const seen = new Map<number, number>();
  return entries
    .map(({ line, uses }, index) => {
      const kind = kinds[index] ?? -1;
      // The line after a failure's name usually gives the cause, whatever its words.
      const follows = kind < 0 && kinds[index - 1] === 0 && !line.startsWith("#");
      const weight = follows ? outputLine.afterName : (signs[kind]?.[1] ?? 0);
      // Each further line of one kind tells less, so that a list of failures leaves room for a cause.
      const place = (seen.get(kind) ?? 0) + 1;
      if (weight > 0) seen.set(kind, place);
      const own = ((rarity[index]?.score ?? 0) * outputLine.rarity) / uses;
      return { line, index, score: weight > 0 ? weight / place + own / 10 : own };
    })
    .sort((a, b) => b.score - a.score || a.index - b.index)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
}
