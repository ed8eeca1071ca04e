import { join } from "node:path";
import type { Location, ProjectPlace } from "@baton-handoff/core/internal/adapter";

/** The files of releases that resume from files, and of get-shit-done. `.gsd/quarantine` and worktrees are left out. */
export function gsdLocations({ root }: ProjectPlace): Location[] {
  const gsdNames = /(?:^|-)(?:continue|handoff)\.md$/i;
  const locations = [
    { directory: join(root, ".gsd"), names: gsdNames },
    { directory: join(root, ".gsd", "phases"), names: gsdNames, depth: 1 },
    { directory: join(root, ".gsd", "milestones"), names: gsdNames, depth: 3 },
    { directory: join(root, ".planning"), names: /^(?:HANDOFF\.json|\.continue-here.*\.md)$/, depth: 3 },
    { directory: root, names: /^\.continue-here\.md$/ },
  ];
  return locations.map((location) => ({ ...location, project: true }));
}
