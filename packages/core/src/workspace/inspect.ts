import { type Place, realPath } from "../system/index.js";
import { askGit } from "./git.js";
import { readGitStatus } from "./git-status.js";
import { fingerprintOf, maskedHash } from "./hashing.js";
import { readPlainDirectory } from "./plain-directory.js";
import { nameRemote, type Project } from "./project.js";
import type { Change, WorkingTree } from "./tree.js";

/** Where team copies go, relative to the top of the worktree. They are not part of the work. */
export const teamFolder = ".baton/handoffs";

const maxRecordedFiles = 30;
const maxRecordedCharacters = 1000;

/** The most recently changed files that fit in a handoff's frontmatter. */
function recordedFiles(changes: readonly Change[]): Record<string, string> | undefined {
  const newestFirst = changes.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, maxRecordedFiles);
  let room = maxRecordedCharacters;
  const fitting = newestFirst.filter(({ path, hash }) => {
    room -= path.length + hash.length + 6;
    return room >= 0;
  });
  if (fitting.length === 0) return undefined;
  return Object.fromEntries(fitting.map(({ path, hash }) => [path, hash]).sort());
}

/** The tree as it is now. `isIgnored` tells the files that are not part of the work, such as the handoff itself. */
export async function inspectTree(
  project: Project,
  place: Place,
  isIgnored: (path: string) => boolean = () => false,
): Promise<WorkingTree> {
  const { root, git, gitProblem } = project;
  const top = { cwd: root, env: place.env };
  const [status, remote] = git
    ? await Promise.all([readGitStatus(top), askGit(["config", "--get", "remote.origin.url"], top)])
    : [];
  const found = status?.changes ?? readPlainDirectory(root);
  const isWork = (path: string): boolean => !isIgnored(path) && !path.startsWith(`${teamFolder}/`);
  const changes = (found ?? []).filter(({ path, hash }) => hash !== maskedHash && isWork(path));

  const identity = {
    cwd: realPath(place.cwd),
    root: git ? root : undefined,
    repository: git ? (nameRemote(remote ?? "") ?? project.name) : undefined,
    rootCommit: project.rootCommit,
    branch: status?.branch,
    head: status?.head,
    fingerprint: found && fingerprintOf(changes.map(({ path, hash }) => [path, hash])),
    files: recordedFiles(changes),
  };
  const recorded = Object.entries(identity).filter(([, value]) => value !== undefined);
  return { root, git, gitProblem, identity: Object.fromEntries(recorded), changes, isWork };
}
