import type { Handoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { measureAs } from "@baton-handoff/core/internal/redaction";
import { folderOf } from "@baton-handoff/core/internal/store";
import { messageOf } from "@baton-handoff/core/internal/system";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import type { InspectedSession } from "../sessions/inspect.js";
import { loadSource } from "../sources/load.js";
import { captureSession, findCheckpoint } from "./checkpoint.js";
import { hookBudget, type Saved, saveHandoff } from "./save.js";

/** Saves the capture that hooks take. It replaces the session's last one, and keeps that one's id. */
export async function saveSafetyCapture(
  context: Context,
  { facts, summary }: InspectedSession,
): Promise<Saved> {
  const input = { ...facts, budget: hookBudget(context), measure: measureAs(ceFormat) };
  const composed = captureSession(input, await findCheckpoint(context, summary.id));
  const source = { ...composed.handoff.source, kind: "safety" as const };
  const { handoff } = redactHandoff({ ...composed.handoff, source });
  return saveHandoff(context, { ...composed, handoff }, {});
}

/** A session's safety capture, if it has one. One that cannot be read is a warning. */
export async function loadSafetyCapture(
  context: Context,
  sessionId: string,
): Promise<{ handoff?: Handoff; warnings: string[] }> {
  const file = context.store.findSafety(folderOf(await context.project()), sessionId);
  if (!file) return { warnings: [] };
  const damaged = `The session's safety capture is damaged, and was not used: ${file.path}`;
  try {
    const { handoff } = await loadSource(context, file.path);
    return handoff.source?.sessionId === sessionId ? { handoff, warnings: [] } : { warnings: [damaged] };
  } catch (error) {
    return { warnings: [`${damaged} (${messageOf(error)})`] };
  }
}
