import type { Handoff } from "@baton-handoff/core";
import type { Records } from "@baton-handoff/core/internal/adapter";
import { BatonError, type Env } from "@baton-handoff/core/internal/system";
import { type Checkpoint, findUnit, isHead, readState, type State } from "./database/index.js";
import { readCheckpoint } from "./format/checkpoint.js";
import { type Project, requireGsdProject } from "./project.js";
import { isSameUnit, listSome, parseUnit } from "./unit.js";

/** A unit alone names its newest checkpoint, and `UNIT@N` an earlier one. */
function referenceOf(checkpoint: Checkpoint): string {
  return isHead(checkpoint) ? checkpoint.unit : `${checkpoint.unit}@${checkpoint.sequence}`;
}

function toHandoff(checkpoint: Checkpoint): Handoff {
  const { unit, kind, createdAt } = checkpoint;
  const handoff = readCheckpoint({ unit, kind, text: checkpoint }, { createdAt });
  return { source: { host: "gsd" }, ...handoff };
}

/** Why GSD would not resume from it, if it would not. */
function describeStaleness(checkpoint: Checkpoint): string | undefined {
  const { unit, staleBecause } = checkpoint;
  if (!isHead(checkpoint)) return `gsd:${unit} is newer`;
  if (staleBecause === "completed" || staleBecause === "cancelled") return `${unit} is ${staleBecause}`;
  return staleBecause ? `the work of ${unit} has changed since (${staleBecause})` : undefined;
}

function notFound(problem: string, { checkpoints }: State): BatonError {
  const heads = checkpoints.filter(isHead).map(({ unit }) => `gsd:${unit}`);
  const fix = heads.length > 0 ? `Name one of: ${listSome(heads)}.` : "Save one with `baton pass gsd`.";
  return new BatonError("not-found", `${problem}. ${fix}`);
}

/** What `/gsd resume-work` takes: the head of the deepest active unit, unless it is stale. */
function findResumed(state: State): Checkpoint {
  const { active, checkpoints } = state;
  if (!active) throw notFound("No GSD unit is in flight", state);
  const head = checkpoints.find((checkpoint) => checkpoint.unit === active.name && isHead(checkpoint));
  if (!head) throw notFound(`${active.name} is in flight, and has no checkpoint`, state);
  const stale = describeStaleness(head);
  if (stale)
    throw notFound(`GSD would not resume from the checkpoint of the unit in flight: ${stale}`, state);
  return head;
}

function findNamed(reference: string, state: State): Checkpoint {
  const sequence = /@(\d+)$/.exec(reference);
  const unit = parseUnit(reference.slice(0, sequence?.index));
  const found = state.checkpoints.find(
    (checkpoint) =>
      isSameUnit(checkpoint.unit, unit) &&
      checkpoint.sequence === Number(sequence?.[1] ?? checkpoint.headSequence),
  );
  if (found) return found;
  if (!findUnit(state.units, unit)) throw notFound(`${unit} is not planned in this GSD project`, state);
  throw notFound(`${unit} has no checkpoint${sequence ? ` ${sequence[1]}` : ""}`, state);
}

export const readRecord: Records["read"] = async (reference, { cwd, env }) => {
  const state = await readState(requireGsdProject(cwd), env);
  const checkpoint = reference ? findNamed(reference, state) : findResumed(state);
  const stale = describeStaleness(checkpoint);
  const warnings = stale ? [`GSD would not resume from this checkpoint: ${stale}.`] : [];
  return { handoff: toHandoff(checkpoint), warnings: [...state.warnings, ...warnings] };
};

export async function listRecords(project: Project, env: Env): ReturnType<Records["list"]> {
  const { checkpoints } = await readState(project, env);
  return checkpoints.map((checkpoint) => {
    const handoff = toHandoff(checkpoint);
    const mark = isHead(checkpoint) ? checkpoint.staleBecause && "stale" : "superseded";
    const title = mark ? `${handoff.title} (${mark})` : handoff.title;
    return { reference: referenceOf(checkpoint), path: project.database, handoff: { ...handoff, title } };
  });
}
