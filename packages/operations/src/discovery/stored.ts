import { folderOf, type StoredFile } from "@baton-handoff/core/internal/store";
import { type Candidate, readHead } from "@baton-handoff/core/internal/store/discovery";
import { entriesOf } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { skimFile } from "./candidates.js";

/** This project's files in the store. What was pulled from a clone of another name has a folder of its own. */
export async function projectFiles(context: Context): Promise<StoredFile[]> {
  const project = await context.project();
  const own = folderOf(project);
  const suffix = project.rootCommit && own.slice(own.lastIndexOf("-"));
  const folders = suffix ? context.store.readableRoots().flatMap(({ path }) => entriesOf(path)) : [];
  const clones = folders.map(({ name }) => name).filter((name) => suffix && name.endsWith(suffix));
  return [...new Set([own, ...clones])].flatMap((folder) => context.store.list(folder));
}

/** What the store holds for this project, newest first, by frontmatter alone, which may have to mention an id. */
export async function projectHandoffs(context: Context, mentioning?: string): Promise<Candidate[]> {
  const project = await context.project();
  return (await projectFiles(context))
    .filter(({ path }) => !mentioning || readHead(path)?.includes(mentioning))
    .map(({ id, path }) => skimFile(context, { id, path, local: true }))
    .filter(({ metadata }) => project.git || metadata?.workspace?.cwd === project.root)
    .sort((a, b) => b.time - a.time);
}

/** One session's, newest first. */
export async function sessionHandoffs(context: Context, sessionId: string): Promise<Candidate[]> {
  return (await projectHandoffs(context, JSON.stringify(sessionId).slice(1, -1))).filter(
    ({ metadata }) => metadata?.source?.sessionId === sessionId,
  );
}
