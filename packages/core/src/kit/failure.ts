// Hosts that work with many providers record a refused request only as its status and the provider's message.

import type { SessionInfo } from "../adapter/sessions.js";
import { asTime } from "./json.js";

export interface RequestFailure {
  message: string;
  /** The HTTP status, where the host records it. */
  status?: number;
  /** The time of the record, as text or in milliseconds. A wait such as "in 2 hours" counts from it. */
  at?: unknown;
  /** The wait that the provider asked for, where the host records it apart from the message. */
  waitMs?: number;
  /** The host itself calls it a limit, and has stopped trying. */
  isLimit?: boolean;
}

/** A shorter wait than this is throttling. */
const shortestLimitMs = 5 * 60_000;
const unitMs: Readonly<Record<string, number>> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

const span = /(\d+(?:\.\d+)?) ?(days?|d|hours?|hrs?|h|minutes?|mins?|ms|m|seconds?|secs?|s)(?![a-z])/gi;
const wait = new RegExp(
  String.raw`\b(?:(?:resets?|retry|again) (?:in|after)|wait)(?: about)? ~?((?:${span.source}(?:,? and |,? )?){1,4})`,
  "i",
);
const zonedTime =
  /\b(?:resets?|again|until)\b[^.\n]{0,20}?(?:(\d{4})-)?(\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|UTC(?![+-])|[+-]\d\d:?\d\d)/i;
const fullContext =
  /context[ _]?(?:length|window|limit|size|overflow)|maximum context|(?:prompt|input) is too long|request_too_large|token count.{0,40}exceeds|range of input length/i;
const exhausted =
  /quota|usage[ _]?limit|hard limit|hit your limit|limit will reset|exceed your account's rate limit|spend(?:ing)? cap|exhausted your|out of (?:credits|budget|extra usage)|insufficient (?:balance|credits?)|credit balance|\b(?:daily|weekly|monthly|per[- ]day)\b/i;
const throttled = /per[ _-]?(?:minute|min\b|second)|\b[RT]PM\b/i;

function waitIn(message: string): number | undefined {
  const spans = wait.exec(message)?.[1]?.toLowerCase().matchAll(span);
  if (!spans) return undefined;
  let total = 0;
  for (const [, count, unit = ""] of spans)
    total += Number(count) * (unit === "ms" ? 1 : (unitMs[unit.charAt(0)] ?? 0));
  return total;
}

/** A time with no zone is left alone: it may be the provider's or the user's. */
function timeIn(message: string, now: number): number | undefined {
  const [, year, day, clock, zone = ""] = zonedTime.exec(message) ?? [];
  if (!day) return undefined;
  const inYear = (one: unknown): number =>
    Date.parse(`${one}-${day}T${clock}${/^[+-]/.test(zone) ? zone : "Z"}`);
  if (year) return inYear(year);
  const thisYear = new Date(now).getUTCFullYear();
  return inYear(thisYear) < now - 30 * 86_400_000 ? inYear(thisYear + 1) : inYear(thisYear);
}

/** How a session ends with this failure. Throttling is an `error`, and no usage limit. */
export function failureEnding(failure: RequestFailure): Pick<SessionInfo, "ending" | "resetsAt"> {
  const { status, isLimit } = failure;
  const message = failure.message.slice(0, 4000);
  if (status !== 429 && !isLimit && fullContext.test(message)) return { ending: "context-full" };
  const now = Date.parse(asTime(failure.at) ?? "");
  const waitMs = failure.waitMs || waitIn(message);
  const isBrief = waitMs === undefined ? throttled.test(message) : waitMs < shortestLimitMs;
  const resetsAt = asTime(waitMs === undefined ? timeIn(message, now) : now + waitMs);
  const isExhausted = isLimit || status === 402 || exhausted.test(message) || (status === 429 && resetsAt);
  return isExhausted && !isBrief ? { ending: "usage-limit", resetsAt } : { ending: "error" };
}
