// Which of a tree's uncommitted files are the work's, as opposed to the user's own or another task's.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Handoff, Place } from "@baton-handoff/core";
import { changedFilesOf, digestSession, sessionFiles } from "@baton-handoff/core/internal/capture";
import { textOfRole } from "@baton-handoff/core/internal/model";
import { pathWithin, realPath, typedPath } from "@baton-handoff/core/internal/system";
import { listPatchedFiles, type WorkingTree } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";
import { loadAncestry } from "../sources/parents.js";
import { findPatch } from "./apply-patch.js";

/** Resolves the links above a path, but not the path itself, which may be a link or may have been deleted. */
function withRealFolders(path: string): string {
  const folder = dirname(path);
  if (folder === path) return path;
  return join(existsSync(folder) ? realPath(folder) : withRealFolders(folder), basename(path));
}

/** Paths as a handoff names them: relative to the top of the tree where they lie in it, which is then empty. */
export function relativeFiles(files: readonly string[], { cwd, env }: Place, root: string): string[] {
  return files.map((file) => {
    const path = typedPath({ cwd: realPath(cwd), env }, file);
    return pathWithin(root, withRealFolders(path)) ?? pathWithin(root, realPath(path)) ?? file;
  });
}

/** A handoff's list is cut to its budget, so the transcript behind it is asked too, while that is here. */
async function filesInTranscript(
  context: Context,
  { source, workspace }: Handoff,
  tree: WorkingTree,
): Promise<string[]> {
  const sessions = context.adapters.find(({ name }) => name === source?.host)?.sessions;
  if (!sessions || !source?.transcript || workspace?.root !== tree.root) return [];
  const options = { id: source.sessionId, cwd: context.cwd, env: context.env };
  const digest = await digestSession(sessions, source.transcript, options).catch(() => undefined);
  return digest ? sessionFiles(digest, tree) : [];
}

async function filesOfOne(
  context: Context,
  handoff: Handoff,
  path: string | undefined,
  tree: WorkingTree,
): Promise<string[]> {
  const patch = findPatch(context, { handoff, path });
  const top = { cwd: tree.root, env: context.env };
  const bareItems = [...textOfRole(handoff, "files").matchAll(/^- (.+)$/gm)].map(([, item = ""]) => item);
  return [
    ...changedFilesOf(handoff),
    ...bareItems,
    ...(patch ? await listPatchedFiles(patch.content, top).catch(() => []) : []),
    ...(await filesInTranscript(context, handoff, tree)),
  ];
}

/** The files of these handoffs' work, through all the hops that led to them. */
export async function filesOfAncestors(
  context: Context,
  ids: readonly string[],
  tree: WorkingTree,
): Promise<string[]> {
  const ancestors = new Map<string, Handoff>();
  for (const id of ids) for (const entry of await loadAncestry(context, id)) ancestors.set(...entry);
  const files: string[][] = [];
  for (const [id, handoff] of ancestors) {
    files.push(await filesOfOne(context, handoff, context.store.find(id, "")?.path ?? id, tree));
  }
  return files.flat();
}

/** The files of a handoff's work, through all its hops. */
export async function filesOfHandoff(
  context: Context,
  { handoff, path }: { handoff: Handoff; path?: string },
  tree: WorkingTree,
): Promise<string[]> {
  const inherited = await filesOfAncestors(context, handoff.parent ? [handoff.parent] : [], tree);
  return [...(await filesOfOne(context, handoff, path, tree)), ...inherited];
}
