import type { CaptureContext } from "../context.js";
import { resultOf, someTests } from "../digest/results.js";
import { gistOf } from "../digest/shell.js";
import type { Run, SessionDigest } from "../digest/types.js";
import { shortenPaths } from "../paths.js";
import { code } from "../quote.js";
import { Redactor } from "../redactor.js";

/** The last test run whose result is known. */
export function lastTestRun(digest: SessionDigest): { command: string; passed: boolean } | undefined {
  const run = digest.runs.findLast((each) => each.kind === "test" && /passed|failed/.test(resultOf(each)));
  return (
    run && { command: new Redactor(new Set()).redactOutput(run.command), passed: resultOf(run) === "passed" }
  );
}

export function showCommand({ command }: Run, context: CaptureContext, max = 160): string {
  const text = shortenPaths(context.redactor.redactOutput(command), context)
    .replaceAll(" 2>&1", "")
    .slice(0, 2000);
  return code(text.length > max || text.includes("\n") ? gistOf(text) : text, max);
}

/** `exited 1`, `was declined`. */
export function showOutcome(run: Run): string {
  if (run.outcome === "declined") return "was declined";
  if (run.outcome === "running") return "was still running";
  if (run.outcome === "unknown") return run.exitCode === undefined ? "has no recorded result" : "was stopped";
  const result = resultOf(run);
  if (result === "none") return "matched nothing";
  if (result === "masked") return "printed no failure (exit status hidden)";
  if (result === "empty") return "ran no tests";
  if (result === "passed") return "exited 0";
  if (run.outcome === "passed") return "printed failures (exit status hidden)";
  return run.exitCode === undefined ? "failed" : `exited ${run.exitCode}`;
}

/** The last line in which a test run counts what passed. */
export function showTally({ output }: Run, context: CaptureContext): string | undefined {
  const lines = context.redactor.redactOutput(output ?? "").split("\n");
  const tally = lines.findLast((line) => someTests.test(line));
  return tally && code(tally.replace(/\s+/g, " "), 80);
}
