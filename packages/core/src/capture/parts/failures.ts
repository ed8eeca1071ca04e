import { isCheck, outputOf, resultOf } from "../digest/results.js";
import type { Run, SessionDigest } from "../digest/types.js";

/** A failure that the work has moved on from, and the run that got round it, if one did. */
export interface PastFailure {
  run: Run;
  retry?: Run;
}

const neverRan = /command not found|unrecognized subcommand|missing script|no module named/i;
/** A project's own name for all its tests. */
const wholeSuite = /^(?:npm|pnpm|yarn|bun run|make|just|task|mise run) test$/;

function isMove(step: string): boolean {
  return step.startsWith("cd ");
}

function coversStep(wide: string, narrow: string): boolean {
  const [own, wanted] = [wide.split(" "), narrow.split(" ")];
  const includes = (word: string, target: string): boolean =>
    target === word ||
    target.startsWith(`${word}::`) ||
    (/\/(?:\.\.\.)?$/.test(word) && target.startsWith(word.replace(/\.\.\.$/, "")));
  return own[0] === wanted[0] && own.every((word) => wanted.some((target) => includes(word, target)));
}

/** Whether the `wide` commands run all that `narrow` does, as `npm test` does for `npm test -- cart`. */
export function covers(wide: readonly string[], narrow: string): boolean {
  const wanted = narrow.split(" && ");
  const steps = wide
    .map((key) => key.split(" && "))
    .filter((own) => own.filter(isMove).join() === wanted.filter(isMove).join())
    .flat();
  return wanted.every((step) => steps.some((own) => coversStep(own, step)));
}

/** A run with other variables counts only after an edit. */
function isAnsweredBy(run: Run, later: readonly Run[]): boolean {
  const afterEdit = later.filter(({ changedAt }) => changedAt > run.at);
  return (
    covers(
      later.map(({ key }) => key),
      run.key,
    ) ||
    covers(
      afterEdit.map(({ bareKey }) => bareKey),
      run.bareKey,
    )
  );
}

/** A later run that went better, without proving that this one would now pass. */
function findRetry(run: Run, later: readonly Run[]): Run | undefined {
  if (!isCheck(run))
    return later.find(
      (other) => resultOf(other) === "passed" && other.verbs.includes(run.verbs.at(-1) ?? ""),
    );
  const clean = later.filter((other) => isCheck(other) && /passed|masked/.test(resultOf(other)));
  const alike = clean.filter(({ kind }) => kind === run.kind);
  if (neverRan.test(outputOf(run).slice(0, 500))) {
    const isWrapped = (other: Run): boolean =>
      resultOf(other) === "passed" && other.key.includes(run.bareKey);
    return alike.at(-1) ?? later.findLast(isWrapped);
  }
  const afterEdit = clean.filter(({ changedAt }) => changedAt > run.at);
  if (isAnsweredBy(run, afterEdit))
    return afterEdit.findLast(({ kind }) => kind === run.kind) ?? afterEdit.at(-1);
  const program = (key: string): string | undefined => key.split(" ")[0];
  return alike.findLast(
    (other) =>
      other.changedAt > run.at &&
      other.bareKey.split(" && ").some((step) => wholeSuite.test(step)) &&
      !run.bareKey.split(" && ").some((step) => isMove(step) || program(step) === program(other.bareKey)),
  );
}

/** The failures that no later pass answers, newest first. A subagent's count only when they are of a test or a check. */
export function sortFailures({ runs, steps, turns }: SessionDigest): {
  standing: Run[];
  past: PastFailure[];
} {
  const requestAt = turns.findLast(({ via }) => !via)?.at ?? 0;
  const standing: Run[] = [];
  const past: PastFailure[] = [];
  const tried = new Set<string | undefined>();
  for (const run of runs.toReversed()) {
    if (run.kind === "look" || resultOf(run) !== "failed") continue;
    const later = runs.filter(({ at }) => at > run.at);
    if (isCheck(run)) {
      if (
        isAnsweredBy(
          run,
          later.filter((other) => isCheck(other) && resultOf(other) === "passed"),
        )
      )
        continue;
    } else if (run.subagent || tried.has(run.verbs.at(-1))) continue;
    else tried.add(run.verbs.at(-1));
    const retry = findRetry(run, later);
    if (!retry && (isCheck(run) || run.at > requestAt || steps.includes(run))) standing.push(run);
    else past.push({ run, retry });
  }
  return { standing, past };
}
