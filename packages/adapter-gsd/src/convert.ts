import type { Handoff, ProjectPlace, RedactedHandoff } from "@baton-handoff/core";
import { labelLocalPaths } from "@baton-handoff/core/internal/documents/lint";
import { homeDirectory, messageOf, pathWithin } from "@baton-handoff/core/internal/system";
import { redactHandoff } from "@baton-handoff/core/redaction";
import { readState } from "./database/index.js";
import { findGsdProject } from "./project.js";

/** A row outlives this checkout and is read in GSD's worktrees. The commit and fingerprint still verify it. */
export function withoutLocalPaths(handoff: Handoff, { root, env }: Omit<ProjectPlace, "cwd">): Handoff {
  const places = { root: handoff.workspace?.root ?? root, home: homeDirectory(env) };
  const { source, workspace, ...rest } = labelLocalPaths(handoff, places);
  const { transcript: _transcript, ...origin } = source ?? {};
  const { cwd: _cwd, root: _root, ...identity } = workspace ?? {};
  return { ...rest, source: origin, workspace: identity };
}

/**
 * The skill saves these arguments as they are, so they name the unit in flight and no path of this machine.
 * A document from elsewhere that is converted outside a GSD project loses nothing.
 */
export async function prepareArguments(
  handoff: RedactedHandoff,
  place: ProjectPlace,
): Promise<{ handoff: RedactedHandoff; warnings: string[] }> {
  const project = findGsdProject(place.cwd);
  const warnings: string[] = [];
  if (!project && pathWithin(place.root, handoff.workspace?.cwd ?? "") === undefined)
    return { handoff, warnings };
  const portable = withoutLocalPaths(handoff, place);
  if (project && !handoff.extra?.gsd_unit) {
    const state = await readState(project, place.env).catch((error) => void warnings.push(messageOf(error)));
    if (state?.active) portable.extra = { ...portable.extra, gsd_unit: state.active.name };
  }
  return { handoff: redactHandoff(portable).handoff, warnings };
}
