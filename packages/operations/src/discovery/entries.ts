import { readFileSync } from "node:fs";
import type { Status } from "@baton-handoff/core";
import { ceFormat } from "@baton-handoff/core/internal/documents/formats";
import { textOfRole, usualHeadings } from "@baton-handoff/core/internal/model";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { folderOf } from "@baton-handoff/core/internal/store";
import type { Candidate } from "@baton-handoff/core/internal/store/discovery";
import { describeAge, shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import type { SessionChoice } from "../sessions/choose.js";
import type { Loaded } from "../sources/load.js";
import { isStored, skimFile } from "./candidates.js";
import { inPieces, newestOf } from "./pieces.js";
import { projectFiles, projectHandoffs } from "./stored.js";

/** How many rows of a listing show a next action, for which a body has to be read. */
export const rowsWithNextAction = 20;

/** Where a handoff says that its work stands. */
export interface Standing {
  branch?: string;
  status?: Status;
  /** The opening of its next action. Only for a handoff in Baton's own store. */
  nextAction?: string;
}

/** A piece of work, as its newest handoff describes it. */
export interface Entry extends Standing {
  id: string;
  title: string;
  createdAt: string;
  time: number;
  /** Every handoff of the work. */
  ids: string[];
}

function readNextAction(candidate: Candidate): string | undefined {
  if (!isStored(candidate) || !candidate.metadata) return undefined;
  try {
    const text = readFileSync(candidate.path, "utf8");
    // Parsing twenty bodies would slow a listing, and most have the usual heading.
    const [, usual, again] = text.split(`\n## ${usualHeadings.next}\n`);
    const isPlain = usual !== undefined && again === undefined && !/^\s*#/.test(usual);
    const next = isPlain ? usual.trim() : textOfRole(ceFormat.parse(text), "next");
    return safeLine(next.split(/\n\s*\n/, 1)[0] ?? "", 200) || undefined;
  } catch {
    // It is still listed, and opening it gives the cause.
    return undefined;
  }
}

export function standingOf(
  candidate: Candidate,
  withNextAction: boolean,
  safe: (text: string) => string = safeLine,
): Standing {
  const { workspace, status } = candidate.metadata ?? {};
  return {
    branch: workspace?.branch && safe(workspace.branch),
    status,
    nextAction: withNextAction ? readNextAction(candidate) : undefined,
  };
}

/** This project's pieces of work in the store, newest first. */
export async function projectEntries(context: Context): Promise<Entry[]> {
  const handoffs = inPieces(await projectHandoffs(context), folderOf(await context.project()));
  const pieces = new Map<Candidate, string[]>();
  for (const handoff of handoffs) {
    const newest = newestOf(handoff);
    if (!pieces.get(newest)?.push(handoff.id)) pieces.set(newest, [handoff.id]);
  }
  return [...pieces].map(([newest, ids], index) => ({
    id: newest.id,
    title: safeLine(newest.metadata?.title || newest.name),
    createdAt: new Date(newest.time).toISOString(),
    time: newest.time,
    ids,
    ...standingOf(newest, index < rowsWithNextAction),
  }));
}

/** The newest handoff of the same work, if that is another, and a sentence that names it. */
export async function findNewer(
  context: Context,
  { stored, path, handoff }: Loaded,
  { words, flags = [] }: Pick<SessionChoice, "words" | "flags">,
): Promise<{ id: string; notice: string } | undefined> {
  const own = stored ?? (path && handoff.source?.sessionId ? { id: path, path } : undefined);
  if (!own) return undefined;
  const ownFolder = folderOf(await context.project());
  const near = await projectFiles(context);
  const isElsewhere = stored && !near.some(({ id }) => id === stored.id);
  const files = [
    ...near,
    ...(isElsewhere ? context.store.list(stored.id.split("/")[0]) : []),
    ...(stored ? [] : [own]),
  ];
  const skimmed = files.map((file) => skimFile(context, { ...file, local: true }));
  const candidates = inPieces(skimmed, ownFolder);
  const named = candidates.find(({ id }) => id === own.id);
  const newest = named && newestOf(named);
  // A copy outside the store is as old as its original.
  if (!newest || newest.id === own.id || (!stored && newest.metadata?.createdAt === handoff.createdAt))
    return undefined;
  const age = describeAge(new Date(newest.time).toISOString());
  const command = shellLine([...context.command, ...words, newest.id, ...flags]);
  return {
    id: newest.id,
    notice: `A newer handoff of this work exists: ${newest.id}, saved ${age}. To use it: ${command}`,
  };
}
