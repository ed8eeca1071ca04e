import { captureHandoff } from "@baton-handoff/core/internal/capture";
import { ceFormat } from "@baton-handoff/core/internal/formats";
import { redactHandoff } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import type { Study } from "../sessions/study.js";
import { hookBudget, measureAs, type Saved, saveHandoff } from "./save.js";

/** Saves the capture that hooks take. It replaces the session's last one, and keeps that one's id. */
export async function saveSafetyCapture(context: Context, { facts }: Study): Promise<Saved> {
  const composed = captureHandoff({ ...facts, budget: hookBudget(context), measure: measureAs(ceFormat) });
  const source = { ...composed.handoff.source, kind: "safety" as const };
  const { handoff } = redactHandoff({ ...composed.handoff, source });
  return saveHandoff(context, { ...composed, handoff }, {});
}
