import { BatonError, type Handoff, type Validation } from "@baton-handoff/core";
import {
  isJsonObject,
  type JsonObject,
  parseJson,
  tryJson,
} from "@baton-handoff/core/internal/documents/markdown";
import { noNextAction, readCheckpoint, textFields, unrecordedUnit } from "./checkpoint.js";

const argumentNames: readonly string[] = [
  "projectDir",
  "milestoneId",
  "sliceId",
  "taskId",
  "kind",
  ...textFields,
];

export function isArguments(text: string): boolean {
  const value = tryJson(text);
  if (!isJsonObject(value)) return /"confirmedContext"\s*:/.test(text);
  return "confirmedContext" in value || ("milestoneId" in value && "nextAction" in value);
}

function parseArguments(text: string): { values: Partial<Record<string, string>>; unknown: JsonObject } {
  const object = parseJson(text);
  if (!isJsonObject(object))
    throw new BatonError("invalid-document", "The arguments of a checkpoint save are one JSON object.");
  const entries = Object.entries(object);
  const values: Record<string, string> = {};
  for (const [name, value] of entries.filter(([key]) => argumentNames.includes(key))) {
    if (typeof value === "string") values[name] = value;
    else if (value !== null)
      throw new BatonError("invalid-document", `The checkpoint's ${name} must be a string.`);
  }
  return { values, unknown: Object.fromEntries(entries.filter(([key]) => !argumentNames.includes(key))) };
}

export function readArguments(text: string): Handoff {
  const { values, unknown } = parseArguments(text);
  const { confirmedContext = "", unresolved = "", evidence = "", nextAction = "" } = values;
  const unit = [values.milestoneId, values.sliceId, values.taskId].filter(Boolean).join("/") || undefined;
  return readCheckpoint(
    { unit, kind: values.kind, text: { confirmedContext, unresolved, evidence, nextAction } },
    { workspace: { cwd: values.projectDir || undefined }, extra: unknown },
  );
}

export function checkArguments(text: string, { errors, warnings }: Validation): void {
  const { values, unknown } = parseArguments(text);
  const object = parseJson(text);
  const invalid = (message: string): number => errors.push({ code: "invalid-value", message });
  for (const name of ["milestoneId", "kind", "confirmedContext", "nextAction"]) {
    if (!values[name]?.trim())
      errors.push({ code: "missing-key", message: `${name} is required, and may not be blank.` });
  }
  for (const name of argumentNames) {
    if (isJsonObject(object) && object[name] === null) invalid(`GSD refuses null: leave ${name} out.`);
  }
  if (values.kind?.trim() && !["pause", "handoff"].includes(values.kind))
    invalid("kind must be pause or handoff.");
  if (values.taskId && !values.sliceId) invalid("taskId needs a sliceId.");
  if (values.milestoneId === unrecordedUnit) {
    warnings.push({
      code: "no-unit",
      message: "The unit is unrecorded. `baton pass gsd` fills in the one in flight.",
    });
  }
  if (values.nextAction === noNextAction) {
    warnings.push({
      code: "no-next-action",
      message: "No next action is recorded, and a checkpoint is of little use without one.",
    });
  }
  if (Object.keys(unknown).length > 0) {
    warnings.push({
      code: "unknown-key",
      message: `GSD drops every argument but ${argumentNames.join(", ")}.`,
    });
  }
}
