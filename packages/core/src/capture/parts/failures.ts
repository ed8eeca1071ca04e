import { isScript } from "../digest/command-kinds.js";
import { isCheck, outputOf, resultOf } from "../digest/results.js";
import type { Run, SessionDigest } from "../digest/types.js";

/** A failure that the work has moved on from, and the run that got round it, if one did. */
export interface PastFailure {
  run: Run;
  retry?: Run;
}

const neverRan = /command not found|unrecognized subcommand|missing script|no module named/i;
/** A command that is no test or check stands as failing only among this many last ones. */
const lastCommands = 2;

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

/** Whether a later run may be the same tests spelled another way: through a script, or among others. */
function mayCover(later: string, failed: string): boolean {
  const [own = [], wanted = []] = [later, failed].map((key) =>
    key
      .split(" && ")
      .filter((step) => !isMove(step))
      .join(" ")
      .split(" "),
  );
  if (own[0] !== wanted[0]) return isScript(later) || isScript(failed);
  return wanted.every((word) => word.startsWith("-") || later.includes(word.replace(/^\.\/|\/$/g, "")));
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
  return alike.findLast((other) => other.changedAt > run.at && mayCover(other.bareKey, run.bareKey));
}

/** Whether a run saw the tree without the work, as when a test is shown to fail without its fix. */
export function wasStashed(run: Run, runs: readonly Run[]): boolean {
  const next = runs.find(({ at, verbs }) => at >= run.at && verbs.includes("git stash"));
  if (next === run) return isCheck(run) && /\bgit stash(?! pop| apply)/.test(run.command.head);
  return /^(?:pop|apply)$/.test(/\bgit stash ?(\w*)/.exec(next?.command.head ?? "")?.[1] ?? "");
}

/** The failures that no later pass answers, newest first. A subagent's count only when they are of a test or a check. */
export function sortFailures({ runs, files, commits, turns }: SessionDigest): {
  standing: Run[];
  past: PastFailure[];
} {
  const requests = turns.filter(({ via }) => !via);
  const latest = runs.filter(({ subagent }) => !subagent).slice(-lastCommands);
  const isCurrent = (run: Run): boolean => {
    if (wasStashed(run, runs)) return false;
    // Any other command may be a test runner that Baton does not know.
    const isOldGitStep = run.key.startsWith("git ") && run.at < (turns.at(-1)?.at ?? 0);
    const isLatest =
      latest.includes(run) && !isOldGitStep && !latest.some((other) => other.at > run.at && isCheck(other));
    if (!isCheck(run)) return isLatest || (run.reach === "effect" && run.at > (requests.at(-1)?.at ?? 0));
    // Once the agent has edited, committed and moved on, the failure says nothing of the tree as it is.
    const isAfter = ({ at }: { at: number }): boolean => at > run.at;
    return !(files.some(isAfter) && commits.some(isAfter) && requests.some(isAfter));
  };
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
    if (!retry && isCurrent(run)) standing.push(run);
    else past.push({ run, retry });
  }
  return { standing, past };
}
