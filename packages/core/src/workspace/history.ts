import type { Place } from "../system/index.js";
import { askGit, isCommitHash } from "./git.js";

export interface Commit {
  hash: string;
  subject: string;
}

/** The newest commits on this branch between two times. */
export async function listCommits(place: Place, since: string, until: string): Promise<Commit[]> {
  const [from = Number.NaN, to = Number.NaN] = [since, until].map((time) => Date.parse(time) / 1000);
  if (Number.isNaN(from + to)) return [];
  const range = [`--max-age=${Math.floor(from)}`, `--min-age=${Math.ceil(to)}`];
  const log = await askGit(["log", "--no-show-signature", "-n20", "--format=%h %s", ...range], place);
  return (log ? log.split("\n") : []).map((line) => {
    const [hash = "", ...subject] = line.split(" ");
    return { hash, subject: subject.join(" ") };
  });
}

/** The files that differ between a commit and HEAD; undefined when this repository lacks the commit. */
export async function filesChangedSince(commit: string, place: Place): Promise<string[] | undefined> {
  if (!isCommitHash(commit)) return undefined;
  const names = await askGit(["diff-tree", "-r", "--name-only", "-z", commit, "HEAD", "--"], place);
  return names?.split("\0").filter(Boolean);
}

/** Commits on this branch that no remote has. */
export async function countUnpushed(place: Place): Promise<number> {
  return Number((await askGit(["rev-list", "--count", "HEAD", "--not", "--remotes", "--"], place)) ?? 0);
}
