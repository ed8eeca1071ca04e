import { setTimeout as pause } from "node:timers/promises";
import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { countOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { describeVerification } from "../pass/quote.js";
import { beginLeg, type Progress, type RunScope, saveWork } from "./begin-leg.js";
import { runHost } from "./hosts.js";
import { type LegResult, stopped, superviseLeg, timeIsUp } from "./leg.js";
import { Schedule } from "./schedule.js";
import type { SwitchOptions } from "./switch.js";
import type { Conclusion, HostLimit, Leg, Ran } from "./types.js";
import type { StartedLeg } from "./watch.js";

const defaultMaxLegs = 50;
const dayMs = 24 * 60 * 60_000;

/** Timers stand still while a laptop sleeps, so this keeps looking at the clock. */
async function sleepUntil(time: number, signal: AbortSignal | undefined): Promise<void> {
  while (Date.now() < time && !signal?.aborted) {
    await pause(Math.min(time - Date.now(), 1000), undefined, { signal }).catch(() => undefined);
  }
}

/** Takes one piece of work from host to host. */
export class Relay {
  private readonly run: RunScope;
  private readonly schedule: Schedule;
  private readonly deadline: number;
  private readonly legs: Leg[] = [];
  private readonly skipped: Ran["skipped"] = [];
  private work: Progress;
  /** The legs that left the work as it now stands, and so share its handoff. */
  private holders: Leg[] = [];
  private achievedAt = Date.now();
  /** What the last leg ended with, where that bears on the next. */
  private request: SwitchOptions | undefined;
  private limited: HostLimit | undefined;

  constructor(run: RunScope, hosts: readonly string[], work: Progress) {
    const { until, headless } = run.options;
    this.run = run;
    this.work = work;
    this.schedule = new Schedule(hosts);
    this.deadline = until?.getTime() ?? (headless ? Date.now() + dayMs : Number.POSITIVE_INFINITY);
    const { session } = work;
    if (session?.ending === "usage-limit") {
      this.schedule.limit(session.host, { ...session, achieved: true }, Date.parse(session.updatedAt));
    }
  }

  async finish(): Promise<Ran> {
    let conclusion: Conclusion | undefined;
    while (!conclusion) conclusion = await this.step();
    if (this.legs.length > 0 || conclusion.reason !== "drift") await this.save();
    const { legs, skipped } = this;
    const standing =
      legs.at(-1)?.ending ?? (conclusion.reason === "drift" ? undefined : this.work.session?.ending);
    const ending = conclusion.reason === "stopped" ? "interrupted" : (standing ?? "error");
    const message = redactText(conclusion.message).text;
    const [handoff, session] = [this.work.handoff ?? null, this.work.session?.id ?? null];
    return { legs, ending, ...conclusion, message, handoff, session, skipped };
  }

  private async save(): Promise<void> {
    await saveWork(this.run, this.work);
    this.noteHandoff();
  }

  private noteHandoff(): void {
    for (const leg of this.holders) leg.handoff = this.work.news ?? this.work.handoff ?? leg.handoff;
  }

  /** Runs one leg, waiting first if it must. Returns why the run ends, if it does. */
  private async step(): Promise<Conclusion | undefined> {
    const { context, options } = this.run;
    const maxLegs = options.maxLegs ?? defaultMaxLegs;
    if (this.legs.length >= maxLegs) {
      return { reason: "max-legs", message: `The run has had its ${countOf(maxLegs, "leg")} (--max-legs).` };
    }
    const { request } = this;
    this.request = undefined;
    const next = request?.host ?? (await this.chooseHost());
    if (options.signal?.aborted) return stopped;
    if (typeof next !== "string") return next;
    if (Date.now() >= this.deadline) return timeIsUp;

    const beginning = await beginLeg(this.run, runHost(context, next), this.work, request);
    this.noteHandoff();
    if ("leg" in beginning) {
      const { record } = this.run;
      const watch = { record, signal: options.signal, deadline: this.deadline };
      return this.endLeg(beginning.leg, await superviseLeg(context, beginning.leg, watch));
    }
    if ("failure" in beginning) return options.signal?.aborted ? stopped : this.skip(next, beginning.failure);
    const lines = [...describeVerification(beginning.drift), "To go ahead all the same, add --accept-drift."];
    return { reason: "drift", message: ["The workspace has changed.", ...lines].join("\n") };
  }

  private async chooseHost(): Promise<string | Conclusion> {
    const { limited } = this;
    this.limited = undefined;
    const next = this.schedule.available(limited?.host);
    if (!next) return this.waitFor(this.schedule.waiting());
    if (!limited || next === limited.host) return next;
    const decision = (await this.run.options.decide?.({ limited, next })) ?? "go";
    if (decision === "quit") return { reason: "quit", message: "The run was ended at the limit.", status: 0 };
    return decision === "go" ? next : this.waitFor([limited], true);
  }

  /** Sleeps until the first of these hosts can be tried again. */
  private async waitFor(limits: HostLimit[], isAskedFor = false): Promise<string | Conclusion> {
    const { options, emit } = this.run;
    const [first] = limits;
    if (!first) {
      return this.skipped.length === 0
        ? {
            reason: "no-progress",
            message: "After each reset the hosts met their limits again, and did nothing.",
          }
        : { reason: "error", message: "No host is left that can take the work." };
    }
    const time = Date.parse(first.retryAt);
    const latest = options.until || options.headless ? this.deadline : this.achievedAt + dayMs;
    if (options.wait === false && !isAskedFor) {
      const hosts = this.skipped.length > 0 ? "Every host that is left" : "Every host";
      return { reason: "limited", message: `${hosts} is at its limit.`, limits };
    }
    if (time > latest && (options.until || !isAskedFor)) {
      return { reason: "until", message: "No limit resets before the run's time is up (--until).", limits };
    }
    await this.save();
    emit({ type: "waiting", limits, until: first.retryAt });
    await sleepUntil(time, options.signal);
    return isAskedFor ? first.host : (this.schedule.available() ?? first.host);
  }

  /** The user has just typed the command for new work, and should hear of a mistake at once. */
  private isAtOutset(): boolean {
    return this.legs.length === 0 && !this.work.session && this.work.source === undefined;
  }

  private skip(host: string, why: string): undefined {
    const cause = redactText(why).text;
    if (this.isAtOutset()) {
      throw new BatonError("host", `${labelOf(runHost(this.run.context, host))} could not start. ${cause}`);
    }
    this.schedule.drop(host);
    this.skipped.push({ host, cause });
    this.run.emit({ type: "skipped", host, cause });
    return undefined;
  }

  private async endLeg({ host, startedAt }: StartedLeg, result: LegResult): Promise<Conclusion | undefined> {
    const { session, ending, resetsAt } = result;
    // A user may refuse the first host's opening question, which is a way to quit.
    const isQuit = result.conclusion?.reason === "quit" && this.legs.length === 0;
    if (result.failure && !isQuit && !this.isAtOutset()) return this.skip(host.name, result.failure);

    // A session that added nothing is a worse source than the one before it.
    if (session && result.hasNews) {
      this.work = { session };
      this.holders = [];
    }
    if (result.achieved) this.achievedAt = Date.now();
    const previous = this.work.session && { host: this.work.session.host, id: this.work.session.id };
    await this.run.record.update({ launchId: undefined, current: previous, previous });
    const leg: Leg = {
      host: host.name,
      session: session?.id ?? null,
      ending,
      handoff: this.work.handoff ?? null,
      startedAt: new Date(startedAt).toISOString(),
      endedAt: new Date().toISOString(),
    };
    this.legs.push(leg);
    this.holders.push(leg);
    this.run.emit({ type: "ended", leg, resetsAt });
    this.request = result.switchTo;
    const limited = ending === "usage-limit" ? this.schedule.limit(host.name, result) : undefined;
    this.limited = this.request ? undefined : limited;
    return result.conclusion;
  }
}
