import type { ReadOptions, SessionEvent, SessionReading, Sessions } from "../../adapter/sessions.js";
import { readSession } from "../../kit/transcripts/marks.js";
import { skillCallIn } from "../../model/index.js";
import { BatonError } from "../../system/index.js";
import { boundText, detach } from "../redactor.js";
import { FileLog } from "./file-log.js";
import { MessageLog } from "./message-log.js";
import { Recent } from "./recent.js";
import { resultOf } from "./results.js";
import { RunLog } from "./run-log.js";
import { TurnLog } from "./turn-log.js";
import type { EventOf, SessionDigest, Step } from "./types.js";

type Item<Key extends keyof SessionDigest> = SessionDigest[Key] extends (infer Value)[] ? Value : never;

const maxSteps = 5;
const handingOff = /\bbaton\S* (?:pass|capture|create|[\w-]+ handoff)\b/;

/** Reduces a session's events into a digest. Every collection has a limit. */
class DigestBuilder {
  private at = 0;
  private readonly turns = new TurnLog();
  private readonly messages = new MessageLog();
  private readonly runs = new RunLog();
  private readonly files = new FileLog();
  private readonly skills = new Recent<Item<"skills">>(10);
  private readonly instructions = new Recent<string>(20);
  private readonly deliveries = new Recent<Item<"deliveries">>(100);
  private readonly steps: Step[] = [];
  private plans: SessionDigest["plans"] = [];
  private tasks: SessionDigest["tasks"];
  private summary: SessionDigest["summary"];
  private changedAt = 0;
  private handingOffAt: number | undefined;

  add(event: SessionEvent): void {
    const at = ++this.at;
    if (event.type === "command" || event.type === "file") this.turns.noteWork();
    switch (event.type) {
      case "user":
        this.addTurn(event);
        break;
      case "agent":
        if (event.text.trim() !== "") this.messages.add(event.text, at);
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
        const plan = { at, text: boundText(event.text, 20_000), approved: event.approved, path: event.path };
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
        if (event.summary) this.summary = { at, text: boundText(event.summary, 30_000), replacesTurns };
        break;
      }
      case "handoff":
        this.addDelivery(event.id);
        break;
    }
  }

  finish(session: SessionReading): SessionDigest {
    const messages = this.messages.messages();
    const deliveries = this.deliveries.values();
    const { turns } = this.turns;
    const worked = this.steps.length > 0 || this.tasks !== undefined || this.plans.length > 0;
    const written = [...turns, ...messages].reduce((sum, { text }) => sum + text.head.length, 0);
    return {
      session,
      parents: deliveries.map(({ id }) => id),
      trivial: !worked && turns.length < 2 && this.files.read.values().length < 3 && written < 1000,
      handingOffAt: this.handingOffAt,
      deliveries,
      turns,
      messages,
      runs: this.runs.runs(),
      files: this.files.changed.values(),
      reads: this.files.read.values(),
      declined: this.files.declined.values(),
      steps: this.steps,
      commits: this.runs.commits,
      pullRequests: this.runs.pullRequests.values(),
      tasks: this.tasks,
      plans: this.plans,
      skills: this.skills.values(),
      instructions: this.instructions.values(),
      summary: this.summary,
    };
  }

  private addTurn(event: EventOf<"user">): void {
    const call = skillCallIn(event.text);
    if (call && !call.args.startsWith("resume")) this.handingOffAt = this.at;
    if ((call && /^(?:create|resume\b.*)?$/.test(call.args)) || event.text.trim() === "") return;
    this.turns.add(event, this.at, this.messages.current?.text);
    this.messages.endTurn();
  }

  private addDelivery(id: string): void {
    if (!this.deliveries.get(id)) this.deliveries.set(id, { at: this.at, id: detach(id) });
  }

  private addCommand(event: EventOf<"command">): void {
    const { command, outcome, subagent } = event;
    const { kind, reads } = this.runs.shapeOf(command);
    if (outcome === "passed")
      for (const path of reads) this.files.add({ type: "file", action: "read", path }, this.at);
    if (!subagent && kind === "baton" && handingOff.test(command)) this.handingOffAt = this.at;
    const run = this.runs.add(event, this.at, this.changedAt);
    if (run?.writes && outcome !== "declined") this.changedAt = this.at;
    if (!run || subagent || run.kind === "look") return;
    this.addStep(run);
    if (resultOf(run) === "failed") this.messages.noteResult(false);
    else if (outcome === "passed" && run.kind === "revert") this.messages.noteRevert(this.at);
    else if (outcome === "passed" && run.kind === "test") this.messages.noteResult(true);
  }

  private addFile(event: EventOf<"file">): void {
    const { at } = this;
    const file = this.files.add(event, at);
    if (!file) return;
    const { path, created, deleted, undone } = file;
    const action = deleted ? "deleted" : event.action === "created" ? "created" : "edited";
    this.changedAt = at;
    const last = this.steps.at(-1);
    if (last && "path" in last && last.path === path && action === "edited") last.at = at;
    else this.addStep({ at, action, path });
    const givenUp = created && deleted && this.messages.current?.sign === "after-failure";
    if ((undone || givenUp) && !event.subagent) this.messages.noteRevert(at);
  }

  private addStep(step: Step): void {
    this.steps.push(step);
    if (this.steps.length > maxSteps) this.steps.shift();
  }
}

/** Reads a transcript once, and keeps what a capture may need of it. */
export async function digestSession(
  sessions: Sessions,
  path: string,
  options: Omit<ReadOptions, "onEvent">,
): Promise<SessionDigest> {
  const builder = new DigestBuilder();
  const digest = builder.finish(
    await readSession(sessions, path, { ...options, skim: true, onEvent: (event) => builder.add(event) }),
  );
  if (digest.turns.length === 0 && digest.parents.length === 0 && !digest.summary && !digest.handingOffAt) {
    throw new BatonError(
      "no-turns",
      `${path} holds no turn by the user, so there is nothing to hand off. Choose another session from \`baton sessions\`.`,
    );
  }
  return digest;
}
