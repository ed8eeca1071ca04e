import { BatonError } from "@baton-handoff/core/internal/system";

/** A unit of work is written `M001`, `M001/S01` or `M001/S01/T01`. */
export interface UnitIds {
  milestoneId: string;
  sliceId?: string;
  taskId?: string;
}

/** GSD refuses `null` for an id, so absent ones are left out. */
export function splitUnit(unit: string): UnitIds {
  const [milestoneId = "", sliceId, taskId] = unit.split("/");
  return { milestoneId, ...(sliceId && { sliceId }), ...(taskId && { taskId }) };
}

/** A unit as a person typed it. */
export function parseUnit(text: string): string {
  const ids = text.trim().replace(/\/$/, "").split("/");
  if (ids.length > 3 || !ids.every((id) => /^\w[\w.-]{0,63}$/.test(id))) {
    throw new BatonError("usage", "A GSD unit is written M001, M001/S01 or M001/S01/T01.");
  }
  return ids.join("/");
}

export function isSameUnit(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** Names the first few, and counts the rest. */
export function listSome(names: readonly string[], most = 8): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
