import type { Handoff } from "@baton-handoff/core";
import { folderOf } from "@baton-handoff/core/internal/store";
import {
  type Candidate,
  fold,
  mayHoldTest,
  type Relevance,
  readAfterHead,
  relevanceOf,
  SkimmedHead,
  type Term,
} from "@baton-handoff/core/internal/store/discovery";
import type { Context } from "../context.js";
import { type Found, filesIn, isRecord, knownFiles, knownRecords, skimFile } from "./candidates.js";
import { type Linked, linksOf } from "./pieces.js";

/** All that is kept of a handoff until it is shown. To keep thousands of heads costs more than to read them. */
export interface Surveyed extends Found, Linked, Relevance {
  indexed: boolean;
  /** The words of the query that its body holds, where bodies were searched. */
  inBody: readonly string[] | undefined;
  /** A host's record, which has no file to read again. */
  record: Candidate | undefined;
}

/** A handoff that holds none of the words is never ranked. It may still supersede one that does. */
const noMatch: Relevance = { score: 0, matches: 0, nearness: "unknown" };

/** The words that a body holds. A host's record comes with its sections. */
function searchBody(candidate: Candidate, terms: readonly Term[]): string[] {
  const { sections = [] } = (candidate.metadata ?? {}) as Partial<Handoff>;
  const body = fold(
    isRecord(candidate) ? sections.map(({ text }) => text).join("\n") : readAfterHead(candidate.path),
  );
  return terms.filter(({ isIn }) => isIn(body)).map(({ word }) => word);
}

function copyKey({ metadata }: Candidate): string | undefined {
  return metadata?.createdAt ? metadata.createdAt + metadata.title : undefined;
}

/** Every handoff that Baton knows of, or those in one directory, with how well each fits the terms. */
export async function survey(
  context: Context,
  terms: readonly Term[],
  options: { in?: string; text?: boolean } = {},
): Promise<Surveyed[]> {
  const files = options.in === undefined ? await knownFiles(context) : filesIn(context, options.in);
  const records = options.in === undefined ? await knownRecords(context) : [];
  const project = await context.project();
  const ownFolder = folderOf(project);
  const mayHold = mayHoldTest(terms);
  const now = Date.now();
  const weigh = (candidate: Candidate): Surveyed => {
    const { id, path, name, local, time, metadata } = candidate;
    if (options.text) candidate.inBody = searchBody(candidate, terms);
    const { inBody } = candidate;
    const mayMatch =
      terms.length === 0 ||
      !(metadata instanceof SkimmedHead) ||
      inBody?.length ||
      mayHold(metadata.searchable, name);
    const { score, matches, nearness } = mayMatch ? relevanceOf(candidate, terms, project, now) : noMatch;
    const { alias, session, parent, isSafety } = linksOf(candidate, ownFolder);
    const indexed = metadata !== undefined;
    const record = isRecord(candidate) ? candidate : undefined;
    return {
      id,
      path,
      local,
      time,
      score,
      matches,
      nearness,
      alias,
      session,
      parent,
      isSafety,
      indexed,
      inBody,
      record,
      newer: undefined,
    };
  };

  // A team copy is the stored handoff over again, and the stored one stands for both.
  const loose = files.filter(({ id, path }) => id === path).map((file) => skimFile(context, file));
  const storedKeys = new Set<string | undefined>();
  const looseTimes = new Set(loose.map(({ time }) => time));
  const stored = files
    .filter(({ id, path }) => id !== path)
    .map((file, index) => {
      if (index % 1000 === 999) context.onProgress?.(index / files.length);
      const candidate = skimFile(context, file);
      if (loose.length > 0 && looseTimes.has(candidate.time)) storedKeys.add(copyKey(candidate));
      return weigh(candidate);
    });
  const originals = loose.filter((one) => !copyKey(one) || !storedKeys.has(copyKey(one)));
  return stored.concat([...originals, ...records].map(weigh));
}

/** Reads its head again. */
export function candidateOf(context: Context, surveyed: Surveyed): Candidate {
  const candidate = surveyed.record ?? skimFile(context, surveyed);
  candidate.inBody = surveyed.inBody;
  return candidate;
}
