import { isAbsolute } from "node:path";
import type { SessionInfo } from "../adapter/index.js";
import { pathWithin, realPath } from "../system/index.js";

/** Tests whether a session's directory is `root` or below it, through links too. No root admits all. */
export function withinTest(root: string | undefined): (cwd: string | undefined) => boolean {
  if (root === undefined) return () => true;
  const realRoot = realPath(root);
  const known = new Map<string, boolean>();
  const contains = (parent: string, child: string): boolean => pathWithin(parent, child) !== undefined;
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
