import type { HostLimit } from "./types.js";

const firstBackoffMs = 60_000;
const maxBackoffMs = 60 * 60_000;
/** For a clock that is a little ahead of the provider's. */
const marginMs = 2000;
/** A host is given up when it has named this many resets in a row, and done nothing after any of them. */
const maxEmptyResets = 3;

interface Limit {
  resetsAt?: string;
  retryAt: number;
  /** The legs in a row that achieved nothing. */
  idleLegs: number;
  emptyResets: number;
}

/** Which hosts can take the work, and when. */
export class Schedule {
  private names: string[];
  private readonly limits = new Map<string, Limit>();

  constructor(names: readonly string[]) {
    this.names = [...names];
  }

  drop(host: string): void {
    this.names = this.names.filter((name) => name !== host);
  }

  /** Notes a limit that struck at `at`. */
  limit(host: string, leg: { resetsAt?: string; achieved: boolean }, at: number = Date.now()): HostLimit {
    const earlier = leg.achieved ? undefined : this.limits.get(host);
    const reset = Date.parse(leg.resetsAt ?? "");
    const isAhead = reset > at;
    const idleLegs = leg.achieved ? 0 : (earlier?.idleLegs ?? 0) + 1;
    const emptyResets = isAhead && !leg.achieved ? (earlier?.emptyResets ?? 0) + 1 : 0;
    // A reset that has passed is believed only of a host that has just been able to work.
    const isKnown = isAhead || (leg.achieved && reset <= at);
    const backoff = Math.min(firstBackoffMs * 2 ** idleLegs, maxBackoffMs);
    const retryAt = isAhead ? reset + marginMs : isKnown ? at : at + backoff;
    this.limits.set(host, { resetsAt: isKnown ? leg.resetsAt : undefined, retryAt, idleLegs, emptyResets });
    if (emptyResets >= maxEmptyResets) this.drop(host);
    return this.limitOf(host);
  }

  limitOf(host: string): HostLimit {
    const { resetsAt, retryAt = 0 } = this.limits.get(host) ?? {};
    return { host, resetsAt, retryAt: new Date(retryAt).toISOString() };
  }

  /** The first host that is free. The one that has just met its limit comes last. */
  available(last?: string): string | undefined {
    const free = this.names.filter((name) => (this.limits.get(name)?.retryAt ?? 0) <= Date.now());
    return free.find((name) => name !== last) ?? free[0];
  }

  /** Every host that is left, the soonest first. */
  waiting(): HostLimit[] {
    return this.names.map((name) => this.limitOf(name)).sort((a, b) => a.retryAt.localeCompare(b.retryAt));
  }
}
