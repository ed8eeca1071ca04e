import type { SessionEnding } from "@baton-handoff/core";
import { describeAge } from "@baton-handoff/core/internal/system";
import type { SessionSummary } from "./list.js";

const endings: Readonly<Record<SessionEnding, string>> = {
  finished: "turn finished",
  "usage-limit": "ended at a usage limit",
  "context-full": "ended with its context full",
  error: "ended at an API error",
  interrupted: "interrupted",
  "mid-turn": "in mid-turn",
};

/** Codex's ids start with the time, so two sessions of one minute share their first eight characters. */
function shortSessionId(id: string): string {
  return id.slice(0, /^[0-9a-f]{8}-[0-9a-f]{4}-7/.test(id) ? 13 : 8);
}

/** `Claude Code session c37f4069, 2 min ago, ended at a usage limit`. */
export function describeSession({ hostLabel, id, updatedAt, ending }: SessionSummary): string {
  return `${hostLabel} session ${shortSessionId(id)}, ${describeAge(updatedAt)}, ${endings[ending]}`;
}
