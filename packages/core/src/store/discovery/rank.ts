import type { Handoff } from "../../model/index.js";
import { pathWithin } from "../../system/index.js";
import type { Project } from "../../workspace/index.js";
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
  /** The words of the query that its body holds, where bodies were searched. */
  inBody?: readonly string[];
}

/** How well a candidate fits a query, here and now. */
export interface Relevance {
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
const bodyWeight = 0.5;
const week = 7 * 24 * 3600_000;

/** The searchable fields, best first. */
const fields: readonly { field: string; weight: number; of(candidate: Candidate): string | undefined }[] = [
  { field: "title", weight: 5, of: ({ metadata }) => metadata?.title },
  { field: "keywords", weight: 4, of: ({ metadata }) => metadata?.keywords?.join(" ") },
  { field: "focus", weight: 3, of: ({ metadata }) => metadata?.focus },
  { field: "summary", weight: 2, of: ({ metadata }) => metadata?.summary },
  { field: "file name", weight: 2, of: ({ name }) => name },
  { field: "branch", weight: 1, of: ({ metadata }) => metadata?.workspace?.branch },
];

interface Match {
  word: string;
  field: string;
  weight: number;
}

/** The best field that holds each word of the query. */
export function matchTerms(candidate: Candidate, terms: readonly Term[]): Match[] {
  const matches: Match[] = [];
  for (const { word, isIn } of terms) {
    const found = fields.find(({ of }) => isIn(fold(of(candidate) ?? "")));
    if (found) matches.push({ word, field: found.field, weight: found.weight });
    else if (candidate.inBody?.includes(word)) matches.push({ word, field: "text", weight: bodyWeight });
  }
  return matches;
}

export function nearnessOf({ id, path, metadata, local }: Candidate, project: Project): Nearness {
  const { root, cwd, rootCommit } = metadata?.workspace ?? {};
  const place = root ?? cwd;
  if (
    place === project.root ||
    (!root && cwd && project.git && pathWithin(project.root, cwd) !== undefined)
  ) {
    return "worktree";
  }
  if (local || (rootCommit && project.rootCommit?.startsWith(rootCommit))) return "repository";
  const isInAnotherFolder = id !== path && !id.startsWith("general/");
  return place || rootCommit || isInAnotherFolder ? "elsewhere" : "unknown";
}

export function relevanceOf(
  candidate: Candidate,
  terms: readonly Term[],
  project: Project,
  now: number,
): Relevance {
  const matches = matchTerms(candidate, terms);
  const nearness = nearnessOf(candidate, project);
  let score = nearnessScores[nearness] + 2 / (1 + Math.max(0, now - candidate.time) / week);
  for (const { weight } of matches) score += weight;
  return { score, matches: matches.length, nearness };
}

/** Sorts the best first. More of the query's words always win; then where they stand, the place and the age. */
export function byRelevance(a: Relevance, b: Relevance): number {
  return b.matches - a.matches || b.score - a.score;
}

export function isOfThisProject({ nearness }: Relevance): boolean {
  return nearness === "worktree" || nearness === "repository";
}
