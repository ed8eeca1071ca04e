import type { Handoff } from "@baton-handoff/core";
import { type Codec, createRecordCodec, type Metadata } from "@baton-handoff/core/codec";
import { clip, oneLine } from "@baton-handoff/core/internal/system";

export const textFields = ["confirmedContext", "unresolved", "evidence", "nextAction"] as const;

export type CheckpointText = Record<(typeof textFields)[number], string>;

/** A checkpoint in any of its forms. `unit` is `M001`, `M001/S01` or `M001/S01/T01`. */
export interface CheckpointDocument {
  unit: string | undefined;
  kind: string | undefined;
  text: CheckpointText;
}

export const unrecordedUnit = "unrecorded";
export const noNextAction = "Unrecorded.";

export const codec: Codec<CheckpointText> = createRecordCodec({
  confirmedContext: {
    opensWith: "done",
    heading: "Confirmed Context",
    slots: [
      { holds: "title", label: "Title", filler: "Unrecorded." },
      { holds: "summary", label: "Summary" },
      { holds: "focus", label: "Focus" },
      { holds: "goal" },
      { holds: "user" },
      { holds: "acceptance" },
      { holds: "done" },
      { holds: "decisions" },
      { holds: "other" },
    ],
  },
  unresolved: {
    opensWith: "open",
    heading: "Unresolved",
    slots: [
      { holds: "open" },
      { holds: "constraints" },
      { holds: "failed" },
      { holds: "questions" },
      { holds: "checks" },
      { holds: "remaining" },
      { holds: "skills" },
    ],
  },
  evidence: {
    opensWith: "verified",
    heading: "Evidence",
    slots: [{ holds: "verified" }, { holds: "files" }, { holds: "references" }, { holds: "details" }],
  },
  nextAction: { opensWith: "next", heading: "Next Action", slots: [{ holds: "next" }], filler: noNextAction },
});

function unitMetadata({ unit, kind }: Omit<CheckpointDocument, "text">): Metadata {
  const isPause = kind?.trim().toLowerCase() === "pause";
  const isUnit = unit !== undefined && unit.trim().toLowerCase() !== unrecordedUnit;
  return { extra: { ...(isUnit && { gsd_unit: unit }), ...(isPause && { gsd_kind: "pause" }) } };
}

/** The arguments of `gsd_checkpoint_save`. GSD refuses null, so what is absent is left out. */
export function toArguments(handoff: Handoff): Record<string, string> {
  const recorded = handoff.extra?.gsd_unit;
  const unit =
    typeof recorded === "string" && /^[\w-]+(?:\/[\w-]+){0,2}$/.test(recorded) ? recorded : unrecordedUnit;
  const kind = handoff.extra?.gsd_kind === "pause" ? "pause" : "handoff";
  const [milestoneId = "", sliceId = "", taskId = ""] = unit.split("/");
  const all = { milestoneId, sliceId, taskId, kind, ...codec.render(handoff, unitMetadata({ unit, kind })) };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== ""));
}

/** `known` is any other metadata that the document has, such as its date. */
export function readCheckpoint(checkpoint: CheckpointDocument, known: Metadata = {}): Handoff {
  const extra = { ...known.extra, ...unitMetadata(checkpoint).extra };
  if (codec.wrote(checkpoint.text)) return codec.parse(checkpoint.text, { ...known, extra });
  const action = oneLine(checkpoint.text.nextAction.trim().split("\n", 1)[0] ?? "");
  const title = clip([extra.gsd_unit, action].filter(Boolean).join(": "), 100);
  return codec.parse(checkpoint.text, { ...known, extra, title });
}
