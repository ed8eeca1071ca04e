import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Place, realPath } from "../system/index.js";
import { askGit, type GitResult, runGit } from "./git.js";

/** Which project a directory belongs to. Cheap: it does not look at the files. */
export interface Project {
  /** The top of the worktree, or the directory itself outside git. */
  root: string;
  git: boolean;
  /** The same in all of a repository's worktrees. */
  name: string;
  /** Absent until the first commit. */
  rootCommit?: string;
  /** Why git could not read the repository that is here. It is then treated as a plain directory. */
  gitProblem?: string;
}

function isUnderGit(directory: string): boolean {
  const parent = dirname(directory);
  return existsSync(join(directory, ".git")) || (parent !== directory && isUnderGit(parent));
}

function describeGitProblem({ status, stderr }: GitResult, directory: string): string | undefined {
  if (status === undefined) return isUnderGit(directory) ? "git is not installed" : undefined;
  if (stderr.includes("not a git repository (or any")) return undefined;
  return `git cannot read this repository (${stderr.split("\n")[0]?.replace(/^fatal: /, "")})`;
}

export async function findProject(place: Place): Promise<Project> {
  const [paths, rootCommit] = await Promise.all([
    runGit(["rev-parse", "--show-toplevel", "--git-common-dir"], place),
    // The first parent's root stays the same when an unrelated history is merged in.
    askGit(["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"], place),
  ]);
  const [top, common] = paths.status === 0 ? String(paths.stdout).split("\n") : [];
  if (!top || !common) {
    const root = realPath(place.cwd);
    return { root, git: false, name: basename(root), gitProblem: describeGitProblem(paths, root) };
  }
  const gitDirectory = resolve(realPath(place.cwd), common);
  const isHidden = basename(gitDirectory).startsWith(".");
  const name = basename(isHidden ? dirname(gitDirectory) : gitDirectory).replace(/\.git$/, "");
  return { root: realPath(resolve(top)), git: true, name, rootCommit: rootCommit || undefined };
}

/** `host/owner/name` for any spelling of a remote, without credentials. Undefined for a local path. */
export function nameRemote(url: string): string | undefined {
  const match = /^(?:[a-z+]+:\/\/)?(?:.*@)?([\w-]+(?:\.[\w-]+)+)(?::\d+(?=\/))?[:/]+([^?#]+)/i.exec(url);
  return match ? `${match[1]?.toLowerCase()}/${match[2]?.replace(/(\.git)?\/*$/, "")}` : undefined;
}
