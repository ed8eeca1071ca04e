import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readResumed } from "@baton-handoff/core/internal/store";
import {
  byRelevance,
  type Candidate,
  matchTerms,
  nearnessOf,
  parseQuery,
  type Term,
} from "@baton-handoff/core/internal/store/discovery";
import { describeAge } from "@baton-handoff/core/internal/system";
import type { Project } from "@baton-handoff/core/internal/workspace";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { type Found, findRootHandoff, isStored } from "./candidates.js";
import { rowsWithNextAction, type Standing, standingOf } from "./entries.js";
import { joinPieces, newestOf } from "./pieces.js";
import { candidateOf, type Surveyed, survey } from "./survey.js";

export interface SearchOptions {
  /** Look in this directory instead of the stores. */
  in?: string;
  /** Include other projects' handoffs in a listing, and lift the default limit. */
  all?: boolean;
  /** Default: 20. */
  limit?: number;
  /** One row for each piece of work: its newest handoff. */
  newestOnly?: boolean;
  /** Look for the keywords in bodies too. */
  text?: boolean;
}

export interface Hit extends Standing {
  /** What to give `resume`. */
  id: string;
  path: string;
  title: string;
  /** Why it ranks where it does. */
  reasons: string[];
  /** False for a file without frontmatter, which is known by its name and date alone. */
  indexed: boolean;
  summary: string;
  createdAt: string;
  /** The id of the newest handoff of the same work, when that is another. */
  supersededBy?: string;
}

export interface Shortlist {
  kind: "shortlist";
  hits: Hit[];
  /** How many more `all` would give. */
  more: number;
  /** With `newestOnly`: how many earlier handoffs the rows stand for. */
  earlier?: number;
  /** The path of a HANDOFF.md at the top of the worktree. */
  rootHandoff?: string;
  warnings: string[];
}

/** A handoff to show, and the handoff of the same work that the search found. */
interface Row {
  shown: Surveyed;
  found: Surveyed;
  newest: Surveyed;
}

/** What the rows of one listing share. */
interface Listing {
  context: Context;
  project: Project;
  terms: readonly Term[];
  /** `safeLine`, for text that many rows repeat. */
  safePhrase(text: string): string;
}

function startListing(context: Context, project: Project, terms: readonly Term[]): Listing {
  const phrases = new Map<string, string>();
  const safePhrase = (text: string): string => {
    const safe = phrases.get(text) ?? safeLine(text);
    phrases.set(text, safe);
    return safe;
  };
  return { context, project, terms, safePhrase };
}

function placeOf(candidate: Candidate, project: Project): string | undefined {
  const { repository, root, cwd } = candidate.metadata?.workspace ?? {};
  return {
    worktree: "this worktree",
    repository: "this repository",
    elsewhere: `another project (${repository ?? root ?? cwd ?? "unnamed"})`,
    unknown: undefined,
  }[nearnessOf(candidate, project)];
}

function reasonsFor(
  { context, project, terms, safePhrase }: Listing,
  shown: Candidate,
  found: Candidate,
): string[] {
  const own = matchTerms(shown, terms);
  const earlier = matchTerms(found, terms).filter(({ word }) => !own.some((match) => match.word === word));
  const pickup = readResumed(context.env, shown.id);
  const pickedUp = pickup?.to ? `passed to ${pickup.to}` : "resumed";
  const reasons = [
    ...own.map(({ word, field }) => `"${word}" in ${field}`),
    ...earlier.map(({ word, field }) => `"${word}" in ${field} of an earlier handoff`),
    !shown.metadata && "unindexed: no frontmatter",
    placeOf(shown, project),
    describeAge(new Date(shown.time).toISOString()),
    shown.metadata?.source?.kind === "safety" && "saved automatically",
    isStored(shown) && (pickup ? pickedUp : "not resumed yet"),
  ];
  return [...new Set(reasons)].filter((reason) => typeof reason === "string").map(safePhrase);
}

/** A stored name comes from a redacted title. Any other file's may hold a secret. */
function nameToShow({ id, path }: Found): Pick<Hit, "id" | "path"> {
  const shown = id === path ? redactText(path).text : path;
  return { id: id === path ? shown : id, path: shown };
}

function toHit(listing: Listing, row: Row, withNextAction: boolean): Hit {
  const { context, safePhrase } = listing;
  const shown = candidateOf(context, row.shown);
  const found = row.found === row.shown ? shown : candidateOf(context, row.found);
  const { name, metadata, time } = shown;
  // Spreading these into the row would be a tenth of a long listing.
  const { id, path } = nameToShow(shown);
  const { branch, status, nextAction } = standingOf(shown, withNextAction, safePhrase);
  return {
    id,
    path,
    title: safeLine(metadata?.title || name, 200),
    reasons: reasonsFor(listing, shown, found),
    indexed: metadata !== undefined,
    summary: safeLine(metadata?.summary ?? "", 300),
    createdAt: new Date(time).toISOString(),
    branch,
    status,
    nextAction,
    supersededBy: row.newest === row.shown ? undefined : nameToShow(row.newest).id,
  };
}

/** The first rows. With `newestOnly`, a piece of work has one, where the best of its handoffs ranks. */
function takeRows(found: readonly Surveyed[], options: SearchOptions): Row[] {
  const limit = options.limit ?? (options.all ? found.length : 20);
  const rows = new Map<Surveyed, Row>();
  for (const one of found) {
    if (rows.size >= limit) break;
    const newest = newestOf(one);
    const shown = options.newestOnly ? newest : one;
    if (!rows.has(shown)) rows.set(shown, { shown, found: one, newest });
  }
  return [...rows.values()];
}

/** How many pieces of work the handoffs are, and how many handoffs the rows stand for besides their own. */
function countPieces(
  matching: readonly Surveyed[],
  rows: readonly Row[],
): { total: number; earlier: number } {
  const shown = new Set(rows.map((row) => row.shown));
  const pieces = new Set<Surveyed>();
  let earlier = 0;
  for (const one of matching) {
    const newest = newestOf(one);
    pieces.add(newest);
    if (newest !== one && shown.has(newest)) earlier++;
  }
  return { total: pieces.size, earlier };
}

/**
 * Ranks by frontmatter, unless `text` is given. With keywords it looks at every project; without, at this
 * one. `opensBodies: false` leaves out the next actions.
 */
export async function shortlist(
  context: Context,
  keywords: readonly string[],
  options: SearchOptions = {},
  { opensBodies = true } = {},
): Promise<Shortlist> {
  const terms = keywords.length > 0 ? parseQuery(keywords) : [];
  if ((keywords.length > 0 || options.text) && terms.length === 0)
    throw new BatonError("usage", "Give at least one word to search for.");
  const surveyed = await survey(context, terms, options);
  const project = await context.project();

  // In a folder that the user named, a file that cannot be judged is still offered, after those that match.
  const offersUnindexed =
    options.in !== undefined && !options.text && surveyed.some(({ matches }) => matches > 0);
  const matching = surveyed.filter(
    (hit) => terms.length === 0 || hit.matches > 0 || (offersUnindexed && !hit.indexed),
  );
  const everywhere = terms.length > 0 || options.all || options.in !== undefined;
  const inScope = everywhere ? matching : matching.filter(({ nearness }) => nearness !== "elsewhere");

  if (matching.length > 0) joinPieces(surveyed);
  const rows = takeRows(inScope.toSorted(byRelevance), options);
  const listing = startListing(context, project, terms);
  const hits = rows.map((row, index) => toHit(listing, row, opensBodies && index < rowsWithNextAction));
  const { total, earlier } = options.newestOnly
    ? countPieces(matching, rows)
    : { total: matching.length, earlier: undefined };
  const rootHandoff = options.in === undefined ? await findRootHandoff(context) : undefined;
  return {
    kind: "shortlist",
    hits,
    more: total - hits.length,
    earlier,
    ...(rootHandoff && !hits.some(({ path }) => path === rootHandoff) && { rootHandoff }),
    warnings: [],
  };
}
