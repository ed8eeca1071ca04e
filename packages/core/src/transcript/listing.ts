import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import type { SessionInfo } from "../adapter/index.js";

/** A directory's entries, or none when it is missing or cannot be read. */
export function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Tests whether a session's directory is `root` or below it, through links too. No root admits all. */
export function withinTest(root: string | undefined): (cwd: string | undefined) => boolean {
  if (root === undefined) return () => true;
  const realRoot = realPath(root);
  const known = new Map<string, boolean>();
  const contains = (parent: string, child: string): boolean => {
    const path = relative(parent, child);
    return path.split(sep)[0] !== ".." && !isAbsolute(path);
  };
  return (cwd = "") => {
    const within =
      known.get(cwd) ?? (isAbsolute(cwd) && (contains(root, cwd) || contains(realRoot, realPath(cwd))));
    known.set(cwd, within);
    return within;
  };
}

export function newestFirst(sessions: SessionInfo[]): SessionInfo[] {
  return sessions.sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
}
