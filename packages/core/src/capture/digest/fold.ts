import type { SessionEvent, SessionReading } from "../../adapter/sessions.js";
import { splitMarks } from "../../marks/index.js";
import { detach, hold } from "../scrub.js";
import { templateOf } from "../words/terms.js";
import { findDeadEnd } from "./dead-ends.js";
import { Recent } from "./recent.js";
import { type CommandShape, describeCommand } from "./shell.js";
import { TurnLog } from "./turn-log.js";
import type { AgentMessage, EventOf, FileChange, Run, SessionDigest, Step } from "./types.js";

type Item<Key extends keyof SessionDigest> = SessionDigest[Key] extends (infer Value)[] ? Value : never;

const maxSteps = 5;

/** Folds a session's events into a digest. Every collection has a limit. */
export class Fold {
  private at = 0;
  private readonly turns = new TurnLog();
  private readonly messages = new Recent<AgentMessage>(40);
  private readonly notable = new Recent<AgentMessage>(30);
  private readonly deadEnds = new Recent<AgentMessage>(30);
  private readonly shapes = new Recent<CommandShape>(500);
  /** Apart, so that a flood of routine commands cannot push out a test or a failure. */
  private readonly routineRuns = new Recent<Run>(200);
  private readonly tellingRuns = new Recent<Run>(60);
  private readonly files = new Recent<FileChange>(5000);
  private readonly reads = new Recent<Item<"reads">>(50);
  private readonly commits = new Recent<Item<"commits">>(50);
  private readonly skills = new Recent<Item<"skills">>(10);
  private readonly instructions = new Recent<string>(20);
  private readonly deliveries = new Recent<Item<"deliveries">>(100);
  private readonly steps: Step[] = [];
  private plans: SessionDigest["plans"] = [];
  private tasks: SessionDigest["tasks"];
  private summary: SessionDigest["summary"];
  /** The agent's last message in this turn. */
  private message: AgentMessage | undefined;
  /** What the agent's next message follows. */
  private sign: AgentMessage["sign"];

  add(event: SessionEvent): void {
    const at = ++this.at;
    switch (event.type) {
      case "user":
        if (event.text.trim() !== "") this.turns.add(event, at, this.message?.text);
        this.message = undefined;
        this.sign = undefined;
        break;
      case "agent":
        if (event.text.trim() !== "") this.addMessage(event.text);
        break;
      case "command":
        this.addCommand(event);
        break;
      case "file":
        this.addFile(event);
        break;
      case "tasks":
        this.tasks = { at, list: event.tasks };
        break;
      case "plan": {
        const plan = { at, text: hold(event.text, 20_000), approved: event.approved, path: event.path };
        this.plans = [...this.plans.filter(({ approved }) => approved && !plan.approved), plan];
        break;
      }
      case "skill":
        if (!/^baton(?:[:-]|$)/.test(event.name))
          this.skills.set(event.name, { at, name: detach(event.name) });
        break;
      case "instructions":
        this.instructions.set(event.path, detach(event.path));
        break;
      case "compaction": {
        const replacesTurns = this.turns.turns.length === 0 || this.summary?.replacesTurns === true;
        if (event.summary) this.summary = { at, text: hold(event.summary, 30_000), replacesTurns };
        break;
      }
      case "handoff":
        this.addDelivery(event.id);
        break;
    }
  }

  finish(session: SessionReading): SessionDigest {
    const byTime = (a: { at: number }, b: { at: number }): number => a.at - b.at;
    const messages = new Set([
      ...this.deadEnds.values(),
      ...this.notable.values(),
      ...this.messages.values(),
    ]);
    const deliveries = this.deliveries.values();
    const { turns } = this.turns;
    const worked = this.steps.length > 0 || this.tasks !== undefined || this.plans.length > 0;
    const written = [...turns, ...messages].reduce((sum, { text }) => sum + text.head.length, 0);
    return {
      session,
      parents: deliveries.map(({ id }) => id),
      trivial: !worked && turns.length < 2 && this.reads.values().length < 3 && written < 1000,
      deliveries,
      turns,
      messages: [...messages].sort(byTime),
      runs: [...this.routineRuns.values(), ...this.tellingRuns.values()].sort(byTime),
      files: this.files.values(),
      reads: this.reads.values(),
      steps: this.steps,
      commits: this.commits.values(),
      tasks: this.tasks,
      plans: this.plans,
      skills: this.skills.values(),
      instructions: this.instructions.values(),
      summary: this.summary,
    };
  }

  private addDelivery(id: string): void {
    if (!this.deliveries.get(id)) this.deliveries.set(id, { at: this.at, id: detach(id) });
  }

  private addMessage(text: string): void {
    const message: AgentMessage = { at: this.at, text: hold(text, 8000) };
    this.message = message;
    this.messages.set(templateOf(text.slice(0, 200)), message);
    const sign = findDeadEnd(message.text.head) >= 0 ? "dead-end" : this.sign;
    if (sign) this.mark(message, sign);
    this.sign = undefined;
  }

  private mark(message: AgentMessage, sign: NonNullable<AgentMessage["sign"]>): void {
    if (message.sign !== "dead-end") message.sign = sign;
    const list = sign === "after-failure" ? this.notable : this.deadEnds;
    list.set(templateOf(message.text.head.slice(0, 200)), message);
  }

  /** The agent explains a revert just before it, or else just after. */
  private noteRevert(): void {
    if (this.message && this.at - this.message.at <= 2) this.mark(this.message, "revert");
    else this.sign = "revert";
  }

  private addCommand({ command, outcome, exitCode, output, subagent = false }: EventOf<"command">): void {
    const start = command.slice(0, 2000);
    let shape = this.shapes.get(start);
    if (!shape) {
      shape = describeCommand(detach(start));
      this.shapes.set(start, shape);
    }
    const { kind, key } = shape;
    if (kind === "baton" && !subagent && /\bresume\b/.test(start)) {
      for (const id of splitMarks(output).ids) this.addDelivery(id);
    }
    const earlier = this.tellingRuns.get(key) ?? this.routineRuns.get(key);
    const pending = outcome === "declined" || outcome === "running";
    if (kind === "baton" || (kind === "look" && !pending && !earlier)) return;

    const isCheck = kind === "test" || kind === "check";
    const run: Run = {
      ...shape,
      at: this.at,
      command: hold(command, 2000),
      outcome,
      exitCode,
      output: isCheck || outcome === "failed" ? hold(output, 64_000) : undefined,
      subagent,
      passedAt: earlier?.outcome === "passed" && !earlier.masked ? earlier.at : earlier?.passedAt,
    };
    // A run without a result must not hide the failure before it.
    const slot =
      outcome !== "passed" && outcome !== "failed" && earlier?.outcome === "failed" ? `${key}\n` : key;
    const isTelling = kind === "test" || pending || outcome === "failed";
    this.tellingRuns.delete(`${key}\n`);
    (isTelling ? this.routineRuns : this.tellingRuns).delete(slot);
    (isTelling ? this.tellingRuns : this.routineRuns).set(slot, run);
    if (subagent || kind === "look") return;

    this.addStep(run);
    if (outcome === "failed") this.sign ??= "after-failure";
    if (outcome === "passed" && kind === "revert") this.noteRevert();
    if (outcome === "passed" && start.includes("commit")) this.addCommit(start, output);
  }

  private addCommit(command: string, output: string): void {
    const [, hash, subject] = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.{1,1000})$/m.exec(output) ?? [];
    if (!hash || !subject) return;
    if (command.includes("--amend")) this.commits.delete(this.commits.values().at(-1)?.hash ?? "");
    this.commits.set(hash, { at: this.at, hash: detach(hash), subject: detach(subject) });
  }

  private addFile({ action, path: source, subagent = false }: EventOf<"file">): void {
    const { at } = this;
    const path = detach(source);
    if (action === "read") {
      this.reads.set(path, { at, path });
      return;
    }
    const earlier = this.files.get(path);
    const created = earlier?.created ?? action === "created";
    const bySubagentOnly = subagent && (earlier?.bySubagentOnly ?? true);
    this.files.set(path, { at, path, created, deleted: action === "deleted", bySubagentOnly });
    this.addStep({ at, action, path });
    if (created && action === "deleted" && this.message?.sign === "after-failure") this.noteRevert();
  }

  private addStep(step: Step): void {
    this.steps.push(step);
    if (this.steps.length > maxSteps) this.steps.shift();
  }
}
