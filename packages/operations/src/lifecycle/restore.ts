import type { Handoff, Role, Section } from "@baton-handoff/core";
import type { Candidate } from "@baton-handoff/core/internal/discovery";
import { type LifecycleWork, measureText, type RestoreQuery } from "@baton-handoff/core/internal/lifecycle";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { projectHandoffs } from "../discovery/stored.js";
import { quoteWithin } from "../pass/quote.js";
import { hookBudget } from "../saving/save.js";
import { loadSource } from "../sources/load.js";

/** What a transcript shows better than an earlier draft does. */
const factRoles: readonly Role[] = ["user", "files"];

/** Newest first. */
export async function sessionHandoffs(context: Context, sessionId: string): Promise<Candidate[]> {
  return (await projectHandoffs(context)).filter(({ metadata }) => metadata?.source?.sessionId === sessionId);
}

/** A capture has the latest facts but no judgement, so it takes that from the session's earlier draft. */
function withJudgement(capture: Handoff, draft: Handoff): Handoff {
  const isNew = ({ role, text }: Section): boolean =>
    !factRoles.includes(role) && !capture.sections.some((section) => section.text === text);
  const earlier = draft.sections.filter(isNew).map((section) => ({
    ...section,
    heading: `${section.heading || "Notes"} (from the earlier checkpoint)`,
  }));
  return { ...capture, focus: capture.focus ?? draft.focus, sections: [...capture.sections, ...earlier] };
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

  const read = async ({ path }: Candidate): Promise<Handoff> => (await loadSource(context, path)).handoff;
  const draft = own.find(({ metadata }) => metadata?.source?.kind === "draft");
  const earlier = draft === latest ? undefined : draft;
  const handoff = earlier ? withJudgement(await read(latest), await read(earlier)) : await read(latest);

  const { id } = latest;
  // The user's budget counts characters, and the host's cap may count bytes: the text must be within both.
  const scale = limit.size / hookBudget(context);
  const text = quoteWithin(redactHandoff(handoff).handoff, {
    id,
    budget: limit.size,
    size: (quoted) => Math.max(measureText(quoted, limit.unit), Math.ceil(quoted.length * scale)),
    whole: earlier ? `${id} and ${earlier.id}` : id,
  });
  return { id, text };
}
