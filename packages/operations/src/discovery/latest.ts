import { BatonError } from "@baton-handoff/core";
import { folderOf } from "@baton-handoff/core/internal/store";
import { rank } from "@baton-handoff/core/internal/store/discovery";
import type { Context } from "../context.js";
import { knownFiles, knownRecords, skimFiles, withoutCopies } from "./candidates.js";
import { newestFinder } from "./pieces.js";

/** The id, or else the path, of this project's newest handoff. */
export async function findLatest(context: Context): Promise<string> {
  const project = await context.project();
  const found = [...skimFiles(context, await knownFiles(context)), ...(await knownRecords(context))];
  const near = rank(withoutCopies(found), [], project)
    .filter(({ nearness }) => nearness === "worktree" || nearness === "repository")
    .sort((a, b) => b.time - a.time);
  const latest = near[0] && newestFinder(near, folderOf(project))(near[0]);
  if (latest) return latest.id;
  throw new BatonError(
    "nothing-found",
    "This project has no handoff. To see other projects': baton list --all",
  );
}
