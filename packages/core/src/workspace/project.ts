import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Place, realPath } from "../system/index.js";
import { askGit, causeOf, type GitResult, gitMissing, runGit } from "./git.js";
import { statOf } from "./hashing.js";

/** Which project a directory belongs to. Cheap: it does not look at the files. */
export interface Project {
  /** The top of the worktree, or the directory itself outside git. */
  root: string;
  git: boolean;
  /** The same in all of a repository's worktrees. */
  name: string;
  /** Absent until the first commit. */
  rootCommit?: string;
  /** This worktree's own git directory, and the one that all worktrees share. */
  gitDirectory?: string;
  commonDirectory?: string;
  /** Why git could not read the repository that is here. It is then treated as a plain directory. */
  gitProblem?: string;
}

export interface Worktree {
  /** With its links resolved. */
  path: string;
  /** Absent on a detached head. */
  branch?: string;
  /** Its folder is gone, though git still lists it. */
  missing: boolean;
}

function isUnderGit(directory: string): boolean {
  const parent = dirname(directory);
  return existsSync(join(directory, ".git")) || (parent !== directory && isUnderGit(parent));
}

function describeGitProblem(result: GitResult, directory: string): string | undefined {
  if (result.stderr.includes("not a git repository (or any")) return undefined;
  if (result.status === undefined && !isUnderGit(directory)) return undefined;
  return result.stderr === gitMissing ? gitMissing : `git cannot read this repository (${causeOf(result)})`;
}

export async function findProject(place: Place): Promise<Project> {
  // A path may hold a newline, so a question that is answered with `false` separates them.
  const separator = "--is-bare-repository";
  const [paths, rootCommit] = await Promise.all([
    runGit(["rev-parse", "--show-toplevel", separator, "--git-dir", separator, "--git-common-dir"], place),
    // The first parent's root stays the same when an unrelated history is merged in.
    askGit(["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"], place),
  ]);
  const cwd = realPath(place.cwd);
  const answers = paths.status === 0 ? String(paths.stdout).slice(0, -1).split("\nfalse\n") : [];
  const [top, gitDirectory, commonDirectory] = answers.map((path) => resolve(cwd, path));
  if (!top || !commonDirectory) {
    return { root: cwd, git: false, name: basename(cwd), gitProblem: describeGitProblem(paths, cwd) };
  }
  const isHidden = basename(commonDirectory).startsWith(".");
  const name = basename(isHidden ? dirname(commonDirectory) : commonDirectory).replace(/\.git$/, "");
  return {
    root: realPath(top),
    git: true,
    name,
    rootCommit: rootCommit || undefined,
    gitDirectory,
    commonDirectory,
  };
}

/** Where every file looks executable, as on FAT, so does git's own settings file. */
export function keepsModes({ commonDirectory }: Project): boolean {
  const mode = commonDirectory ? (statOf(join(commonDirectory, "config"))?.mode ?? 0) : 0;
  return process.platform !== "win32" && (mode & 0o100) === 0;
}

/** This repository's worktrees, the main one first. None outside git. */
export async function listWorktrees(place: Place): Promise<Worktree[]> {
  // `-z` needs git 2.36, so each path is taken to end where its HEAD line starts.
  const listing = (await askGit(["worktree", "list", "--porcelain"], place)) ?? "";
  const entries = listing.replace(/^worktree .*\nbare\n/, "");
  return [...entries.matchAll(/^worktree ([\s\S]+?)\nHEAD \w+(?:\nbranch refs\/heads\/(.+))?/gm)].map(
    ([, path = "", branch]) => ({
      path: realPath(resolve(path)),
      branch,
      missing: !existsSync(join(path, ".git")),
    }),
  );
}

/** `host/owner/name` for any spelling of a remote, without credentials. Undefined for a local path. */
export function nameRemote(url: string): string | undefined {
  const match = /^(?:[a-z+]+:\/\/)?(?:.*@)?([\w-]+(?:\.[\w-]+)+)(?::\d+(?=\/))?[:/]+([^?#]+)/i.exec(url);
  return match ? `${match[1]?.toLowerCase()}/${match[2]?.replace(/(\.git)?\/*$/, "")}` : undefined;
}
