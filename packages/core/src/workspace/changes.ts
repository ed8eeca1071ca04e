import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, type Place } from "../system/index.js";
import { readGit, splitZ } from "./git.js";
import { absentMode, type GitStatus, readGitStatus, type StatusEntry } from "./git-status.js";
import {
  contentOf,
  deletedHash,
  gitModeOf,
  type Hashed,
  hashFile,
  hashOf,
  hashOfFiles,
  stampFolder,
  statOf,
} from "./hashing.js";

/** An untracked folder with more files than this counts as one change. */
export const maxFolderFiles = 1000;

/** The files of a larger folder are not read, and cannot go into a patch. */
const maxReadFolder = { files: 5000, bytes: 32 * 2 ** 20 };

/** Outside git, a directory with more entries than this gets no fingerprint. */
const maxPlainEntries = 2000;

const generatedFolders = new Set(["node_modules", "__pycache__", "venv"]);

export interface Change extends Hashed {
  /** Relative to the top of the tree, with forward slashes. A folder's ends in one. */
  path: string;
  state: "new" | "edited" | "deleted";
  submodule?: boolean;
  /** The files of a folder that counts as one change, where they were read. */
  members?: Change[];
}

/** Each file by itself, so that the result is the same whether or not a large folder has been staged. */
export function eachFile(changes: readonly Change[]): Change[] {
  return changes.flatMap((change) => change.members ?? change);
}

/** Git lists a file that was staged and then put back, though it is as it was committed. */
function isAsCommitted(root: string, { path, committed }: Pick<StatusEntry, "path" | "committed">): boolean {
  const stats = statOf(join(root, path));
  if (!stats || !committed || gitModeOf(stats) !== committed.mode) return false;
  const content = contentOf(join(root, path), stats);
  const blob = createHash(committed.id.length === 40 ? "sha1" : "sha256");
  return (
    blob
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest("hex") === committed.id
  );
}

async function hashSubmodule(top: Place, path: string, keepsModes: boolean): Promise<Hashed> {
  const inside = { ...top, cwd: join(top.cwd, path) };
  const { head, changes } = await readChanges(inside, keepsModes);
  const hash = hashOf([head, ...changes.map((change) => change.path + change.hash)].join("\n"), 6);
  return { hash, modifiedAt: statOf(inside.cwd)?.mtimeMs ?? 0 };
}

function hashLargeFolder(
  root: string,
  paths: string[],
  asNew: (path: string) => Change,
): Hashed & Pick<Change, "members"> {
  const sizeOf = (sum: number, path: string): number => sum + (statOf(join(root, path))?.size ?? 0);
  if (paths.length > maxReadFolder.files || paths.reduce(sizeOf, 0) > maxReadFolder.bytes) {
    return stampFolder(root, paths);
  }
  const members = paths.map(asNew);
  const hash = hashOfFiles(
    members.map((member) => [member.path, member.hash]),
    6,
  );
  return { hash, modifiedAt: Math.max(...members.map(({ modifiedAt }) => modifiedAt)), members };
}

/**
 * How the disk differs from the commit, whatever is staged. `top.cwd` is the top of the worktree, and
 * `keepsModes` says whether its file system knows an executable file from another.
 */
export async function readChanges(
  top: Place,
  keepsModes: boolean,
): Promise<GitStatus & { changes: Change[] }> {
  const root = top.cwd;
  const status = await readGitStatus(top, { "core.fileMode": keepsModes, "diff.ignoreSubmodules": "none" });
  const untracked = new Set([...status.loose, ...[...status.folders.values()].flat()]);
  const changes: Change[] = [];
  for (const entry of status.tracked) {
    const { path, code, committed, modeOnDisk } = entry;
    // After `git rm --cached`, a file is listed both as deleted and as untracked.
    const isUnstaged = untracked.delete(path);
    const state = committed ? "edited" : "new";
    // Git misses that a file is gone when a loop of links has taken the place of its folder.
    const isGone = modeOnDisk === absentMode || !(path.includes("\uFFFD") || statOf(join(root, path)));
    if (isGone && !isUnstaged) {
      if (committed) changes.push({ path, state: "deleted", hash: deletedHash, modifiedAt: 0 });
    } else if (modeOnDisk === "160000" && existsSync(join(root, path, ".git"))) {
      changes.push({ path, state, submodule: true, ...(await hashSubmodule(top, path, keepsModes)) });
    } else if ((code.includes(".") && !isUnstaged) || !isAsCommitted(root, entry)) {
      changes.push({
        path,
        state,
        ...hashFile(root, path, keepsModes || isUnstaged ? undefined : modeOnDisk),
      });
    }
  }

  const asNew = (path: string): Change => ({
    path,
    state: "new",
    ...hashFile(root, path, keepsModes ? undefined : "100644"),
  });
  const isNew = (path: string): boolean => untracked.has(path);
  const inFolders = [...status.folders].flatMap(([folder, listed]): Change[] => {
    const paths = listed.filter(isNew);
    if (paths.length <= maxFolderFiles) return paths.map(asNew);
    return [{ path: folder, state: "new", ...hashLargeFolder(root, paths, asNew) }];
  });
  return { ...status, changes: [...changes, ...status.loose.filter(isNew).map(asNew), ...inFolders] };
}

/** Edited files that git's status omits, as they are marked `assume-unchanged` or `skip-worktree`. */
export async function findHiddenEdits(top: Place): Promise<string[]> {
  return splitZ(await readGit(["ls-files", "-v", "--stage", "-z"], top)).flatMap((line) => {
    const [, mode = "", id = "", path] = /^[a-zS] (100\d+) (\w+) 0\t(.+)/s.exec(line) ?? [];
    if (!path || !statOf(join(top.cwd, path))?.isFile()) return [];
    return isAsCommitted(top.cwd, { path, committed: { mode, id } }) ? [] : [path];
  });
}

/** Outside git: every file outside hidden and generated folders, or undefined when there are too many. */
export function readPlainDirectory(root: string): Change[] | undefined {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      const path = folder + entry.name;
      if (!entry.isDirectory()) files.push(path);
      else if (!entry.name.startsWith(".") && !generatedFolders.has(entry.name)) folders.push(`${path}/`);
    }
    if (files.length + folders.length > maxPlainEntries) return undefined;
  }
  return files.map((path) => ({ path, state: "new", ...hashFile(root, path) }));
}
