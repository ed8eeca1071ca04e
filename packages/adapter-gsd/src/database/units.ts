import type { Query } from "@baton-handoff/core/kit";
import * as z from "zod/mini";
import { isSameUnit } from "../unit.js";

const unitSchema = z.object({
  name: z.string(),
  /** Empty for a milestone. */
  parent: z.string(),
  title: z.string(),
  /** GSD keeps a unit's status in two tables, and a unit from an older release has only this one. */
  status: z.string(),
  lifecycle: z.nullable(z.string()),
  /** A JSON array of the ids of siblings that must finish first. */
  depends: z.string(),
  /** The plan's file, relative to `.gsd`. */
  plan: z.nullable(z.string()),
});

export type Unit = z.infer<typeof unitSchema>;

const select = `
  WITH units (milestone_id, slice_id, task_id, name, parent, title, status, depends, sequence) AS (
    SELECT id, NULL, NULL, id, '', title, status, depends_on, sequence FROM milestones
    UNION ALL
    SELECT milestone_id, id, NULL, milestone_id || '/' || id, milestone_id, title, status, depends, sequence FROM slices
    UNION ALL
    SELECT milestone_id, slice_id, id, milestone_id || '/' || slice_id || '/' || id, milestone_id || '/' || slice_id,
      title, status, '[]', sequence FROM tasks
  )
  SELECT name, parent, title, status, depends, item.lifecycle_status AS lifecycle, plan.path AS plan
  FROM units
  LEFT JOIN workflow_item_lifecycles item ON item.milestone_id = units.milestone_id
    AND item.slice_id IS units.slice_id AND item.task_id IS units.task_id
  LEFT JOIN (
    SELECT milestone_id, slice_id, path, max(imported_at) FROM artifacts
    WHERE artifact_type = 'PLAN' AND task_id IS NULL GROUP BY milestone_id, slice_id
  ) plan ON plan.milestone_id = units.milestone_id AND plan.slice_id = units.slice_id
  ORDER BY parent = '' AND coalesce(sequence, 0) = 0, sequence, name`;

/** Siblings come in the order in which GSD works through them: milestones never queued come last. */
export function selectUnits(query: Query): Unit[] {
  return z.array(unitSchema).parse(query(select));
}

export function findUnit(units: readonly Unit[], name: string): Unit | undefined {
  return units.find((unit) => isSameUnit(unit.name, name));
}

export function isOpen({ status, lifecycle }: Unit): boolean {
  const closed = /^(?:completed?|done|closed|skipped|cancelled|blocker-accepted|parked|deferred)$/;
  return !closed.test(status) && !closed.test(lifecycle ?? "");
}

function activeChild(units: readonly Unit[], parent: string): Unit | undefined {
  const open = units.filter((unit) => unit.parent === parent && isOpen(unit));
  const waits = ({ depends }: Unit): boolean =>
    open.some(({ name }) => depends.includes(`"${name.slice(name.lastIndexOf("/") + 1)}"`));
  const started = open.find(({ lifecycle }) => lifecycle === "in_progress" || lifecycle === "paused");
  return started ?? open.find((unit) => !waits(unit));
}

/** The deepest open unit on GSD's path. A worktree is named after the milestone that it works on. */
export function findActiveUnit(units: readonly Unit[], worktree?: string): Unit | undefined {
  const milestone = (worktree && findUnit(units, worktree)) || activeChild(units, "");
  const slice = milestone && activeChild(units, milestone.name);
  const task = slice && activeChild(units, slice.name);
  return task ?? slice ?? milestone;
}
