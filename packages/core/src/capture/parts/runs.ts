import { gistOf } from "../digest/shell.js";
import type { Run, SessionDigest } from "../digest/types.js";
import { someTests, verdictOf } from "../digest/verdict.js";
import { shortenPaths } from "../paths.js";
import { code } from "../quote.js";
import type { Scene } from "../scene.js";
import { Scrubber } from "../scrub.js";

/** The last test run whose result is known. */
export function lastTestRun(digest: SessionDigest): { command: string; passed: boolean } | undefined {
  const run = digest.runs.findLast((each) => each.kind === "test" && /passed|failed/.test(verdictOf(each)));
  return run && { command: new Scrubber(new Set()).seen(run.command), passed: verdictOf(run) === "passed" };
}

export function showCommand({ command }: Run, scene: Scene, max = 160): string {
  const text = shortenPaths(scene.scrub.seen(command), scene).replaceAll(" 2>&1", "").slice(0, 2000);
  return code(text.length > max || text.includes("\n") ? gistOf(text) : text, max);
}

/** `exited 1`, `was declined`. */
export function showOutcome(run: Run): string {
  if (run.outcome === "declined") return "was declined";
  if (run.outcome === "running") return "was still running";
  if (run.outcome === "unknown") return run.exitCode === undefined ? "has no recorded result" : "was stopped";
  const verdict = verdictOf(run);
  if (verdict === "none") return "matched nothing";
  if (verdict === "masked") return "printed no failure (exit status hidden)";
  if (verdict === "empty") return "ran no tests";
  if (verdict === "passed") return "exited 0";
  if (run.outcome === "passed") return "printed failures (exit status hidden)";
  return run.exitCode === undefined ? "failed" : `exited ${run.exitCode}`;
}

/** The last line in which a test run counts what passed. */
export function showTally({ output }: Run, scene: Scene): string | undefined {
  const lines = scene.scrub.seen(output ?? "").split("\n");
  const tally = lines.findLast((line) => someTests.test(line));
  return tally && code(tally.replace(/\s+/g, " "), 80);
}
