import { basename, dirname, resolve } from "node:path";
import { type Place, realPath } from "../system/index.js";
import { askGit } from "./git.js";

/** Which project a directory belongs to. Cheap: it does not look at the files. */
export interface Project {
  /** The top of the worktree, or the directory itself outside git. */
  root: string;
  git: boolean;
  /** The same in all of a repository's worktrees. */
  name: string;
  /** Absent until the first commit. */
  rootCommit?: string;
}

export async function findProject(place: Place): Promise<Project> {
  const [paths, rootCommit] = await Promise.all([
    askGit(["rev-parse", "--show-toplevel", "--git-common-dir"], place),
    // The first parent's root stays the same when an unrelated history is merged in.
    askGit(["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"], place),
  ]);
  const [top, common] = paths?.split("\n") ?? [];
  if (!top || !common) {
    const root = realPath(place.cwd);
    return { root, git: false, name: basename(root) };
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
