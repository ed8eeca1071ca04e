import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { pathWithin, realPath } from "@baton-handoff/core/internal/system";
import { findProject, listWorktrees, type Project } from "@baton-handoff/core/internal/workspace";
import type { Context } from "../context.js";

/** The path with its links resolved, also when its last folders are gone. */
export function resolveLinks(path: string): string {
  const parent = dirname(path);
  if (!isAbsolute(path) || parent === path || existsSync(path)) return realPath(path);
  return join(resolveLinks(parent), basename(path));
}

/** Whether a directory lies in this worktree, and not in another that is nested inside it. */
export function isInWorktree(root: string, directory: string | undefined): boolean {
  if (directory === undefined) return false;
  const start = resolveLinks(directory);
  if (pathWithin(root, start) === undefined) return false;
  for (let level = start; pathWithin(root, level); level = dirname(level)) {
    if (existsSync(join(level, ".git"))) return false;
  }
  return true;
}

/** The tops of this repository's worktrees, deepest first. Outside git, the directory itself. */
export async function repositoryRoots(context: Context): Promise<string[]> {
  const [{ root, git }, worktrees] = await Promise.all([context.project(), listWorktrees(context)]);
  const roots = new Set([root, ...(git ? worktrees.map(({ path }) => path) : [])]);
  return [...roots].sort((a, b) => b.length - a.length);
}

export function worktreeOf(roots: readonly string[], directory: string | undefined): string | undefined {
  return roots.find((root) => isInWorktree(root, directory));
}

export function isFolder(path: string): boolean {
  return isAbsolute(path) && existsSync(path) && statSync(path).isDirectory();
}

/** The context in a session's own folder, if that is in a worktree that git lists for this repository. */
export async function sessionContext(context: Context, session: { cwd?: string }): Promise<Context> {
  const cwd = session.cwd && isFolder(session.cwd) ? realPath(session.cwd) : undefined;
  const { root, git } = await context.project();
  if (!git || cwd === undefined || cwd === realPath(context.cwd)) return context;
  if (isInWorktree(root, cwd)) return { ...context, cwd };
  if (!worktreeOf(await repositoryRoots(context), cwd)) return context;
  const project: Project = await findProject({ cwd, env: context.env });
  return { ...context, cwd, project: async () => project };
}
