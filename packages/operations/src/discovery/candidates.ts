import { statSync } from "node:fs";
import { join, sep } from "node:path";
import { BatonError, type Location } from "@baton-handoff/core";
import { readIndex } from "@baton-handoff/core/internal/documents/formats";
import { folderOf } from "@baton-handoff/core/internal/store";
import {
  type Candidate,
  type Metadata,
  readHead,
  scanLocation,
  skimHead,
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
import { adaptersWith, askHost, type Context } from "../context.js";
import { chooseFormat, parseDocument } from "../sources/formats.js";

export type Found = Pick<Candidate, "id" | "path" | "local">;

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

function describe({ id, path, local }: Found, metadata: Metadata | undefined): Candidate {
  const time = Date.parse(metadata?.createdAt ?? "") || statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return { id, path, local, name: nameOf(path), metadata, time: time ?? 0, inBody: undefined };
}

function describeFile(context: Context, file: Found): Candidate {
  const head = readHead(file.path);
  return describe(file, head === undefined ? undefined : readMetadata(context, head));
}

export function describeFiles(context: Context, files: readonly Found[]): Candidate[] {
  return files.map((file) => describeFile(context, file));
}

/** With only what a listing needs, where that is quicker. */
export function skimFile(context: Context, file: Found): Candidate {
  const skimmed = skimHead(file.path);
  return skimmed ? describe(file, skimmed) : describeFile(context, file);
}

/** Whether it is in Baton's own store, as opposed to being another file or a host's record. */
export function isStored({ id, path }: Found): boolean {
  return id !== path && !id.includes(":");
}

export function isRecord({ id, path }: Found): boolean {
  return id !== path && id.includes(":");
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
    ...context.adapters.flatMap(
      (host) => askHost(context, host, () => host.locations?.({ cwd, env, root: project.root })) ?? [],
    ),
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
