import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../system/index.js";
import { type GitOptions, readGit, splitZ } from "./git.js";

export const absentMode = "000000";

/** A tracked path that differs between the commit, the index and the disk. */
export interface StatusEntry {
  path: string;
  /** Git's two letters: the index against the commit, then the disk against the index. A dot is no change. */
  code: string;
  conflicted: boolean;
  /** Absent for a new file. */
  committed?: { mode: string; id: string };
  modeOnDisk: string;
}

export interface GitStatus {
  branch?: string;
  head?: string;
  tracked: StatusEntry[];
  /** Untracked files in tracked folders. */
  loose: string[];
  /** The files of each untracked folder. A repository inside is listed as `path/`. */
  folders: Map<string, string[]>;
}

function parseEntry(fields: readonly string[]): StatusEntry {
  const conflicted = fields[0] === "u";
  // In a conflict, the second stage is the commit's own version.
  const [modeAt, diskAt, idAt, pathAt] = conflicted ? [4, 6, 8, 10] : [3, 5, 6, 8];
  const [mode = "", modeOnDisk = "", id = ""] = [modeAt, diskAt, idAt].map((index) => fields[index]);
  const committed = mode === absentMode ? undefined : { mode, id };
  return { path: fields.slice(pathAt).join(" "), code: fields[1] ?? "", conflicted, committed, modeOnDisk };
}

/** Git's status leaves out a folder that has taken the place of a tracked file. */
function becameFolder(root: string, { path, modeOnDisk }: StatusEntry): boolean {
  try {
    return modeOnDisk === absentMode && lstatSync(join(root, path)).isDirectory();
  } catch {
    return false;
  }
}

async function listFolders(top: Place, folders: Map<string, string[]>): Promise<void> {
  for (const path of splitZ(await readGit(["ls-files", "--others", "--exclude-standard", "-z"], top))) {
    for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
      if (folders.get(path.slice(0, end + 1))?.push(path)) break;
    }
  }
}

/** `top.cwd` is the top of the worktree. */
export async function readGitStatus(top: Place, config?: GitOptions["config"]): Promise<GitStatus> {
  const flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-z", "-unormal"];
  const status: GitStatus = { tracked: [], loose: [], folders: new Map() };
  for (const line of splitZ(await readGit(["status", ...flags], top, { config }))) {
    const fields = line.split(" ");
    const [kind, name, value] = fields;
    if (kind === "1" || kind === "u") status.tracked.push(parseEntry(fields));
    else if (kind === "?" && line.endsWith("/")) status.folders.set(line.slice(2), []);
    else if (kind === "?") status.loose.push(line.slice(2));
    else if (name === "branch.oid" && value !== "(initial)") status.head = value;
    else if (name === "branch.head" && value !== "(detached)") status.branch = value;
  }
  for (const entry of status.tracked)
    if (becameFolder(top.cwd, entry)) status.folders.set(`${entry.path}/`, []);
  if (status.folders.size > 0) await listFolders(top, status.folders);
  return status;
}
