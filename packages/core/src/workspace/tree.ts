import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../model/index.js";
import { BatonError, type Place, realPath } from "../system/index.js";
import { type Change, eachFile, readChanges, readPlainDirectory } from "./changes.js";
import { askGit } from "./git.js";
import { type FileHash, fingerprintOf, hashOfFiles, maskedHash } from "./hashing.js";
import { keepsModes, nameRemote, type Project } from "./project.js";

/** Where team copies go, relative to the top of the worktree. They are not part of the work. */
export const teamFolder = ".baton/handoffs";

const maxRecordedFiles = 20;
const maxRecordedCharacters = 500;

/** What a file manager leaves in any folder that it shows. */
const litter = /(?:^|\/)(?:\.DS_Store|Thumbs\.db)$/;

/** What git keeps in its directory while an operation waits. A rebase may hold a merge, so it comes first. */
const operationMarks = [
  ["rebase-merge", "rebase"],
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["BISECT_LOG", "bisect"],
] as const;

export interface StoppedOperation {
  kind: (typeof operationMarks)[number][1];
  /** The branch that is being rebased. */
  branch?: string;
}

/** A working tree as it is now. */
export interface WorkingTree {
  /** The top of the worktree, or the directory itself outside git. */
  root: string;
  /** False too when git could not read the repository. */
  git: boolean;
  /** Why git could not read the repository that is here. */
  gitProblem?: string;
  /** What a handoff records of it. */
  identity: Workspace;
  /** Uncommitted files. Outside git, every file, as `new`. */
  changes: Change[];
  operation?: StoppedOperation;
  /** Files with unresolved conflicts, which `git stash pop` leaves with no operation. */
  conflicts?: string[];
  /** Files with a staged change that the disk no longer has. They are no drift, and no patch holds them. */
  stagedOnly?: string[];
  /** False for a handoff's own files, team copies, other worktrees and a host's state. */
  isWork(path: string): boolean;
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function findOperation(gitDirectory: string): StoppedOperation | undefined {
  const [mark, kind] = operationMarks.find(([name]) => existsSync(join(gitDirectory, name))) ?? [];
  if (!mark || !kind) return undefined;
  const branch = /^refs\/heads\/(.+)/.exec(readOrEmpty(join(gitDirectory, mark, "head-name")))?.[1];
  return branch ? { kind, branch } : { kind };
}

/** Agents make their worktrees inside the main one, where git lists each as an untracked folder. */
function isLinkedWorktree(root: string, path: string): boolean {
  return path.endsWith("/") && /^gitdir: .*[/\\]worktrees[/\\]/.test(readOrEmpty(join(root, path, ".git")));
}

/** The most recently changed files that fit in a handoff's frontmatter. */
function recordedFiles(changes: readonly Change[]): Record<string, string> | undefined {
  const newestFirst = changes.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, maxRecordedFiles);
  let room = maxRecordedCharacters;
  const fitting = newestFirst.filter(({ path, hash }) => {
    room -= path.length + hash.length + 5;
    return room >= 0;
  });
  if (fitting.length === 0) return undefined;
  return Object.fromEntries(fitting.map(({ path, hash }) => [path, hash]).sort());
}

/** What a handoff records of these changes. A hash of the files with CRLF follows the fingerprint, after a dot. */
export function recordChanges(changes: readonly Change[]): Pick<Workspace, "fingerprint" | "files"> {
  const files = eachFile(changes);
  const exact = files.flatMap(({ path, exactHash }): FileHash[] => (exactHash ? [[path, exactHash]] : []));
  const lineEndings = exact.length > 0 ? `.${hashOfFiles(exact, 4)}` : "";
  const fingerprint = fingerprintOf(files.map(({ path, hash }) => [path, hash])) + lineEndings;
  return { fingerprint, files: recordedFiles(changes) };
}

type GitReading = Partial<
  Pick<WorkingTree, "changes" | "conflicts" | "stagedOnly" | "gitProblem"> &
    Pick<Workspace, "branch" | "head">
>;

/** A failure, such as that of a filter which is not installed, costs the list of files and nothing else. */
async function readRepository(project: Project, top: Place): Promise<GitReading> {
  try {
    const { branch, head, changes, tracked } = await readChanges(top, keepsModes(project));
    const changed = new Set(changes.map(({ path }) => path));
    return {
      branch,
      head,
      changes,
      conflicts: tracked.filter((entry) => entry.conflicted).map(({ path }) => path),
      stagedOnly: tracked.flatMap(({ path, code }) =>
        /^[AMT]/.test(code) && !changed.has(path) ? path : [],
      ),
    };
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    const [head, branch] =
      (await askGit(["rev-parse", "HEAD", "--abbrev-ref", "HEAD"], top))?.split("\n") ?? [];
    return { head, branch: branch === "HEAD" ? undefined : branch, gitProblem: error.message };
  }
}

/** The tree as it is now. `isIgnored` tells the files that are not part of the work, such as the handoff itself. */
export async function inspectTree(
  project: Project,
  place: Place,
  isIgnored: (path: string) => boolean = () => false,
): Promise<WorkingTree> {
  const { root, git, gitDirectory } = project;
  const top = { cwd: root, env: place.env };
  const [read, remote]: [GitReading, string?] = git
    ? await Promise.all([readRepository(project, top), askGit(["config", "--get", "remote.origin.url"], top)])
    : [{ changes: readPlainDirectory(root), gitProblem: project.gitProblem }];
  const isWork = (path: string): boolean =>
    !isIgnored(path) &&
    !path.startsWith(`${teamFolder}/`) &&
    !litter.test(path) &&
    !isLinkedWorktree(root, path);
  const counts = ({ path, hash }: Change): boolean => hash !== maskedHash && isWork(path);
  const changes = (read.changes ?? []).filter(counts);
  for (const change of changes) change.members &&= change.members.filter(counts);

  const identity = {
    cwd: realPath(place.cwd),
    root: git ? root : undefined,
    repository: git ? (nameRemote(remote ?? "") ?? project.name) : undefined,
    rootCommit: project.rootCommit,
    branch: read.branch,
    head: read.head,
    ...(read.changes && recordChanges(changes)),
  };
  return {
    root,
    git: git && !read.gitProblem,
    gitProblem: read.gitProblem,
    identity: Object.fromEntries(Object.entries(identity).filter(([, value]) => value !== undefined)),
    changes,
    operation: gitDirectory ? findOperation(gitDirectory) : undefined,
    conflicts: read.conflicts,
    stagedOnly: read.stagedOnly,
    isWork,
  };
}
