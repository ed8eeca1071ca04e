// The files that GSD resumed from before it had checkpoints.

import type { Handoff } from "@baton-handoff/core";
import { readLoose } from "@baton-handoff/core/internal/documents/freeform";
import {
  frontmatterSource,
  readFrontmatter,
  scalarText,
  toUtc,
} from "@baton-handoff/core/internal/documents/markdown";
import { codec, readCheckpoint } from "./checkpoint.js";
import { splitInOrder } from "./rendered.js";

const headings = ["Completed Work", "Remaining Work", "Decisions Made", "Context", "Next Action"];

export function isOlderFile(text: string): boolean {
  const source = frontmatterSource(text);
  if (source === "") return /^# Continue [—–-] [MS]\d/i.test(text) && /^## Last action/im.test(text);
  return (
    !/^artifact_contract:/im.test(source) &&
    [/^milestone:/im, /^slice:/im, /^(?:saved_at|total_steps):/im].every((key) => key.test(source))
  );
}

export function readOlderFile(text: string): Handoff {
  const { data, body } = readFrontmatter(text) ?? { data: {}, body: text };
  const values = new Map(Object.entries(data).map(([key, value]) => [key.toLowerCase(), scalarText(value)]));
  const unit = ["milestone", "slice", "task"].flatMap((key) => values.get(key) || []).join("/") || undefined;
  const createdAt = toUtc(values.get("saved_at") ?? "");

  const [completed, unresolved = "", decisions, evidence = "", nextAction = ""] = splitInOrder(
    body,
    headings,
  ).bodies;
  const fields = { confirmedContext: `${completed}\n${decisions}`, unresolved, evidence, nextAction };
  if (codec.wrote(fields)) return readCheckpoint({ unit, kind: undefined, text: fields }, { createdAt });

  const handoff = readLoose(text);
  if (unit === undefined) return handoff;
  const others = Object.entries(handoff.extra ?? {}).filter(
    ([key]) => !/^(?:milestone|slice|task|saved_at)$/i.test(key),
  );
  return { ...handoff, createdAt, extra: { ...Object.fromEntries(others), gsd_unit: unit } };
}
