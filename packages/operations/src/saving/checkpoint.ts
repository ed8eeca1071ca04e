import type { OwnDraft } from "@baton-handoff/core/internal/capture";
import type { Context } from "../context.js";
import { sessionHandoffs } from "../discovery/stored.js";
import { loadSource } from "../sources/load.js";

export { captureSession, isFromCheckpoint } from "@baton-handoff/core/internal/capture";

/** The latest handoff that the session's agent wrote. */
export async function findCheckpoint(context: Context, sessionId: string): Promise<OwnDraft | undefined> {
  const draft = (await sessionHandoffs(context, sessionId)).find(
    ({ metadata }) => metadata?.source?.kind === "draft",
  );
  const loaded = draft && (await loadSource(context, draft.path).catch(() => undefined));
  return loaded && { ...loaded.handoff, id: draft.id };
}
