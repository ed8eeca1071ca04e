import type { RedactedHandoff } from "@baton-handoff/core";
import { type LifecycleWork, measureText, type RestoreQuery } from "@baton-handoff/core/internal/lifecycle";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { quoteWithin } from "../pass/quote.js";
import { isFromCheckpoint } from "../saving/checkpoint.js";
import { hookBudget } from "../saving/save.js";
import { loadSource } from "../sources/load.js";

/**
 * Leaves at most one next action: the one that the session's agent wrote or else, after a clear, the capture's own.
 * After compaction the agent is still at work, and the capture's would contradict the instruction that follows it.
 */
function withOneNextAction(handoff: RedactedHandoff, cleared: boolean): RedactedHandoff {
  if (handoff.source?.kind === "draft") return handoff;
  const all = handoff.sections.filter(({ role }) => role === "next");
  const kept = all.find(isFromCheckpoint) ?? (cleared ? all[0] : undefined);
  return {
    ...handoff,
    sections: handoff.sections.filter((section) => section.role !== "next" || section === kept),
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
  const handoff = withOneNextAction(stored, deliberateSince !== undefined);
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
