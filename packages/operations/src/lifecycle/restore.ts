import type { RedactedHandoff, Section } from "@baton-handoff/core";
import { type LifecycleWork, measureText, type RestoreQuery } from "@baton-handoff/core/internal/lifecycle";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { quoteWithin } from "../pass/quote.js";
import { isFromCheckpoint } from "../saving/checkpoint.js";
import { hookBudget } from "../saving/save.js";
import { loadSource } from "../sources/load.js";

/** After a clear, the next action of the saved handoff replaces the one that a capture takes from the last turn. */
function withWritersNextAction(handoff: RedactedHandoff): RedactedHandoff {
  const isNext = ({ role }: Section): boolean => role === "next";
  if (!handoff.sections.some((section) => isNext(section) && isFromCheckpoint(section))) return handoff;
  return {
    ...handoff,
    sections: handoff.sections.filter((section) => !isNext(section) || isFromCheckpoint(section)),
  };
}

export async function restoreSession(
  context: Context,
  { sessionId, deliberateSince, limit }: RestoreQuery,
): ReturnType<LifecycleWork["restore"]> {
  const own = await sessionHandoffs(context, sessionId);
  const [latest] = own;
  const deliberate = own.find(({ metadata }) => metadata?.source?.kind !== "safety");
  if (!latest || (deliberateSince !== undefined && (deliberate?.time ?? -1) < deliberateSince))
    return undefined;

  const { handoff: stored } = await loadSource(context, latest.path);
  const handoff = deliberateSince === undefined ? stored : withWritersNextAction(stored);
  const { id } = latest;
  // The user's budget counts characters, and the host's cap may count bytes: the text must be within both.
  const scale = limit.size / hookBudget(context);
  const text = quoteWithin(handoff, {
    id,
    budget: limit.size,
    size: (quoted) => Math.max(measureText(quoted, limit.unit), Math.ceil(quoted.length * scale)),
  });
  return { id, text };
}
