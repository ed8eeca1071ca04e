import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import type { Study } from "../sessions/study.js";
import { captureSession, findCheckpoint } from "./checkpoint.js";
import { hookBudget, measureAs, type Saved, saveHandoff } from "./save.js";

/** Saves the capture that hooks take. It replaces the session's last one, and keeps that one's id. */
export async function saveSafetyCapture(context: Context, { facts, summary }: Study): Promise<Saved> {
  const input = { ...facts, budget: hookBudget(context), measure: measureAs(ceFormat) };
  const composed = captureSession(input, await findCheckpoint(context, summary.id));
  const source = { ...composed.handoff.source, kind: "safety" as const };
  const { handoff } = redactHandoff({ ...composed.handoff, source });
  return saveHandoff(context, { ...composed, handoff }, {});
}
