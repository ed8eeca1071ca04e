import { resolve } from "node:path";
import type { Workspace } from "../model/index.js";
import { pathWithin } from "../system/index.js";
import { deletedHash, fingerprintOf, hashFile } from "./hashing.js";
import type { WorkingTree } from "./tree.js";

const since = { new: "is new", edited: "was edited", deleted: "was deleted" } as const;

/** The record without the handoff's own file, which `> HANDOFF.md` creates before the record is made. */
export function recordOfWork(recorded: Workspace, tree: WorkingTree): Workspace {
  const listed = Object.entries(recorded.files ?? {});
  const own = listed.filter(([path]) => !tree.isWork(path));
  if (own.length === 0) return recorded;
  const work = listed.filter(([path]) => tree.isWork(path));
  const now = tree.changes.map(({ path, hash }): [string, string] => [path, hash]);
  const whole = [work, now].find((files) => fingerprintOf([...files, ...own]) === recorded.fingerprint);
  const fingerprint = whole ? fingerprintOf(whole) : recorded.fingerprint;
  return { ...recorded, files: Object.fromEntries(work), fingerprint };
}

/** How each file differs from the record, by path. `committed` lists what newer commits touched. */
export function compareFiles(
  recorded: Workspace,
  recordedAt: string,
  tree: WorkingTree,
  committed: readonly string[],
): Map<string, string> {
  const differences = new Map<string, string>();
  const before = new Map(Object.entries(recorded.files ?? {}));
  const now = new Map(tree.changes.map((change) => [change.path, change]));
  for (const path of committed) if (!before.has(path)) differences.set(path, "was changed by a commit");
  if (recorded.fingerprint === undefined || recorded.fingerprint === tree.identity.fingerprint) {
    return differences;
  }

  for (const [path, hash] of before) {
    // A handoff is untrusted: its paths must not lead Baton to read outside the tree.
    if (pathWithin(tree.root, resolve(tree.root, path)) === undefined) continue;
    const current = now.get(path)?.hash ?? hashFile(tree.root, path).hash;
    if (current === hash) continue;
    const reverted = tree.git && !now.has(path) && !committed.includes(path);
    const change = reverted ? "no longer has its uncommitted changes" : since.edited;
    differences.set(path, current === deletedHash ? since.deleted : change);
  }

  // Where the record lists only some files, the others are judged by their times.
  const isWhole = fingerprintOf([...before]) === recorded.fingerprint;
  for (const { path, state, modifiedAt } of tree.changes) {
    if (before.has(path)) continue;
    if (isWhole) differences.set(path, since[state]);
    else if (modifiedAt > Date.parse(recordedAt) + 1) differences.set(path, "was written");
  }
  return differences;
}
