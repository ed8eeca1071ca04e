import type { CaptureContext } from "../context.js";
import { outputOf, resultOf, someTests, tellingLines } from "../digest/results.js";
import { gistOf, withoutMove } from "../digest/shell.js";
import type { Run, SessionDigest } from "../digest/types.js";
import { below, folderOf, joinPath, shortenPaths } from "../paths.js";
import { code } from "../quote.js";
import { Redactor } from "../redactor.js";

/** A command up to this long is shown whole, so that it can be run again. */
export const wholeCommand = 500;

/** The last test run whose result is known. */
export function lastTestRun(digest: SessionDigest): { command: string; passed: boolean } | undefined {
  const run = digest.runs.findLast((each) => each.kind === "test" && /passed|failed/.test(resultOf(each)));
  return (
    run && { command: new Redactor(new Set()).redactOutput(run.command), passed: resultOf(run) === "passed" }
  );
}

/** A command, redacted, and the `cd` that leads to where it ran from where the work is. */
export function commandOf(run: Run, context: CaptureContext): { move: string; text: string } {
  const folder = folderOf(context);
  const directory = joinPath(folder, run.directory ?? ".");
  const target = below(context.otherTree ?? folder, directory) ?? run.directory ?? ".";
  const text = shortenPaths(withoutMove(context.redactor.redactOutput(run.command)), context, directory);
  const shown = context.redactor.redact(/\s/.test(target) ? `"${target}"` : target);
  return { move: target === "." ? "" : `cd ${shown} && `, text: text.replaceAll(" 2>&1", "").slice(0, 4000) };
}

export function showCommand(run: Run, context: CaptureContext, max = wholeCommand): string {
  const { move, text } = commandOf(run, context);
  const isLong = text.length > max || (text.includes("\n") && text.length > max / 2);
  return code(move + (isLong && (run.kind !== "look" || run.reach) ? gistOf(text) : text), move.length + max);
}

/** `exited 1`, `was declined`. */
export function showOutcome(run: Run): string {
  if (run.outcome === "declined") return "was declined";
  if (run.outcome === "running") return "was still running";
  if (run.outcome === "unknown" && run.exitCode !== undefined) return "was stopped";
  const result = resultOf(run);
  if (result === "masked" && run.outcome === "unknown") return "has no recorded exit status";
  if (result === "masked") return "ran with its exit status hidden";
  if (result === "empty") return "ran no tests";
  if (result === "passed") return "exited 0";
  if (result === "failed" && run.outcome !== "failed") return "printed failures (exit status hidden)";
  if (result === "failed") return run.exitCode === undefined ? "failed" : `exited ${run.exitCode}`;
  if (run.outcome !== "unknown") return "matched nothing";
  return outputOf(run).trim() === "" ? "has no recorded result" : "ran";
}

export function showOutput({ output }: Run, context: CaptureContext): string {
  return shortenPaths(context.redactor.redactOutput(output ?? ""), context).trim();
}

/** The lines of a failed run that say most about why. */
export function showCause(run: Run, count: number, context: CaptureContext, max = 200): string {
  return tellingLines(showOutput(run, context), count)
    .map((line) => code(line, max))
    .join(", ");
}

/** The last line in which a test run counts what passed. */
export function showTally(run: Run, context: CaptureContext): string | undefined {
  const tally = showOutput(run, context)
    .split("\n")
    .findLast((line) => someTests.test(line));
  return tally && code(tally.replace(/\s+/g, " "), 80);
}
