import type { Handoff } from "../model/index.js";
import { pathWithin } from "../system/index.js";
import type { Project } from "../workspace/index.js";
import { fold, type Term } from "./query.js";

/** What frontmatter says of a handoff. */
export type Metadata = Partial<Omit<Handoff, "sections">>;

export interface Candidate {
  /** What to give `resume`: a stored handoff's id, or else its path. */
  id: string;
  path: string;
  /** The file's name without its extension. */
  name: string;
  /** Absent for an unindexed file. */
  metadata?: Metadata;
  /** Milliseconds since the epoch. */
  time: number;
  /** Whether it was found in a place that belongs to the current project. */
  local: boolean;
}

export interface Ranked extends Candidate {
  score: number;
  /** How many of the query's words it holds. */
  matches: number;
  nearness: Nearness;
}

export type Nearness = "worktree" | "repository" | "unknown" | "elsewhere";

const nearnessScores: Readonly<Record<Nearness, number>> = {
  worktree: 4,
  repository: 3,
  unknown: 0,
  elsewhere: 0,
};
const week = 7 * 24 * 3600_000;

/** Searchable text by field, best first. */
function fieldsOf({ metadata, name }: Candidate): [field: string, weight: number, text: string][] {
  return [
    ["title", 5, metadata?.title ?? ""],
    ["keywords", 4, metadata?.keywords?.join(" ") ?? ""],
    ["focus", 3, metadata?.focus ?? ""],
    ["summary", 2, metadata?.summary ?? ""],
    ["file name", 2, name],
    ["branch", 1, metadata?.workspace?.branch ?? ""],
  ];
}

/** The best field that holds each word of the query. */
export function matchTerms(
  candidate: Candidate,
  terms: readonly Term[],
): { word: string; field: string; weight: number }[] {
  const fields = fieldsOf(candidate);
  return terms.flatMap(({ word, isIn }) => {
    const found = fields.find(([, , text]) => isIn(fold(text)));
    return found ? [{ word, field: found[0], weight: found[1] }] : [];
  });
}

function nearnessOf({ metadata, local }: Candidate, project: Project): Nearness {
  const { root, cwd, rootCommit } = metadata?.workspace ?? {};
  const place = root ?? cwd;
  if (
    place === project.root ||
    (!root && cwd && project.git && pathWithin(project.root, cwd) !== undefined)
  ) {
    return "worktree";
  }
  if (local || (rootCommit && project.rootCommit?.startsWith(rootCommit))) return "repository";
  return place || rootCommit ? "elsewhere" : "unknown";
}

/** Best first. More of the query's words always win; then where they stand, the place and the age. */
export function rank(candidates: readonly Candidate[], terms: readonly Term[], project: Project): Ranked[] {
  const now = Date.now();
  const ranked = candidates.map((candidate): Ranked => {
    const matches = matchTerms(candidate, terms);
    const nearness = nearnessOf(candidate, project);
    const recency = 2 / (1 + Math.max(0, now - candidate.time) / week);
    const weight = matches.reduce((sum, match) => sum + match.weight, 0);
    const score = weight + nearnessScores[nearness] + recency;
    return { ...candidate, score, matches: matches.length, nearness };
  });
  return ranked.sort((a, b) => b.matches - a.matches || b.score - a.score);
}
