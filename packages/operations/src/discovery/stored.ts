import { folderOf } from "@baton-handoff/core/internal/store";
import { type Candidate, readHead } from "@baton-handoff/core/internal/store/discovery";
import type { Context } from "../context.js";
import { skimFiles } from "./candidates.js";

/** What the store holds for this project, newest first, by frontmatter alone, which may have to mention an id. */
export async function projectHandoffs(context: Context, mentioning?: string): Promise<Candidate[]> {
  const project = await context.project();
  const files = context.store
    .list(folderOf(project))
    .filter(({ path }) => !mentioning || readHead(path)?.includes(mentioning))
    .map((file) => ({ ...file, local: true }));
  return skimFiles(context, files)
    .filter(({ metadata }) => project.git || metadata?.workspace?.cwd === project.root)
    .sort((a, b) => b.time - a.time);
}

/** One session's, newest first. */
export async function sessionHandoffs(context: Context, sessionId: string): Promise<Candidate[]> {
  return (await projectHandoffs(context, JSON.stringify(sessionId).slice(1, -1))).filter(
    ({ metadata }) => metadata?.source?.sessionId === sessionId,
  );
}
