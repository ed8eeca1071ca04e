import type { Query } from "@baton-handoff/core/kit";
import * as z from "zod/mini";

const checkpointSchema = z.object({
  id: z.string(),
  unit: z.string(),
  kind: z.string(),
  /** Each unit has its own chain, which counts from 1. */
  sequence: z.number(),
  confirmedContext: z.string(),
  unresolved: z.string(),
  evidence: z.string(),
  nextAction: z.string(),
  createdAt: z.string(),
  /** The sequence of the chain's head. */
  headSequence: z.number(),
  /** Why GSD would pass over it: the unit's closed status, or the event that changed its work since. */
  staleBecause: z.nullable(z.string()),
});

export type Checkpoint = z.infer<typeof checkpointSchema>;

/** Events after which GSD no longer resumes from a unit's earlier checkpoint. */
const outdatingEvents = [
  "workflow.milestone.planned",
  "workflow.roadmap.reassessed",
  "workflow.slice.planned",
  "workflow.slice.replanned",
  "workflow.task.planned",
  "workflow.task.replanned",
  "milestone.completed",
  "slice.completed",
  "task.completion.published",
  "milestone.discarded",
  "slice.cancelled",
  "task.cancelled",
  "milestone.reopened",
  "slice.reopened",
  "task.reopened",
];

const unitIn = (table: string): string =>
  `${table}.milestone_id || coalesce('/' || ${table}.slice_id, '') || coalesce('/' || ${table}.task_id, '')`;

// Recovery chains and other kinds of checkpoint share the table; only `continue:` chains are for resuming.
const select = (): string => `
  WITH changes AS MATERIALIZED (
    SELECT entity_id AS unit, event_type, project_revision FROM workflow_domain_events
    WHERE event_type IN (${outdatingEvents.map((type) => `'${type}'`).join(", ")})
    UNION ALL
    SELECT ${unitIn("artifacts")}, event_type, project_revision
    FROM workflow_domain_events JOIN artifacts ON artifacts.path = entity_id
    WHERE event_type = 'artifact.saved'
  ), latest AS (SELECT unit, event_type, max(project_revision) AS revision FROM changes GROUP BY unit)
  SELECT saved.checkpoint_id AS id, ${unitIn("item")} AS unit, saved.checkpoint_kind AS kind, saved.sequence,
    saved.confirmed_context AS confirmedContext, saved.unresolved_summary AS unresolved,
    saved.evidence_summary AS evidence, saved.suggested_next_action AS nextAction, saved.created_at AS createdAt,
    max(saved.sequence) OVER (PARTITION BY saved.scope_key) AS headSequence,
    CASE WHEN item.lifecycle_status IN ('completed', 'cancelled') THEN item.lifecycle_status
      WHEN latest.revision > saved.project_revision THEN latest.event_type END AS staleBecause
  FROM workflow_work_checkpoints saved
  JOIN workflow_item_lifecycles item USING (lifecycle_id, project_id)
  LEFT JOIN latest ON latest.unit = ${unitIn("item")}
  WHERE saved.scope_key LIKE 'continue:%'
  ORDER BY saved.project_revision DESC`;

/** Newest first. */
export function selectCheckpoints(query: Query): Checkpoint[] {
  return z.array(checkpointSchema).parse(query(select()));
}

export function isHead(checkpoint: Checkpoint): boolean {
  return checkpoint.sequence === checkpoint.headSequence;
}
