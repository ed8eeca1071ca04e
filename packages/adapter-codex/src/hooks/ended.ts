import type { StartedCall } from "@baton-handoff/core";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { textAt, valueAt } from "@baton-handoff/core/kit";

/** A tool's output is text, or a list of parts of which the first gives its status. */
function statusOf(payload: unknown): string {
  return textAt(payload, "output") ?? textAt(payload, "output", "0", "text") ?? "";
}

/**
 * Codex fires no PostToolUse for a call that it refuses, a patch that does not apply, or a background
 * command that nobody waits for. The rollout shows the end of each.
 */
export function hasEnded({ id, transcript, startedAt }: StartedCall): boolean {
  let scriptStatus = "";
  for (const record of recordsFromEnd(transcript, [id, '_call_output"'])) {
    if (Date.parse(textAt(record, "timestamp") ?? "") < startedAt) break;
    const payload = valueAt(record, "payload");
    const type = textAt(payload, "type") ?? "";
    if (type === "item_completed" && valueAt(payload, "item", "id") === id) return true;
    if (!type.endsWith("_call_output")) continue;
    if (valueAt(payload, "call_id") === id) return !/^Process running with session/m.test(statusOf(payload));
    // In code mode, the first output after the call's start is that of the script that made it.
    scriptStatus = statusOf(payload);
  }
  return /^(Script (failed|terminated)|aborted)/.test(scriptStatus);
}
