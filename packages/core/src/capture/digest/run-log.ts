import { boundText, detach } from "../redactor.js";
import { isScript } from "./command-kinds.js";
import { Recent } from "./recent.js";
import { countsTests, isCheck, outputOf, resultOf, someTests } from "./results.js";
import { type CommandShape, describeCommand } from "./shell.js";
import type { Commit, EventOf, Run, Timed } from "./types.js";

/** How much of a command is read. */
const commandLength = 2000;

const printedCommit = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.{1,1000})$/m;
const noCommit = /nothing (?:added )?to commit|no changes added|^fatal: |^husky - .* (?:failed|exited)/m;

/** A commit's hash is known when git printed it. */
function commitOf(command: string, output: string): Omit<Commit, "at"> | undefined {
  const printed = printedCommit.exec(output);
  if (printed?.[1] && printed[2]) return { hash: detach(printed[1]), subject: detach(printed[2]) };
  const given =
    /\bcommit\b[^\n]*?(?:<<-?\s*['"]?\w+['"]?\n(.+)\n|-\w*m\s*(["'])(?!\$)(.+?)(?:\2|\n)|-\w*m ([\w.:-]+))/.exec(
      command,
    );
  const subject = given?.[1] ?? given?.[3] ?? given?.[4];
  return subject ? withHash(detach(subject), output) : undefined;
}

/** A quiet commit is often followed by `git log --oneline`. */
function withHash(subject: string, output: string): Omit<Commit, "at"> {
  const logged = [...output.matchAll(/^([0-9a-f]{7,40}) (.+)$/gm)].find((line) => line[2]?.endsWith(subject));
  return { subject, hash: logged?.[1] && detach(logged[1]) };
}

/** Ctrl-C and `kill`: how a server usually ends. */
const stopCodes: readonly (number | undefined)[] = [130, 137, 143, 144];

/** Whether a run says nothing against the failure before it. */
function isInconclusive(run: Run, failure: Run): boolean {
  const runResult = resultOf(run);
  if (runResult !== "masked") return runResult === "none" || runResult === "empty";
  return run.changedAt < failure.at && !someTests.test(outputOf(run));
}

/** The latest run of each command, and the commits that they made. */
export class RunLog {
  readonly commits: Commit[] = [];
  readonly pullRequests = new Recent<Timed & { url: string }>(10);
  private readonly shapes = new Recent<CommandShape>(500);
  /** Apart, so that a flood of routine commands cannot push out a test or a failure. */
  private readonly routine = new Recent<Run>(200);
  private readonly telling = new Recent<Run>(60);

  private shapeOf({ command, cwd, output }: EventOf<"command">): CommandShape {
    const start = command.slice(0, commandLength);
    const name = cwd ? `${cwd}\n${start}` : start;
    const known = this.shapes.get(name);
    const shape = known ?? describeCommand(detach(start), cwd && detach(cwd));
    if (!known) this.shapes.set(name, shape);
    // A project's own script may run its tests under any name.
    const runsTests =
      shape.kind === "other" && !shape.reach && isScript(shape.bareKey) && countsTests(output.slice(-1000));
    return runsTests ? { ...shape, kind: "test" } : shape;
  }

  /** `changedAt` is when files last changed. A command that only looks is returned, and not kept. */
  add(event: EventOf<"command">, at: number, changedAt: number): Run {
    const { command, exitCode, output, subagent = false } = event;
    const shape = this.shapeOf(event);
    const outcome = !isCheck(shape) && stopCodes.includes(exitCode) ? "unknown" : event.outcome;
    const { kind, key } = shape;
    const earlier = this.telling.get(key) ?? this.routine.get(key);
    const pending = outcome === "declined" || outcome === "running";
    const isJudged = isCheck(shape) || outcome === "failed";
    const result = {
      at,
      changedAt,
      command: boundText(command, commandLength),
      outcome,
      exitCode,
      output: isJudged || !shape.onlyPrints ? boundText(output, isJudged ? 64_000 : 8000) : undefined,
      subagent,
      passedAt: earlier?.outcome === "passed" && !earlier.masked ? earlier.at : earlier?.passedAt,
    };
    // A spread takes ten times as long, and this runs for every command.
    const run: Run = Object.assign(result, shape);
    // A later command's success may hide that a file was not there to read.
    if (
      run.reads.length > 0 &&
      (output.includes(": No such file or directory") || /2> ?\/dev\/null *\|\|/.test(command))
    )
      Object.assign(run, { reads: [], onlyPrints: false, output: boundText(output, 8000) });
    if (kind === "baton" || (kind === "look" && !pending && !earlier)) return run;
    // A run without a result must not hide the failure before it.
    const besideFailure = `${key}\n`;
    const slot =
      earlier && resultOf(earlier) === "failed" && isInconclusive(run, earlier) ? besideFailure : key;
    for (const list of [this.routine, this.telling]) {
      list.delete(slot);
      list.delete(besideFailure);
    }
    (kind === "test" || pending || outcome === "failed" ? this.telling : this.routine).set(slot, run);
    if (shape.verbs.includes("git commit") || /\bgit -\S+ \S+ commit\b/.test(run.command.head))
      this.addCommit(run, output);
    if (outcome === "passed" && shape.verbs.includes("git reset")) this.undoCommits(run);
    const request = shape.verbs.includes("gh pr create") && /^https:\S{1,200}\/pull\/\d+$/m.exec(output)?.[0];
    if (request) this.pullRequests.set(request, { at, url: detach(request) });
    return run;
  }

  /** Oldest first. */
  runs(): Run[] {
    return [...this.routine.values(), ...this.telling.values()].sort((a, b) => a.at - b.at);
  }

  /** A reset to an earlier commit takes the later ones off the branch. */
  private undoCommits({ at, command, directory }: Run): void {
    const target = /\bgit reset(?: --\w+)* ([^\s-]\S*)(?! --)/.exec(command.head)?.[1] ?? "";
    const own = this.commits.filter((commit) => commit.at < at && commit.directory === directory);
    const [, carets, count] = /^HEAD(?:(\^+)|~(\d*))$/.exec(target) ?? [];
    const back = carets?.length ?? (count === undefined ? undefined : Number(count || 1));
    const kept = own.findIndex(({ hash }) => hash && target.startsWith(hash.slice(0, 7)));
    const undone = back ? own.slice(-back) : kept >= 0 ? own.slice(kept + 1) : [];
    for (const commit of undone) this.commits.splice(this.commits.indexOf(commit), 1);
  }

  private addCommit({ at, command, outcome, directory, verbs }: Run, output: string): void {
    // A repository that is made to try something out holds none of the work.
    if ((directory && verbs.includes("git init")) || /\bmktemp -d\b/.test(command.head)) return;
    // The push after a commit may fail, and a pipe may hide that the commit did.
    const isMade = printedCommit.test(output) || (outcome === "passed" && !noCommit.test(output));
    if (!isMade) return;
    const start = command.head.slice(0, commandLength);
    const amended = start.includes("--amend") ? this.commits.pop() : undefined;
    const commit = commitOf(start, output) ?? (amended && withHash(amended.subject, output));
    if (commit) this.commits.push({ ...commit, at, directory });
    if (this.commits.length > 50) this.commits.shift();
  }
}
