import { setTimeout as pause } from "node:timers/promises";
import type { SessionInfo } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { messageOf } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import type { Exited, RunningHost } from "../launch/start.js";
import { type Activity, hasGrown, noActivity, readActivity } from "./activity.js";
import type { RunHost } from "./hosts.js";
import type { RunRecord } from "./record.js";
import { type SwitchOptions, takeSwitch } from "./switch.js";

const tickMs = 500;
/** The share of a core that looking at the session may take, and how many milliseconds of it may be saved up. */
const cpuShare = 0.004;
const cpuReserveMs = 200;
/** A resumed session that was written to, and still shows the limit this much later, has met it again. */
const settledMs = 15_000;

/** A host that has been started for one leg. */
export interface StartedLeg {
  host: RunHost;
  running: RunningHost;
  headless: boolean;
  /** Before the launch was prepared, which may itself create the session. */
  preparedAt: number;
  startedAt: number;
  /** What a resumed session held before this leg. */
  resumed?: { id: string; activity: Activity };
}

/** Why the watch ended. In each case but `exit`, the host is still running. */
export type Interruption =
  | { cause: "exit"; exit: Exited }
  | { cause: "limit"; resetsAt?: string }
  | { cause: "signal" | "until" }
  | { cause: "switch"; request: SwitchOptions };

/** Watches one leg's session, and tells a new limit from one that it ended at before. */
export class LegWatch {
  session: SessionInfo | undefined;
  private readonly context: Context;
  private readonly leg: StartedLeg;
  private readonly record: RunRecord;
  /** What each session held when this leg came to it. */
  private readonly baselines = new Map<string, Activity>();
  /** The sessions that this leg has seen at no limit. */
  private readonly seenWorking = new Set<string>();
  private latest: { key: string; activity: Activity } | undefined;

  constructor(context: Context, leg: StartedLeg, record: RunRecord) {
    this.context = context;
    this.leg = leg;
    this.record = record;
    if (leg.resumed) this.baselines.set(leg.resumed.id, leg.resumed.activity);
  }

  /** Resolves when the host exits, or something calls for ending it. */
  async wait(signal: AbortSignal | undefined, deadline: number): Promise<Interruption> {
    let exit: Exited | undefined;
    const wake = new AbortController();
    const awaken = (): void => wake.abort();
    signal?.addEventListener("abort", awaken, { signal: wake.signal });
    void this.leg.running.exited.then((end) => {
      exit = end;
      awaken();
    });
    let allowance = cpuReserveMs;
    try {
      while (!signal?.aborted) {
        if (exit) return { cause: "exit", exit };
        if (Date.now() >= deadline) return { cause: "until" };
        const request = takeSwitch(this.record.path);
        if (request) return { cause: "switch", request };
        if (allowance > 0) {
          const before = process.cpuUsage();
          if (await this.look()) return { cause: "limit", resetsAt: this.session?.resetsAt };
          const { user, system } = process.cpuUsage(before);
          // One long read must not put the next look off for minutes.
          allowance = Math.max(allowance - (user + system) / 1000, -cpuReserveMs / 4);
        }
        allowance = Math.min(allowance + tickMs * cpuShare, cpuReserveMs);
        await pause(tickMs, undefined, { signal: wake.signal }).catch(() => undefined);
      }
      return { cause: "signal" };
    } finally {
      awaken();
    }
  }

  /** Finds the host's session, and tells whether it has met a limit in this leg. */
  async look(): Promise<boolean> {
    const { host, running, startedAt } = this.leg;
    try {
      const session = await running.session();
      if (!session) return false;
      this.session = session;
      await this.record.update({ current: { host: host.name, id: session.id } });
      const before = await this.baseline(session);
      if (session.ending !== "usage-limit") {
        this.seenWorking.add(session.id);
        return false;
      }
      if (before.ending !== "usage-limit" || this.seenWorking.has(session.id)) return true;

      const now = await this.activity(session);
      const updatedAt = Date.parse(session.updatedAt);
      const isSettled =
        updatedAt >= startedAt && Date.now() - updatedAt > settledMs && this.leg.resumed?.id === session.id;
      return (
        now.ending === "usage-limit" &&
        (hasGrown(before, now) || now.resetsAt !== before.resetsAt || isSettled)
      );
    } catch (error) {
      this.context.warn(`The session of ${labelOf(host)} could not be read: ${messageOf(error)}`);
      return false;
    }
  }

  /** What the session held before this leg, and what it holds now. */
  async compare(): Promise<{ before: Activity; now: Activity }> {
    const before = (this.session && this.baselines.get(this.session.id)) ?? noActivity;
    const now = await (this.session && this.activity(this.session).catch(() => undefined));
    return { before, now: now ?? before };
  }

  private async activity(session: SessionInfo): Promise<Activity> {
    const key = `${session.id} ${session.updatedAt} ${session.ending}`;
    if (this.latest?.key !== key || session.ending !== "usage-limit") {
      this.latest = { key, activity: await readActivity(this.context, this.leg.host.sessions, session) };
    }
    return this.latest.activity;
  }

  /** The user may open an old session inside the host, and what that ended at is not this leg's. */
  private async baseline(session: SessionInfo): Promise<Activity> {
    const known = this.baselines.get(session.id);
    if (known) return known;
    const activity = this.leg.headless ? noActivity : await this.activity(session).catch(() => noActivity);
    // Some hosts keep whole seconds.
    const isOld = Date.parse(activity.startedAt ?? "") < this.leg.preparedAt - 1000;
    this.baselines.set(session.id, isOld ? activity : noActivity);
    return isOld ? activity : noActivity;
  }
}
