import { tryJson } from "@baton-handoff/core/internal/documents/markdown";
import { BatonError } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { findUnit, isOpen, type State, type Unit } from "../database/index.js";
import type { Project } from "../project.js";
import { listSome, parseUnit, splitUnit } from "../unit.js";
import type { Server } from "./server.js";

const snapshotTool = "gsd_project_snapshot";
const activeSchema = z.nullish(z.object({ id: z.string() }));
const snapshotSchema = z.object({
  current: z.object({ activeMilestone: activeSchema, activeSlice: activeSchema, activeTask: activeSchema }),
});

function adviseUnits({ units }: State): string {
  const open = units.filter(isOpen).map(({ name }) => name);
  const others = open.length > 0 ? `, or give --unit one of: ${listSome(open.sort())}` : "";
  return `Plan the work in GSD first${others}.`;
}

/** GSD's ids are case-sensitive, so the unit comes back as GSD spells it. */
export function chooseUnit(typed: string, state: State): Unit {
  const name = parseUnit(typed);
  const unit = findUnit(state.units, name);
  if (unit) return unit;
  throw new BatonError("not-found", `${name} is not planned in this GSD project. ${adviseUnits(state)}`);
}

/** GSD's own answer where its release gives one, and otherwise the database's. */
export async function askActiveUnit(server: Server, project: Project, state: State): Promise<Unit> {
  // A snapshot names the project's active milestone, which need not be this worktree's.
  const canAsk = server.tools.has(snapshotTool) && project.workRoot === project.root;
  const reply = canAsk ? await server.call(snapshotTool, { projectDir: project.root }) : undefined;
  const current = snapshotSchema.safeParse(tryJson(reply?.text ?? "")).data?.current;
  const ids = [current?.activeMilestone, current?.activeSlice, current?.activeTask].flatMap(
    (unit) => unit?.id ?? [],
  );
  const unit = current ? findUnit(state.units, ids.join("/")) : state.active;
  if (unit) return unit;
  throw new BatonError("not-found", `No GSD unit is in flight. ${adviseUnits(state)}`);
}

export function warnAboutUnit(unit: Unit, { units }: State): string[] {
  if (!isOpen(unit)) return [`${unit.name} is closed, so GSD will not resume from this checkpoint.`];
  if (splitUnit(unit.name).taskId) return [];
  const task = units.find(
    (other) => other.name.startsWith(`${unit.name}/`) && splitUnit(other.name).taskId && isOpen(other),
  );
  const fix = task ? ` To reach one, pass it again with --unit ${task.name}.` : "";
  return [`${unit.name} has no task id, so the next task's prompt will not get this checkpoint.${fix}`];
}
