import { BatonError, type Handoff } from "@baton-handoff/core";
import { coldRead } from "@baton-handoff/core/internal/documents/lint";
import { folderOf, readResumed } from "@baton-handoff/core/internal/store";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { loadSource } from "../sources/load.js";

type Review = Parameters<typeof coldRead>[1];

/** A correction follows its warning at once. */
const correctionMs = 10 * 60_000;

/** The session's last draft, if this one has its title and mends one of its faults, and nobody has taken it up. */
async function findCorrected(context: Context, draft: Handoff, review: Review): Promise<string | undefined> {
  const sessionId = draft.source?.sessionId;
  const own = sessionId ? await sessionHandoffs(context, sessionId) : [];
  const last = own.find(({ metadata }) => metadata?.source?.kind === "draft");
  if (!last || Date.now() - last.time > correctionMs || readResumed(context.env, last.id)) return undefined;
  const { handoff: earlier } = await loadSource(context, last.path);
  // Its patch may hold work that this draft does not.
  if (earlier.title !== draft.title || earlier.extra?.patch) return undefined;
  const faults = coldRead(draft, review).map(({ code }) => code);
  return coldRead(earlier, review).some(({ code }) => !faults.includes(code)) ? last.id : undefined;
}

/** The id of the stored draft whose place this one takes. */
export async function findReplaced(
  context: Context,
  { replace, out }: { replace?: string; out?: string },
  draft: Handoff,
  review: Review,
): Promise<string | undefined> {
  if (replace === undefined) return out === undefined ? findCorrected(context, draft, review) : undefined;
  if (out !== undefined)
    throw new BatonError("usage", "--replace changes a handoff in the store, so it cannot go with --out.");
  const file = context.store.find(replace, folderOf(await context.project()));
  const earlier = file && (await loadSource(context, file.path)).handoff.source;
  if (file && earlier?.kind === "draft" && earlier.sessionId && earlier.sessionId === draft.source?.sessionId)
    return file.id;
  throw new BatonError(
    "usage",
    "--replace takes the id of a draft that this same session saved. Without it, this one is saved as a new handoff.",
  );
}
