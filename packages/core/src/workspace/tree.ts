import type { Workspace } from "../model/index.js";

export interface Change {
  /** Relative to the top of the tree, with forward slashes. */
  path: string;
  state: "new" | "edited" | "deleted";
  /** A short hash of the contents. */
  hash: string;
  /** Milliseconds since the epoch; 0 for a deleted file. */
  modifiedAt: number;
}

/** A working tree as it is now. */
export interface WorkingTree {
  /** The top of the worktree, or the directory itself outside git. */
  root: string;
  git: boolean;
  /** Why git could not read the repository that is here. */
  gitProblem?: string;
  /** What a handoff records of it. */
  identity: Workspace;
  /** Uncommitted files. Outside git, every file, as `new`. */
  changes: Change[];
  /** False for a handoff's own files, team copies and a host's state. */
  isWork(path: string): boolean;
}
