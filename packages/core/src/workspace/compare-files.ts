import { resolve } from "node:path";
import type { Workspace } from "../model/index.js";
import { type Env, pathWithin } from "../system/index.js";
import { type Change, eachFile } from "./changes.js";
import { hashAsFirstRelease } from "./first-fingerprint.js";
import {
  deletedHash,
  type FileHash,
  fingerprintMark,
  fingerprintOf,
  hashFile,
  statInTree,
} from "./hashing.js";
import type { WorkingTree } from "./tree.js";

const since = { new: "is new", edited: "was edited", deleted: "was deleted" } as const;

/** The tree, hashed in the same way as the record that it is compared with. */
export interface HashedTree {
  changes: Change[];
  hashAt(path: string): string;
  fingerprintOf(files: readonly FileHash[]): string;
}

export interface FileComparison {
  /** How each file differs, by path. */
  files: Map<string, string>;
  /** A difference that cannot be put down to a file. */
  unnamed?: string;
}

export interface Circumstances {
  env: Env;
  recordedAt: string;
  /** The files that newer commits touched. */
  committed: readonly string[];
  /** Times and line endings are comparable only in the checkout that the record was made in. */
  sameCheckout: boolean;
}

function pairsOf(changes: readonly Change[]): FileHash[] {
  return eachFile(changes).map(({ path, hash }) => [path, hash]);
}

async function hashLike(fingerprint: string, tree: WorkingTree, env: Env): Promise<HashedTree> {
  if (fingerprint !== "clean" && !fingerprint.startsWith(fingerprintMark))
    return hashAsFirstRelease(tree, env);
  return { changes: tree.changes, hashAt: (path) => hashFile(tree.root, path).hash, fingerprintOf };
}

/** A handoff is untrusted: its paths must not lead Baton to read outside the tree. */
function hashInTree(root: string, path: string, hashed: HashedTree): string {
  const inside = pathWithin(root, resolve(root, path));
  return inside !== undefined && statInTree(root, inside) ? hashed.hashAt(inside) : deletedHash;
}

export async function compareFiles(
  recorded: Workspace,
  tree: WorkingTree,
  { env, recordedAt, committed, sameCheckout }: Circumstances,
): Promise<FileComparison> {
  const listed = Object.entries(recorded.files ?? {});
  const before = new Map(listed.filter(([path]) => tree.isWork(path)));
  const files = new Map(
    committed.filter((path) => !before.has(path)).map((path) => [path, "was changed by a commit"]),
  );
  if (recorded.fingerprint === undefined) return { files };

  const [fingerprint = "", lineEndings] = recorded.fingerprint.split(".");
  const hashed = await hashLike(fingerprint, tree, env);
  const work = hashed.changes.filter(({ path }) => tree.isWork(path));
  // The record may count what is no work, such as the empty file that `> HANDOFF.md` made for the handoff itself.
  const counted = [
    [...pairsOf(work), ...listed.filter(([path]) => !before.has(path))],
    pairsOf(hashed.changes),
  ];
  if (counted.some((pairs) => hashed.fingerprintOf(pairs) === fingerprint)) {
    const isComparable = sameCheckout && fingerprint.startsWith(fingerprintMark);
    const converted = isComparable && lineEndings !== tree.identity.fingerprint?.split(".")[1];
    return { files, unnamed: converted ? "the line endings of an uncommitted file differ" : undefined };
  }

  const now = new Map([...work, ...eachFile(work)].map((change) => [change.path, change]));
  for (const [path, hash] of before) {
    // This checkout's settings may hide a file from git, so one that git does not list is read too.
    const current = now.get(path)?.hash ?? hashInTree(tree.root, path, hashed);
    if (current === hash) continue;
    const reverted = tree.git && !now.has(path) && !committed.includes(path);
    const change = reverted ? "no longer has its uncommitted changes" : since.edited;
    files.set(path, current === deletedHash ? since.deleted : change);
  }

  // Where the record lists only some files, the others are judged by their times.
  const isWhole = hashed.fingerprintOf(listed) === fingerprint;
  for (const { path, state, modifiedAt } of work) {
    if (before.has(path)) continue;
    if (isWhole) files.set(path, since[state]);
    else if (sameCheckout && modifiedAt > Date.parse(recordedAt) + 1) files.set(path, "was written");
  }
  const unlisted = "the uncommitted work differs, in a file that the handoff does not list";
  return { files, unnamed: isWhole ? undefined : unlisted };
}
