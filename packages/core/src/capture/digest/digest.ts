import type {
  ReadOptions,
  SessionCall,
  SessionEvent,
  SessionNotice,
  SessionReading,
  Sessions,
} from "../../adapter/sessions.js";
import { readSession } from "../../kit/transcripts/marks.js";
import { skillCallIn } from "../../model/index.js";
import { BatonError } from "../../system/index.js";
import { boundText, detach, withoutBareValue } from "../redactor.js";
import { CheckoutLog } from "./checkout-log.js";
import { FileLog } from "./file-log.js";
import { MessageLog } from "./message-log.js";
import { reachOfCall } from "./reach.js";
import { Recent } from "./recent.js";
import { resultOf } from "./results.js";
import { RunLog } from "./run-log.js";
import { SecretFiles } from "./secret-files.js";
import { describeInput, TrailLog } from "./trail-log.js";
import { TurnLog } from "./turn-log.js";
import type { EventOf, SessionDigest } from "./types.js";

type Item<Key extends keyof SessionDigest> = SessionDigest[Key] extends (infer Value)[] ? Value : never;

const handingOff = /\bbaton\S* (?:pass|capture|create|[\w-]+ handoff)\b/;
const handingOffTool = /baton.*[._](?:pass|capture|create)/;
/** What a call of Baton's skill says to Baton, as against anything that the user adds. */
const skillArguments = /^(?:resume\b(?: \S+)?|pass(?: to)? \S+|create\b)?[\s,.:;]*/;
/** How much is kept of a result, of an edit and of a plan. */
const kept = { result: 8000, edit: 2000, plan: 100_000 };

/** Reduces a session's events to a digest. Every collection has a limit. */
class DigestBuilder {
  private at = 0;
  private readonly turns = new TurnLog();
  private readonly messages = new MessageLog();
  private readonly runs = new RunLog();
  private readonly checkouts = new CheckoutLog();
  private readonly files = new FileLog();
  private readonly trail = new TrailLog();
  private readonly secrets = new SecretFiles();
  private readonly skills = new Recent<Item<"skills">>(10);
  private readonly instructions = new Recent<string>(20);
  private readonly deliveries = new Recent<Item<"deliveries">>(100);
  private readonly doneTasks = new Recent<Item<"doneTasks">>(100);
  private plans: SessionDigest["plans"] = [];
  private tasks: SessionDigest["tasks"];
  private summary: SessionDigest["summary"];
  private changedAt = 0;
  private workedAt = 0;
  /** Whether the call that comes next has been told as events already. */
  private hasEvents = false;
  private handingOffAt: number | undefined;

  addEvent(event: SessionEvent): void {
    const at = ++this.at;
    if (event.type === "command" || event.type === "file") this.turns.noteWork();
    switch (event.type) {
      case "user":
        this.addTurn(event);
        break;
      case "agent":
        if (event.text.trim() !== "")
          this.trail.add({ at, type: "said", message: this.messages.add(event.text, at) });
        break;
      case "command":
        this.addCommand(event);
        break;
      case "file":
        this.addFile(event);
        break;
      case "tasks":
        this.addTasks(event);
        break;
      case "plan": {
        const plan = {
          at,
          text: boundText(event.text, kept.plan),
          approved: event.approved,
          path: event.path,
        };
        this.plans = [...this.plans.filter(({ approved }) => approved && !plan.approved), plan];
        break;
      }
      case "skill":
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
        if (!this.deliveries.get(event.id)) this.deliveries.set(event.id, { at, id: detach(event.id) });
        break;
    }
    if (event.type !== "agent" && event.type !== "user") this.hasEvents = true;
  }

  addCall(call: SessionCall): void {
    const { name, kind, outcome, subagent } = call;
    const hadEvents = this.hasEvents;
    const at = ++this.at;
    this.hasEvents = false;
    // An edit or a read that failed gave no event, and the agent may have been about to try it again.
    if (kind === "event" && (hadEvents || outcome !== "failed")) return;
    if (handingOffTool.test(name)) this.handingOffAt = at;
    const reach = reachOfCall(call);
    if (/baton/.test(name) || (subagent && reach !== "effect")) return;
    this.turns.noteWork();
    if (reach === "effect") this.workedAt = at;
    const isHidden = kind === "event" || this.secrets.isInputOf(call.input);
    const paths = Object.entries(call.input).filter(([key]) => /path|file/i.test(key));
    const input = describeInput(isHidden ? { kind, input: Object.fromEntries(paths) } : call);
    this.trail.add({
      at,
      type: "call",
      reach,
      name: detach(name),
      kind,
      outcome,
      input: boundText(input, kept.edit),
      output: boundText(this.secrets.outputOfCall(call), kept.result),
    });
  }

  addNotice({ from, name, text }: SessionNotice): void {
    // In a session that a program began, the first notice is the order that the agent works from.
    const reach = from !== "host" || this.turns.turns.length === 0 ? "input" : undefined;
    this.trail.add({ at: ++this.at, type: "notice", reach, from, name, text: boundText(text, kept.result) });
  }

  finish(session: SessionReading): SessionDigest {
    const messages = this.messages.messages();
    const deliveries = this.deliveries.values();
    const { turns } = this.turns;
    const worked = this.workedAt > 0 || this.tasks !== undefined || this.plans.length > 0;
    const written = [...turns, ...messages].reduce((sum, { text }) => sum + text.head.length, 0);
    return {
      session,
      parents: deliveries.map(({ id }) => id),
      trivial: !worked && turns.length < 2 && this.files.read.values().length < 3 && written < 1000,
      handingOffAt: this.handingOffAt,
      workedAt: this.workedAt,
      deliveries,
      turns,
      messages,
      runs: this.runs.runs(),
      files: this.files.changed.values(),
      reads: this.files.read.values(),
      declined: this.files.declined.values(),
      steps: this.trail.steps(),
      commits: this.runs.commits,
      checkout: this.checkouts.checkout,
      pullRequests: this.runs.pullRequests.values(),
      tasks: this.tasks,
      doneTasks: this.doneTasks.values(),
      plans: this.plans,
      skills: this.skills.values(),
      instructions: this.instructions.values(),
      summary: this.summary,
    };
  }

  private addTurn(event: EventOf<"user">): void {
    const call = skillCallIn(event.text);
    const isResume = call?.args.startsWith("resume") === true;
    if (call && !isResume) this.handingOffAt = this.at;
    const words = call ? call.args.replace(skillArguments, "") : event.text;
    const attached = (event.attachments ?? []).filter((path) => !words.includes(path));
    const text = [words, ...attached.map((path) => `[attached: ${path}]`)].join("\n");
    if (text.trim() === "") return;
    const message = this.messages.current;
    // A turn that was cut off, or that the user broke into, has no report.
    const followsReport =
      !event.via &&
      !call &&
      message !== undefined &&
      message.at > this.trail.lastActionAt &&
      !/[:：]$/.test(message.text.head);
    const lastMessage = followsReport ? message.text : undefined;
    this.turns.add({ ...event, text }, this.at, { lastMessage, followsReport, toBaton: call !== undefined });
    if (!call) this.messages.endTurn(followsReport);
  }

  private addTasks({ tasks }: EventOf<"tasks">): void {
    const { at } = this;
    const before = new Map(this.tasks?.list.map(({ title, status }) => [title, status]));
    const changed = tasks.filter(({ title, status }) => status !== "open" && before.get(title) !== status);
    for (const { title, status } of tasks) {
      if (status !== "done") this.doneTasks.delete(title);
      else if (!this.doneTasks.get(title)) this.doneTasks.set(title, { at, title });
    }
    if (this.tasks && changed.length > 0) this.trail.add({ at, type: "tasks", changed });
    this.tasks = { at, list: tasks };
  }

  private addCommand(event: EventOf<"command">): void {
    const { at } = this;
    const { command, outcome, subagent } = event;
    const output = this.secrets.outputOfCommand(command, event.output);
    const run = this.runs.add({ ...event, output }, at, this.changedAt);
    this.checkouts.add(run, output);
    if (outcome !== "failed" && outcome !== "declined") {
      for (const path of run.reads) this.files.add({ type: "file", action: "read", path, subagent }, at);
    }
    if (run.kind === "baton") {
      if (!subagent && handingOff.test(command)) this.handingOffAt = at;
      return;
    }
    if (run.writes && outcome !== "declined") this.changedAt = at;
    if (!subagent || run.reach === "effect") this.trail.add({ at, type: "command", reach: run.reach, run });
    if (subagent || run.kind === "look") return;
    this.workedAt = at;
    if (resultOf(run) === "failed") this.messages.noteResult(false);
    else if (outcome === "passed" && run.kind === "revert") this.messages.noteRevert(at);
    else if (outcome === "passed" && run.kind === "test") this.messages.noteResult(true);
  }

  private addFile(event: EventOf<"file">): void {
    const { at } = this;
    const { action, subagent } = event;
    const file = this.files.add(event, at);
    const given = this.secrets.holds(event.path) ? undefined : event.change;
    const change = given && {
      removed: boundText(withoutBareValue(given.removed), kept.edit),
      added: boundText(withoutBareValue(given.added), kept.edit),
    };
    if (!subagent) this.trail.add({ at, type: "file", action, path: detach(event.path), change });
    if (!file) return;
    this.changedAt = at;
    this.workedAt = at;
    const givenUp = file.created && file.deleted && this.messages.current?.sign === "after-failure";
    if ((file.undone || givenUp) && !subagent) this.messages.noteRevert(at);
  }
}

/** Reads a transcript once, and keeps what a capture may need of it. */
export async function digestSession(
  sessions: Sessions,
  path: string,
  options: Omit<ReadOptions, "onEvent">,
): Promise<SessionDigest> {
  const builder = new DigestBuilder();
  const reading = await readSession(sessions, path, {
    ...options,
    skim: true,
    onEvent: (event) => builder.addEvent(event),
    onCall: (call) => builder.addCall(call),
    onNotice: (notice) => builder.addNotice(notice),
  });
  const digest = { ...builder.finish(reading), recordsResults: sessions.recordsResults };
  const hasOrder = digest.steps.some(
    (step) => step.type === "notice" && (step.from !== "host" || digest.workedAt > 0),
  );
  if (
    digest.turns.length + digest.parents.length === 0 &&
    !digest.summary &&
    !digest.handingOffAt &&
    !hasOrder
  ) {
    throw new BatonError(
      "no-turns",
      `${path} holds no turn by the user, so there is nothing to hand off. Choose another session from \`baton sessions\`.`,
    );
  }
  return digest;
}
