import type { SessionInfo } from "@baton-handoff/core";
import { baseNameOf } from "@baton-handoff/core/internal/adapter";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readPassed } from "@baton-handoff/core/internal/store";
import { hashOf } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import type { HostSession } from "./list.js";

/** Changes when a session takes another turn. Undefined in mid-turn, when it can go on with none. */
export function turnMarkOf({ ending, resetsAt, lastRequest = "" }: SessionInfo): string | undefined {
  return ending === "mid-turn"
    ? undefined
    : hashOf(JSON.stringify([ending, resetsAt, safeLine(lastRequest, 100)]));
}

/**
 * When the session was passed on, unless it has worked since. Its time alone does not tell: quitting a host
 * adds records to its session too.
 */
export function passedAt(context: Context, session: HostSession): number | undefined {
  const passed = readPassed(context.env, baseNameOf(session.adapter), session.id);
  if (!passed) return undefined;
  const at = Date.parse(passed.at);
  const isAsItWas = passed.turnMark !== undefined && passed.turnMark === turnMarkOf(session);
  return at >= Date.parse(session.updatedAt) || isAsItWas ? at : undefined;
}
