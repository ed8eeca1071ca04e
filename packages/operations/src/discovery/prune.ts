import { rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Candidate, scanLocation } from "@baton-handoff/core/internal/store/discovery";
import { fileError } from "@baton-handoff/core/internal/system";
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

function patchOf({ path, metadata }: Candidate): string | undefined {
  const name = metadata?.extra?.patch;
  const isOurs = typeof name === "string" && name === basename(name) && name.endsWith(".patch");
  return isOurs ? join(dirname(path), name) : undefined;
}

/** Deletes old handoffs from Baton's own store, except those that a newer one descends from. */
export async function prune(
  context: Context,
  { olderThanDays = 30, dryRun = false }: PruneOptions = {},
): Promise<Pruned> {
  const cutoff = Date.now() - olderThanDays * 24 * 3600_000;
  const isOld = (path: string, time = Number.POSITIVE_INFINITY): boolean =>
    Math.min(time, statSync(path).mtimeMs) <= cutoff;
  const files = describeFiles(
    context,
    context.store.copies().map((file) => ({ ...file, local: false })),
  );
  const parents = new Map(files.map(({ id, metadata }) => [id, metadata?.parent]));
  const kept = new Set(files.filter(({ path, time }) => !isOld(path, time)).map(({ id }) => id));
  for (const id of kept) {
    const parent = parents.get(id);
    if (parent && parents.has(parent)) kept.add(parent);
  }

  const removed = files.filter(({ id }) => !kept.has(id));
  const keptPatches = new Set(files.filter(({ id }) => kept.has(id)).map(patchOf));
  const launchTexts = context.store
    .readableRoots()
    .flatMap((root) => scanLocation({ directory: join(root.path, ".outbox"), names: /./ }))
    .filter((path) => isOld(path));
  const patches = removed.map(patchOf).filter((patch) => patch !== undefined && !keptPatches.has(patch));
  for (const path of dryRun ? [] : [...removed.map((file) => file.path), ...patches, ...launchTexts]) {
    try {
      if (path) rmSync(path, { force: true });
    } catch (cause) {
      throw fileError("write", path ?? "", cause);
    }
  }
  return { dryRun, removed: removed.map(({ id, path }) => ({ id, path })), kept: kept.size };
}
