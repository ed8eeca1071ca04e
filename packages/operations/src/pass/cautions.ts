import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { Context } from "../context.js";
import { findCaller } from "../sessions/calling.js";
import { shortIdOf } from "../sessions/describe.js";
import type { SessionSummary } from "../sessions/list.js";
import { describeLimit, findLimit } from "./successors.js";

const stillRunningMs = 60_000;

/** Tells the user to end a source that could go on editing the same files. */
export async function describeLiveSource(context: Context, session: SessionSummary): Promise<string[]> {
  const { hostLabel, ending, updatedAt, open } = session;
  const name = `${hostLabel} session ${shortIdOf(session)}`;
  const clash = "two agents will edit the same files";
  // The calling session is in mid-turn because it is running Baton.
  if ((await findCaller(context))?.id === session.id)
    return [`${name} is still open. Quit it once the work is passed on, or ${clash}.`];
  if (ending === "mid-turn" && open !== false && Date.now() - Date.parse(updatedAt) < stillRunningMs)
    return [`${name} seems to be still running. Quit it, or ${clash}.`];
  if (!open) return [];
  const danger =
    ending === "usage-limit" ? "it may continue by itself when its limit resets" : "if it goes on";
  return [
    `${name} is still open. Quit it: ${danger}, ${ending === "usage-limit" ? "and then " : ""}${clash}.`,
  ];
}

export async function describeLimitedTarget(context: Context, target: Host): Promise<string[]> {
  const limit = await findLimit(context, target);
  return limit.limited ? [`By its last session, ${labelOf(target)} is still ${describeLimit(limit)}.`] : [];
}
