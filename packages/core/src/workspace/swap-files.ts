import { chmodSync, mkdirSync, mkdtempSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { safeLine } from "../redaction/index.js";
import { BatonError, entriesOf, fileError, messageOf, realPath } from "../system/index.js";
import { foldersAbove, statOf } from "./hashing.js";

export interface Swap {
  written: readonly string[];
  deleted: readonly string[];
  /** Puts the new version of each written file under this directory. */
  prepare(directory: string): Promise<void>;
}

function holdsFiles(directory: string): boolean {
  return entriesOf(directory).some(
    (entry) => !entry.isDirectory() || holdsFiles(join(directory, entry.name)),
  );
}

function inTheWay(path: string): BatonError {
  return new BatonError("conflict", `The patch does not apply here: ${safeLine(path)} is in its way.`);
}

/** Git knows only whether a file is executable, so a private file stays private. */
function keepPermissions(old: string, fresh: string): void {
  const [before, after] = [statOf(old), statOf(fresh)];
  if (!before?.isFile() || !after?.isFile()) return;
  const executable = after.mode & 0o100 ? (before.mode & 0o444) >> 2 : 0;
  chmodSync(fresh, (before.mode & 0o666) | executable);
}

/** Each step is a rename or a new folder, and leaves in `undo` the step that reverses it. */
function moveIntoPlace(
  root: string,
  staging: string,
  { written, deleted }: Swap,
  undo: (() => void)[],
): void {
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };
  const setAside = (path: string): void => {
    const kept = join(staging, "old", String(undo.length));
    mkdirSync(kept, { recursive: true });
    move(join(root, path), join(kept, path.slice(path.lastIndexOf("/") + 1)));
  };
  for (const path of deleted) setAside(path);
  for (const path of written) {
    for (const folder of foldersAbove(path)) {
      const stats = statOf(join(root, folder));
      if (stats?.isDirectory()) continue;
      if (stats) throw inTheWay(folder);
      mkdirSync(join(root, folder));
      undo.push(() => rmdirSync(join(root, folder)));
    }
    const [target, fresh] = [join(root, path), join(staging, "new", path)];
    const stats = statOf(target);
    if (stats?.isDirectory() && holdsFiles(target)) throw inTheWay(`${path}/`);
    keepPermissions(target, fresh);
    if (stats) setAside(path);
    move(fresh, target);
  }
}

/** As git does, but for the folder that the user's shell is in. */
function removeEmptyFolders(root: string, deleted: readonly string[]): void {
  const folders = new Set(deleted.flatMap(foldersAbove));
  for (const folder of [...folders].sort().reverse()) {
    const path = join(root, folder);
    try {
      if (realPath(path) === path && path !== realPath(".")) rmdirSync(path);
    } catch {
      // It holds something else.
    }
  }
}

/**
 * Writes and deletes files of a tree, all or none. The new versions are written first, on the same file system,
 * and the old ones are kept until the last is in place, so a full disk can neither cut one nor stop the way back.
 */
export async function swapFiles(root: string, swap: Swap): Promise<void> {
  const undo: (() => void)[] = [];
  let staging: string | undefined;
  const removeStaging = (): void => {
    if (staging) rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  };
  // A signal is handled only while the new versions are written, when no file has been moved yet.
  const forget = onExit(removeStaging, { alwaysLast: true });
  try {
    staging = mkdtempSync(join(root, ".baton-apply-"));
    writeFileSync(join(staging, ".gitignore"), "*\n");
    await swap.prepare(join(staging, "new"));
    moveIntoPlace(root, staging, swap, undo);
  } catch (cause) {
    const { code, message } = fileError("write", root, cause);
    try {
      for (const step of undo.reverse()) step();
    } catch (error) {
      const advice = `Your own versions are in ${join(staging ?? root, "old")}.`;
      throw new BatonError(
        code,
        `${message} Not every file could be put back (${messageOf(error)}). ${advice}`,
      );
    }
    removeStaging();
    throw new BatonError(code, `${message.replace(/\.$/, "")}, so nothing was changed.`, { cause });
  } finally {
    forget();
  }
  removeStaging();
  removeEmptyFolders(root, swap.deleted);
}
