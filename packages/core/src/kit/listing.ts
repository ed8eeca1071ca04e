import { isAbsolute } from "node:path";
import type { SessionInfo } from "../adapter/index.js";
import { pathWithin, realPath } from "../system/index.js";
import { type Transcript, tryTranscript } from "./file.js";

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

/** The sessions that `glance` finds in the files, newest first. A file that cannot be read is passed over. */
export async function glanceAll<Found extends { path: string }>(
  files: readonly Found[],
  glance: (file: Transcript, found: Found) => SessionInfo | undefined | Promise<SessionInfo | undefined>,
  onProgress?: (share: number) => void,
): Promise<SessionInfo[]> {
  const sessions: SessionInfo[] = [];
  for (const [index, found] of files.entries()) {
    if (index % 50 === 49) onProgress?.(index / files.length);
    const session = await tryTranscript(found.path, (file) => glance(file, found));
    if (session) sessions.push(session);
  }
  return sessions.sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
}
