import { readFileSync } from "node:fs";
import type { RedactedHandoff } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { readCaptured, recordCaptured } from "@baton-handoff/core/internal/store";
import { hashOf } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { type Composed, resumeLine, type Saved, saveHandoff } from "../saving/save.js";

function renderAt(handoff: RedactedHandoff, createdAt: string): string {
  return ceFormat.render({ ...handoff, createdAt });
}

/** The handoff that was saved under this key, if the store still holds it as it was. */
async function findSaved(context: Context, composed: Composed, key: string): Promise<Saved | undefined> {
  const earlier = readCaptured(context.env, key);
  const file = earlier && context.store.find(earlier.id, "");
  if (!file) return undefined;
  const text = renderAt(composed.handoff, earlier.at);
  if (readFileSync(file.path, "utf8") !== text) return undefined;
  return {
    id: file.id,
    path: file.path,
    resume: await resumeLine(context, file.id),
    warnings: composed.warnings,
    title: composed.handoff.title,
    bytes: Buffer.byteLength(text),
    redacted: composed.kinds,
  };
}

/**
 * Saves a handoff, unless an earlier pass saved the same one. The text covers the session, the tree and the
 * focus. `conditions` are whatever else must be the same.
 */
export async function saveOnce(
  context: Context,
  composed: Composed,
  conditions: readonly unknown[],
): Promise<{ saved: Saved; reused: boolean }> {
  const key = hashOf(JSON.stringify(conditions) + renderAt(composed.handoff, ""));
  const earlier = await findSaved(context, composed, key);
  if (earlier) return { saved: earlier, reused: true };
  const saved = await saveHandoff(context, composed, {});
  await recordCaptured(context.env, key, { id: saved.id ?? "", at: composed.handoff.createdAt });
  return { saved, reused: false };
}
