import { statSync } from "node:fs";
import { join, sep } from "node:path";
import { BatonError, type Location } from "@baton-handoff/core";
import { readIndex, skimIndex } from "@baton-handoff/core/internal/documents/formats";
import { folderOf } from "@baton-handoff/core/internal/store";
import {
  type Candidate,
  type Metadata,
  mayHoldTest,
  readHead,
  scanLocation,
  type Term,
} from "@baton-handoff/core/internal/store/discovery";
import {
  messageOf,
  pathWithin,
  realPath,
  systemTempDirectory,
  tempDirectory,
  typedPath,
  userId,
} from "@baton-handoff/core/internal/system";
import { teamFolder } from "@baton-handoff/core/internal/workspace";
import { adaptersWith, type Context } from "../context.js";
import { chooseFormat, parseDocument } from "../sources/formats.js";

type Found = Pick<Candidate, "id" | "path" | "local">;

/** What a head says, by our own index or else by whichever reader takes it. */
function readMetadata(context: Context, head: string): Metadata | undefined {
  try {
    return readIndex(head) ?? parseDocument(head, chooseFormat(context, head));
  } catch {
    return undefined;
  }
}

function nameOf(path: string): string {
  const [start, dot] = [path.lastIndexOf(sep) + 1, path.lastIndexOf(".")];
  return path.slice(start, dot > start ? dot : undefined);
}

function describe({ id, path, local }: Found, name: string, metadata: Metadata | undefined): Candidate {
  const time = Date.parse(metadata?.createdAt ?? "") || statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return { id, path, local, name, metadata, time: time ?? 0 };
}

export function describeFiles(context: Context, files: readonly Found[]): Candidate[] {
  return files.map((file) => {
    const head = readHead(file.path);
    return describe(file, nameOf(file.path), head === undefined ? undefined : readMetadata(context, head));
  });
}

function skimHead(context: Context, file: Found, head: string | undefined, searchable = true): Candidate {
  const metadata =
    head === undefined ? undefined : (skimIndex(head, searchable) ?? readMetadata(context, head));
  return describe(file, nameOf(file.path), metadata);
}

/** Reads each file's head, and reports progress. */
function mapHeads<Result>(
  context: Context,
  files: readonly Found[],
  use: (file: Found, head: string | undefined) => Result,
): Result[] {
  return files.map((file, index) => {
    if (index % 1000 === 999) context.onProgress?.(index / files.length);
    return use(file, readHead(file.path));
  });
}

/** The same as `describeFiles`, with only what a listing needs. A summary or keywords are read only if `searchable`. */
export function skimFiles(
  context: Context,
  files: readonly Found[],
  { searchable = false } = {},
): Candidate[] {
  return mapHeads(context, files, (file, head) => skimHead(context, file, head, searchable));
}

function valueIn(head: string, key: string): string | undefined {
  const at = head.lastIndexOf(key);
  return at < 0 ? undefined : head.slice(at + key.length, head.indexOf('"', at + key.length));
}

/** What ties a handoff to others: the id that its successors name, its session in its folder, and its parent. */
function linksOf({ id, path }: Found, head = ""): string[] {
  const [session, parent] = [valueIn(head, '\nbaton_session: "'), valueIn(head, '\nbaton_parent: "')];
  const folder = id === path ? "" : id.slice(0, id.indexOf("/"));
  return [id, session && folder + session, parent].filter((link) => link !== undefined);
}

/**
 * The files that may hold one of the terms, and those that may be the same work. Parsing costs more than
 * reading, so the rest are not parsed.
 */
export function skimMatching(context: Context, files: readonly Found[], terms: readonly Term[]): Candidate[] {
  const mayHold = mayHoldTest(terms);
  const kept: Candidate[] = [];
  const reached = new Set<string>();
  const othersByLink = new Map<string, { file: Found; links: string[] }[]>();
  mapHeads(context, files, (file, head) => {
    const links = linksOf(file, head);
    if (!head || mayHold(head) || mayHold(nameOf(file.path))) {
      kept.push(skimHead(context, file, head));
      for (const link of links) reached.add(link);
      return;
    }
    const other = { file, links };
    for (const link of links) if (!othersByLink.get(link)?.push(other)) othersByLink.set(link, [other]);
  });
  const linked = new Set<Found>();
  // A set's iteration also visits what is added meanwhile.
  for (const link of reached) {
    for (const { file, links } of othersByLink.get(link) ?? []) {
      linked.add(file);
      for (const next of links) reached.add(next);
    }
  }
  return kept.concat(skimFiles(context, [...linked]));
}

/** Whether it is in Baton's own store, as opposed to being another file or a host's record. */
export function isStored({ id, path }: Found): boolean {
  return id !== path && !id.includes(":");
}

/** A team copy is the stored handoff over again, and the first one found stands for both. */
export function withoutCopies(candidates: Candidate[]): Candidate[] {
  if (candidates.every(({ id, path }) => id !== path)) return candidates;
  const stored = new Set<string>();
  return candidates.filter(({ id, path, metadata }) => {
    if (!metadata?.createdAt) return true;
    const key = metadata.createdAt + metadata.title;
    if (id !== path) stored.add(key);
    return id !== path || !stored.has(key);
  });
}

function filesAt(locations: readonly Location[]): Found[] {
  const byPath = new Map<string, Found>();
  for (const location of locations) {
    for (const path of scanLocation(location)) {
      byPath.set(path, { id: path, path, local: Boolean(location.project || byPath.get(path)?.local) });
    }
  }
  return [...byPath.values()];
}

export function filesIn(context: Context, folder: string): Found[] {
  const directory = typedPath(context, folder);
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BatonError("not-found", `${directory} is not a directory.`);
  }
  return filesAt([{ directory, names: /\.(md|markdown|txt|json|ya?ml)$/i, depth: 6 }]);
}

/** Baton's store, ce-handoff's, the team folder, and the places that adapters name. */
export async function knownFiles(context: Context): Promise<Found[]> {
  const { cwd, env } = context;
  const [project, files] = await Promise.all([context.project(), context.store.list()]);
  const ownFolder = project.git ? `${folderOf(project)}/` : undefined;
  const stored = files.map(({ id, path }) => ({
    id,
    path,
    local: Boolean(ownFolder && id.startsWith(ownFolder)),
  }));
  const ceStores = [systemTempDirectory(env), tempDirectory(env)].map((temp) => ({
    directory: join(temp, `compound-engineering-${userId()}`, "ce-handoff"),
    depth: 1,
  }));
  const team = join(project.root, teamFolder);
  const locations = [
    ...ceStores,
    ...(pathWithin(project.root, realPath(team)) ? [{ directory: team, project: true }] : []),
    ...context.adapters.flatMap((adapter) => adapter.locations?.({ cwd, env, root: project.root }) ?? []),
  ];
  return [...stored, ...filesAt(locations)];
}

/** Handoffs that hosts keep as records. A host that cannot be read must not hide the rest. */
export async function knownRecords(context: Context): Promise<Candidate[]> {
  const place = { cwd: context.cwd, env: context.env, root: (await context.project()).root };
  const candidates: Candidate[] = [];
  for (const { name, records } of adaptersWith(context, "records")) {
    try {
      for (const { reference, path, handoff } of await records.list(place)) {
        const time = Date.parse(handoff.createdAt) || 0;
        candidates.push({
          id: `${name}:${reference}`,
          path,
          name: reference,
          metadata: handoff,
          time,
          local: true,
        });
      }
    } catch (error) {
      context.warn(messageOf(error));
    }
  }
  return candidates;
}

/** The HANDOFF.md at the top of the worktree, which many people keep by hand. It is mentioned, and not listed. */
export async function findRootHandoff(context: Context): Promise<string | undefined> {
  return scanLocation({ directory: (await context.project()).root, names: /^handoff\.md$/i })[0];
}
