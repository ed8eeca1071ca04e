import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { BatonError } from "@baton-handoff/core/internal/system";

export interface Project {
  /** The main checkout, which holds `.mcp.json`. */
  root: string;
  /** Where the work is done: `root`, or one of GSD's milestone worktrees. */
  workRoot: string;
  /** The main checkout's `gsd.db`, with a linked `.gsd` resolved. */
  database: string;
}

/** From `cwd` up to the top of its git worktree. Outside git, GSD looks no further than `cwd`. */
function candidateRoots(cwd: string): string[] {
  const roots = [cwd];
  for (let directory = cwd; !existsSync(join(directory, ".git")); roots.push(directory)) {
    if (directory === dirname(directory)) return [cwd];
    directory = dirname(directory);
  }
  return roots;
}

function databaseIn(directory: string): string | undefined {
  const path = join(directory, "gsd.db");
  return existsSync(path) ? realpathSync.native(path) : undefined;
}

/** A linked worktree's `.git` is a file that names `<main checkout>/.git/worktrees/<name>`. */
function mainCheckoutOf(worktree: string): string | undefined {
  try {
    const link = readFileSync(join(worktree, ".git"), "utf8");
    return resolve(worktree, link.replace("gitdir:", "").trim(), "../../..");
  } catch {
    return undefined;
  }
}

/** A worktree may have a `.gsd` of its own, but its database is always the main checkout's. */
function asWorktree(workRoot: string): Project | undefined {
  const container = basename(dirname(workRoot));
  const owner = dirname(dirname(workRoot));
  if (container === ".gsd-worktrees") {
    const database = databaseIn(join(owner, ".gsd"));
    return database ? { root: owner, workRoot, database } : undefined;
  }
  // Older worktrees are inside the state directory, which may be far from the checkout.
  const database = container === "worktrees" ? databaseIn(owner) : undefined;
  return database ? { root: mainCheckoutOf(workRoot) ?? dirname(owner), workRoot, database } : undefined;
}

export function findGsdProject(cwd: string): Project | undefined {
  const roots = candidateRoots(cwd);
  const worktree = roots.map(asWorktree).find(Boolean);
  if (worktree) return worktree;
  for (const root of roots) {
    const database = databaseIn(join(root, ".gsd"));
    if (database) return { root, workRoot: root, database };
  }
  return undefined;
}

export function requireGsdProject(cwd: string): Project {
  const project = findGsdProject(cwd);
  if (project) return project;
  throw new BatonError(
    "not-found",
    `There is no GSD project at ${cwd}: it has no .gsd/gsd.db. Run this inside one, or start \`gsd\` here and plan a milestone.`,
  );
}

/** What GSD rewrites by itself, as it does on saving a checkpoint. Its plans and summaries are work. */
export function isState(path: string): boolean {
  return /(?:^|\/)\.gsd\//.test(path) && /(?<!\.md)$|(?:CONTINUE|STATE)\.md$/.test(path);
}
