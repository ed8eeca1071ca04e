import { rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { isPatchName, patchBeside } from "@baton-handoff/core/internal/store";
import { scanLocation } from "@baton-handoff/core/internal/store/discovery";
import { fileError, unfinishedWrite } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { describeFiles } from "./candidates.js";

export interface PruneOptions {
  /** Default: 30. */
  olderThanDays?: number;
  dryRun?: boolean;
}

export interface Pruned {
  dryRun: boolean;
  removed: { id: string; path: string }[];
  kept: number;
}

const dayMs = 24 * 3600_000;

/** A file that another prune has just deleted counts as old. */
function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** What no handoff needs: old launch texts, unused patches, and what a killed write left behind. */
function findLeftovers(
  context: Context,
  cutoff: number,
  keptPaths: readonly string[],
  removedPaths: readonly string[],
): string[] {
  const [used, released] = [keptPaths, removedPaths].map((paths) => new Set(paths.map(patchBeside)));
  return context.store.readableRoots().flatMap((root) =>
    scanLocation({ directory: root.path, names: /./, depth: 1 }).filter((path) => {
      if (path.startsWith(join(root.path, ".outbox"))) return modifiedAt(path) <= cutoff;
      const isUnused = isPatchName(basename(path)) ? !used?.has(path) : unfinishedWrite.test(basename(path));
      // A save that is under way has files of both kinds.
      return isUnused && (released?.has(path) || modifiedAt(path) < Date.now() - dayMs);
    }),
  );
}

/** Deletes old handoffs from Baton's own store, except those that a newer one descends from. */
export async function prune(
  context: Context,
  { olderThanDays = 30, dryRun = false }: PruneOptions = {},
): Promise<Pruned> {
  const cutoff = Date.now() - olderThanDays * dayMs;
  const files = describeFiles(
    context,
    context.store.copies().map((file) => ({ ...file, local: false })),
  );
  const parents = new Map(files.map(({ id, metadata }) => [id, metadata?.parent]));
  const kept = new Set(
    files.filter(({ path, time }) => Math.min(time, modifiedAt(path)) > cutoff).map(({ id }) => id),
  );
  for (const id of kept) {
    const parent = parents.get(id);
    if (parent && parents.has(parent)) kept.add(parent);
  }

  const removed = files.filter(({ id }) => !kept.has(id));
  const pathsOf = (isKept: boolean): string[] =>
    files.filter(({ id }) => kept.has(id) === isKept).map(({ path }) => path);
  const leftovers = findLeftovers(context, cutoff, pathsOf(true), pathsOf(false));
  const keptCount = context.store.list().filter(({ id }) => kept.has(id)).length;
  for (const path of dryRun ? [] : [...pathsOf(false), ...leftovers]) {
    try {
      rmSync(path, { force: true });
    } catch (cause) {
      throw fileError("write", path, cause);
    }
  }
  return { dryRun, removed: removed.map(({ id, path }) => ({ id, path })), kept: keptCount };
}
