import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { BatonError, type Env } from "../system/index.js";
import type { Change } from "./changes.js";
import { secretsIn } from "./file-secrets.js";
import { joinZ } from "./git.js";
import { absentMode } from "./git-status.js";
import { statOf } from "./hashing.js";
import { describeObjects, readObjects } from "./objects.js";
import { maxPatchBytes, quoteAmbiguousNames, splitPatch } from "./patch-sections.js";
import { PrivateIndex, type TreeChange } from "./private-index.js";
import type { Project } from "./project.js";

/** An edit to a large text file is small, so more is read than a patch may hold. */
const maxReadBytes = 8 * maxPatchBytes;
const tooLarge = `too large for a patch, whose limit is ${maxPatchBytes / 2 ** 20} MiB`;

/** Why each file cannot travel, by path. */
type Obstacles = Map<string, string>;

export interface Patch {
  /** Empty when no file can travel. */
  content: Buffer;
  files: string[];
  leftOut: Obstacles;
  /** Those of them that were left out for their size. */
  oversized: string[];
  /** Files that arrive with other bytes, as git converts their line endings. */
  converted: string[];
}

function obstacleOnDisk(root: string, { path, state, submodule }: Change): string | undefined {
  if (submodule) return "a submodule, whose edits and commits do not travel";
  if (path.includes("\uFFFD")) return "the name is not UTF-8";
  if (secretsIn(Buffer.from(path)).length > 0) return "the name holds a secret";
  if (state === "deleted") return undefined;
  const stats = statOf(join(root, path));
  if (stats?.isDirectory()) return "another repository, or too many new files";
  if (stats && stats.size > maxPatchBytes) return tooLarge;
  try {
    if (!stats?.isSymbolicLink()) accessSync(join(root, path), constants.R_OK);
    return stats?.isFile() || stats?.isSymbolicLink() ? undefined : "not a regular file";
  } catch {
    return "unreadable";
  }
}

/** The largest of these, which must go if the rest are to fit. */
function overflow(sizes: readonly (readonly [path: string, bytes: number])[], limit: number): string[] {
  let total = 0;
  const smallestFirst = sizes.toSorted(([, a], [, b]) => a - b);
  return smallestFirst.flatMap(([path, bytes]) => {
    total += bytes;
    return total > limit ? [path] : [];
  });
}

/** A patch shows what a file held as well as what it holds, so both are searched. */
async function inspectContents(
  index: PrivateIndex,
  changes: readonly TreeChange[],
  leftOut: Obstacles,
): Promise<void> {
  const idsOf = ({ before, after }: TreeChange): string[] =>
    [before, after].flatMap(({ mode, id }) => (mode === absentMode ? [] : id));
  const objects = await describeObjects(changes.flatMap(idsOf), index.place);
  const sizeOf = (change: TreeChange): number =>
    idsOf(change).reduce((sum, id) => sum + (objects.get(id)?.size ?? 0), 0);
  for (const path of overflow(
    changes.map((change) => [change.path, sizeOf(change)]),
    maxReadBytes,
  ))
    leftOut.set(path, tooLarge);

  const readable = changes.filter(({ path }) => !leftOut.has(path));
  const contents = await readObjects(readable.flatMap(idsOf), index.place);
  for (const change of readable) {
    const kinds = new Set(idsOf(change).flatMap((id) => secretsIn(contents.get(id) ?? Buffer.alloc(0))));
    if (change.before.mode === "160000") leftOut.set(change.path, "a submodule that was removed");
    else if (kinds.size > 0) leftOut.set(change.path, `holds a secret: ${[...kinds].join(", ")}`);
  }
}

/** Puts the files that are left out back as they were committed, and gives the patch of the rest. */
async function diffWithout(
  index: PrivateIndex,
  base: string,
  changes: readonly TreeChange[],
  leftOut: Obstacles,
) {
  const undone = changes.filter(({ path }) => leftOut.has(path));
  const entries = undone.map(({ path, before }) => `${before.mode} ${before.id}\t${path}`);
  await index.git(["update-index", "-z", "--index-info"], joinZ(entries));
  const tree = await index.writeTree();
  const [content, carried] = await Promise.all([
    index.git(["diff-tree", "-p", "--binary", "--full-index", "--no-renames", base, tree]),
    index.compare(base, tree),
  ]);
  return { tree, content: quoteAmbiguousNames(content), carried };
}

function sizesInPatch(content: Buffer, carried: readonly TreeChange[]): [string, number][] {
  const sections = splitPatch(content).reverse();
  return carried.map(({ path, before, after }) => {
    const kinds = new Set(
      [before.mode, after.mode].filter((mode) => mode !== absentMode).map((mode) => mode.slice(0, 2)),
    );
    return [path, sections.splice(-kinds.size).reduce((sum, section) => sum + section.content.length, 0)];
  });
}

/** Rebuilds the snapshot from the patch alone, and gives the files that a plain checkout would write otherwise. */
async function prove(
  index: PrivateIndex,
  base: string,
  tree: string,
  content: Buffer,
  carried: readonly TreeChange[],
): Promise<string[]> {
  await index.load(base);
  await index.apply(content);
  if ((await index.writeTree()) !== tree) throw new BatonError("git", "it would not rebuild the same files");
  const files = carried.filter(({ after }) => after.mode.startsWith("100")).map(({ path }) => path);
  return index.unlikeCheckout(files, { "core.autocrlf": false, "core.eol": "lf" });
}

/** A patch from `head` to these files as they are on disk. It takes the same git calls for any number of files. */
export function makePatch(
  project: Project,
  env: Env,
  head: string | undefined,
  wanted: readonly Change[],
): Promise<Patch> {
  const { root } = project;
  const leftOut: Obstacles = new Map();
  for (const change of wanted) {
    const obstacle = obstacleOnDisk(root, change);
    if (obstacle) leftOut.set(change.path, obstacle);
  }
  const pathsThat = (exist: boolean): string[] =>
    wanted
      .filter(({ path, state }) => (state !== "deleted") === exist && !leftOut.has(path))
      .map(({ path }) => path);
  const sizes = pathsThat(true).map((path): [string, number] => [path, statOf(join(root, path))?.size ?? 0]);
  for (const path of overflow(sizes, maxReadBytes)) leftOut.set(path, tooLarge);

  return PrivateIndex.use(project, env, async (index) => {
    await index.load(head);
    const base = await index.writeTree();
    for (const [path, filter] of await index.filtersOf(pathsThat(true)))
      leftOut.set(path, filter === "lfs" ? "LFS content" : "kept through a git filter");
    await index.update(pathsThat(true), pathsThat(false));
    const changes = await index.compare(base, await index.writeTree());
    await inspectContents(index, changes, leftOut);

    let diff = await diffWithout(index, base, changes, leftOut);
    if (diff.content.length > maxPatchBytes) {
      for (const path of overflow(sizesInPatch(diff.content, diff.carried), maxPatchBytes))
        leftOut.set(path, tooLarge);
      diff = await diffWithout(index, base, changes, leftOut);
    }
    const { tree, content, carried } = diff;
    const files = carried.map(({ path }) => path);
    const converted = files.length > 0 ? await prove(index, base, tree, content, carried) : [];
    const [isCarried, differs] = [new Set(files), new Set(changes.map(({ path }) => path))];
    for (const { path } of wanted) {
      if (isCarried.has(path) || leftOut.has(path)) continue;
      if (differs.has(path)) leftOut.set(path, "takes the place of a file that is left out");
      else converted.push(path);
    }
    const oversized = [...leftOut].flatMap(([path, reason]) => (reason === tooLarge ? path : []));
    return { content, files, leftOut, oversized, converted };
  });
}
