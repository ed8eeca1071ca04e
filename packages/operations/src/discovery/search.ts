import { BatonError } from "@baton-handoff/core";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readResumed } from "@baton-handoff/core/internal/store";
import {
  type Candidate,
  matchTerms,
  parseQuery,
  type Ranked,
  rank,
  type Term,
} from "@baton-handoff/core/internal/store/discovery";
import { describeAge } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import { describeFiles, filesIn, knownFiles, knownRecords, skimFiles } from "./candidates.js";

export interface SearchOptions {
  /** Look in this directory instead of the stores. */
  in?: string;
  /** Include other projects' handoffs in a listing, and lift the default limit. */
  all?: boolean;
  /** Default: 20. */
  limit?: number;
}

export interface Hit {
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
}

export interface Shortlist {
  kind: "shortlist";
  hits: Hit[];
  /** How many more `all` would give. */
  more: number;
  warnings: string[];
}

function reasonsFor(context: Context, hit: Ranked, terms: readonly Term[], createdAt: string): string[] {
  const { metadata, nearness, id, path } = hit;
  const { repository, root, cwd } = metadata?.workspace ?? {};
  const places = {
    worktree: "this worktree",
    repository: "this repository",
    elsewhere: `another project (${repository ?? root ?? cwd ?? "unnamed"})`,
    unknown: undefined,
  };
  const pickup = readResumed(context.env, id);
  const isStored = id !== path && !id.includes(":");
  const pickedUp = pickup?.to ? `passed to ${pickup.to}` : "resumed";
  const reasons = [
    ...matchTerms(hit, terms).map(({ word, field }) => `"${word}" in ${field}`),
    !metadata && "unindexed: no frontmatter",
    places[nearness],
    describeAge(createdAt),
    metadata?.source?.kind === "safety" && "saved automatically",
    isStored && (pickup ? pickedUp : "not resumed yet"),
  ];
  return [...new Set(reasons)]
    .filter((reason) => typeof reason === "string")
    .map((reason) => safeLine(reason, 120));
}

function toHit(context: Context, hit: Ranked, terms: readonly Term[]): Hit {
  const { name, metadata } = hit;
  // A stored name comes from a redacted title. Any other file's may hold a secret.
  const path = hit.id === hit.path ? redactText(hit.path).text : hit.path;
  const id = hit.id === hit.path ? path : hit.id;
  const createdAt = new Date(hit.time).toISOString();
  const reasons = reasonsFor(context, hit, terms, createdAt);
  const [title, summary] = [safeLine(metadata?.title || name, 200), safeLine(metadata?.summary ?? "", 300)];
  return { id, path, title, reasons, indexed: metadata !== undefined, summary, createdAt };
}

/** A team copy is the stored handoff over again, and the first one found stands for both. */
function withoutCopies(candidates: Candidate[]): Candidate[] {
  if (candidates.every(({ id, path }) => id !== path)) return candidates;
  const stored = new Set<string>();
  return candidates.filter(({ id, path, metadata }) => {
    if (!metadata?.createdAt) return true;
    const key = metadata.createdAt + metadata.title;
    if (id !== path) stored.add(key);
    return id !== path || !stored.has(key);
  });
}

/** Ranks by frontmatter alone. With keywords it looks at every project; without, at this one. */
export async function shortlist(
  context: Context,
  keywords: readonly string[],
  options: SearchOptions = {},
): Promise<Shortlist> {
  const terms = keywords.length > 0 ? parseQuery(keywords) : [];
  if (keywords.length > 0 && terms.length === 0)
    throw new BatonError("usage", "Give at least one word to search for.");
  const warnings: string[] = [];
  const files = options.in === undefined ? await knownFiles(context) : filesIn(context, options.in);
  const records = options.in === undefined ? await knownRecords(context, warnings) : [];
  const candidates = withoutCopies(skimFiles(context, files, terms).concat(records));
  const ranked = rank(candidates, terms, await context.project());

  // In a folder that the user named, a file that cannot be judged is still offered, after those that match.
  const offersUnindexed = options.in !== undefined && ranked.some(({ matches }) => matches > 0);
  const matching = ranked.filter(
    (hit) => terms.length === 0 || hit.matches > 0 || (offersUnindexed && !hit.metadata),
  );
  const everywhere = terms.length > 0 || options.all || options.in !== undefined;
  const inScope = everywhere ? matching : matching.filter(({ nearness }) => nearness !== "elsewhere");
  // A file was only skimmed, and is read in full now that it is to be shown.
  const recordIds = new Set(records.map(({ id }) => id));
  const hits = inScope
    .slice(0, options.limit ?? (options.all ? undefined : 20))
    .map((hit) => (recordIds.has(hit.id) ? hit : { ...hit, ...describeFiles(context, [hit])[0] }))
    .map((hit) => toHit(context, hit, terms));
  return { kind: "shortlist", hits, more: matching.length - hits.length, warnings };
}
