import type { RedactedHandoff } from "@baton-handoff/core";
import { type LifecycleWork, measureText, type RestoreQuery } from "@baton-handoff/core/internal/lifecycle";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { quoteWithin } from "../pass/quote.js";
import { isFromCheckpoint } from "../saving/checkpoint.js";
import { hookBudget } from "../saving/save.js";
import { loadSource } from "../sources/load.js";

/**
 * Keeps at most one next action: the one that the session's agent wrote. A capture's own is for a successor, and
 * would contradict the instruction that ends an injection.
 */
function withWritersNextAction(handoff: RedactedHandoff): RedactedHandoff {
  if (handoff.source?.kind === "draft") return handoff;
  const sections = handoff.sections.filter((section) => section.role !== "next" || isFromCheckpoint(section));
  return { ...handoff, sections };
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
  const handoff = withWritersNextAction(stored);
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
