import type { SessionEnding } from "@baton-handoff/core";
import { describeAge, describeTime } from "@baton-handoff/core/internal/system";
import type { SessionSummary } from "./list.js";

const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "turn finished",
  "usage-limit": "ended at a usage limit",
  "context-full": "ended with its context full",
  error: "ended at an API error",
  interrupted: "interrupted",
  "mid-turn": "in mid-turn",
};

/** Enough of an id to tell it from sessions that Baton has not listed. A version 7 UUID starts with the time. */
function leastLength(id: string): number {
  const version = /^[0-9a-f]{8}-[0-9a-f]{4}-([0-9a-f])/i.exec(id)?.[1];
  if (version) return version === "7" ? 13 : 8;
  return id.length <= 16 ? id.length : 12;
}

function sharedLength(id: string, other = ""): number {
  let length = 0;
  while (length < id.length && id[length] === other[length]) length++;
  return length;
}

/** For each id, the start of it that tells it from the others. */
export function shortenIds(ids: readonly string[]): Map<string, string> {
  const sorted = [...new Set(ids)].sort();
  return new Map(
    sorted.map((id, index) => {
      const shared = Math.max(sharedLength(id, sorted[index - 1]), sharedLength(id, sorted[index + 1]));
      return [id, id.slice(0, Math.max(leastLength(id), shared + 1))];
    }),
  );
}

export function shortIdOf({ id, shortId }: { id: string; shortId?: string }): string {
  return shortId ?? id.slice(0, leastLength(id));
}

function describeReset({ ending, resetsAt }: SessionSummary): string {
  if (ending !== "usage-limit" || !resetsAt) return "";
  return Date.parse(resetsAt) > Date.now() ? `, resets ${describeTime(resetsAt)}` : ", which has reset";
}

/** `Claude Code session c37f4069, 2 min ago, ended at a usage limit, resets 14:05`. */
export function describeSession(session: SessionSummary): string {
  const { hostLabel, updatedAt, ending } = session;
  return `${hostLabel} session ${shortIdOf(session)}, ${describeAge(updatedAt)}, ${endings[ending]}${describeReset(session)}`;
}
