import { detach, hold } from "../scrub.js";
import { Recent } from "./recent.js";
import { type CommandShape, describeCommand } from "./shell.js";
import type { Commit, EventOf, Run } from "./types.js";

/** How much of a command is read. */
const commandLength = 2000;

/** A commit's hash is known when git printed it. */
function commitOf(command: string, output: string): Omit<Commit, "at"> | undefined {
  const printed = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.{1,1000})$/m.exec(output);
  if (printed?.[1] && printed[2]) return { hash: detach(printed[1]), subject: detach(printed[2]) };
  const given = /\bcommit\b[^\n]*?(?:<<-?\s*['"]?\w+['"]?\n(.+)\n|-\w*m\s*(["'])(?!\$)(.+?)(?:\2|\n))/.exec(
    command,
  );
  const subject = given?.[1] ?? given?.[3];
  return subject ? { subject: detach(subject) } : undefined;
}

/** The latest run of each command, and the commits that they made. */
export class RunLog {
  readonly commits: Commit[] = [];
  private readonly shapes = new Recent<CommandShape>(500);
  /** Apart, so that a flood of routine commands cannot push out a test or a failure. */
  private readonly routine = new Recent<Run>(200);
  private readonly telling = new Recent<Run>(60);

  shapeOf(command: string): CommandShape {
    const start = command.slice(0, commandLength);
    const known = this.shapes.get(start);
    const shape = known ?? describeCommand(detach(start));
    if (!known) this.shapes.set(start, shape);
    return shape;
  }

  /** Returns nothing for a command that is not work. `changedAt` is when files last changed. */
  add(event: EventOf<"command">, at: number, changedAt: number): Run | undefined {
    const { command, outcome, exitCode, output, subagent = false } = event;
    const shape = this.shapeOf(command);
    const { kind, key } = shape;
    const earlier = this.telling.get(key) ?? this.routine.get(key);
    const pending = outcome === "declined" || outcome === "running";
    if (kind === "baton" || (kind === "look" && !pending && !earlier)) return undefined;

    const run: Run = {
      ...shape,
      at,
      changedAt,
      command: hold(command, commandLength),
      outcome,
      exitCode,
      output: kind === "test" || kind === "check" || outcome === "failed" ? hold(output, 64_000) : undefined,
      subagent,
      passedAt: earlier?.outcome === "passed" && !earlier.masked ? earlier.at : earlier?.passedAt,
    };
    // A run without a result must not hide the failure before it.
    const besideFailure = `${key}\n`;
    const slot =
      outcome !== "passed" && outcome !== "failed" && earlier?.outcome === "failed" ? besideFailure : key;
    for (const list of [this.routine, this.telling])
      for (const stale of [slot, besideFailure]) list.delete(stale);
    (kind === "test" || pending || outcome === "failed" ? this.telling : this.routine).set(slot, run);
    if (outcome === "passed" && /\bgit (?:-\S+ \S+ )?commit\b/.test(run.command.head))
      this.addCommit(run, output);
    return run;
  }

  /** Oldest first. */
  runs(): Run[] {
    return [...this.routine.values(), ...this.telling.values()].sort((a, b) => a.at - b.at);
  }

  private addCommit({ at, command }: Run, output: string): void {
    if (/nothing (?:added )?to commit|no changes added/.test(output)) return;
    const start = command.head.slice(0, commandLength);
    const amended = start.includes("--amend") ? this.commits.pop() : undefined;
    const commit = commitOf(start, output) ?? (amended && { subject: amended.subject });
    if (commit) this.commits.push({ ...commit, at });
    if (this.commits.length > 50) this.commits.shift();
  }
}
