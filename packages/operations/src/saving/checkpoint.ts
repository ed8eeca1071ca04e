import type { OwnDraft } from "@baton-handoff/core/internal/capture";
import { messageOf } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { loadSource } from "../sources/load.js";

export { captureSession, isFromCheckpoint } from "@baton-handoff/core/internal/capture";

/** The latest handoff that the session's agent wrote. One that cannot be read is a warning. */
export async function findCheckpoint(context: Context, sessionId: string): Promise<OwnDraft | undefined> {
  const draft = (await sessionHandoffs(context, sessionId)).find(
    ({ metadata }) => metadata?.source?.kind === "draft",
  );
  if (!draft) return undefined;
  try {
    return { ...(await loadSource(context, draft.path)).handoff, id: draft.id };
  } catch (error) {
    context.warn(
      `The agent's own handoff ${draft.id} could not be read, so it is left out. ${messageOf(error)}`,
    );
    return undefined;
  }
}
