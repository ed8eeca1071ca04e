// A transcript does not say where it ran. It lies in `projects/<slug>/agent-transcripts`, and the slug is lossy.

import { existsSync } from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import type { SessionQuery } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  type FileContext,
  homeDirectory,
  type Json,
  namesIn,
  parseObject,
  readRecords,
  readSideFile,
  type SessionFile,
  textAt,
  withinTest,
} from "@baton-handoff/core/kit";
import { textRecords } from "./text-format.js";
import { callIn, pathIn } from "./tools.js";

type Records = () => Iterable<Json>;

/** Drive letters come in either case. */
function slugOf(path: string): string {
  return path
    .replace(/[^a-z0-9]+/gi, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}

/** The path and each directory above it, on whichever platform it was written. */
function withParents(path: string): string[] {
  return [path, ...Array.from(path.matchAll(/[/\\]/g), ({ index }) => path.slice(0, index)).reverse()];
}

/** Walks down from `directory` through the names that spell the slug. */
function findOnDisk(slug: string, directory: string, depth = 0): string | undefined {
  if (depth > 0 && slugOf(directory) === slug) return directory;
  for (const name of namesIn(directory)) {
    const path = join(directory, name);
    const found =
      slugOf(name) && `${slug}-`.startsWith(`${slugOf(path)}-`) && findOnDisk(slug, path, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function* pathsIn(records: Records): Generator<string> {
  for (const record of records()) {
    yield* asObjects(asObject(record.message).content).map(callIn).map(pathIn).filter(Boolean);
  }
}

/** The workspace that a project's folder stands for, where the CLI's note or the directories of this machine tell. */
function workspaceOf(project: string, known: readonly string[]): string | undefined {
  const slug = slugOf(basename(project));
  return (
    textAt(parseObject(readSideFile(join(project, ".workspace-trusted"))), "workspacePath") ??
    known.flatMap(withParents).find((directory) => slugOf(directory) === slug) ??
    findOnDisk(slug, parse(known[0] ?? sep).root)
  );
}

function isOutsideGit(directory: string): boolean {
  return existsSync(directory) && !withParents(directory).some((one) => one && existsSync(join(one, ".git")));
}

/** A workspace may lie above the repository that was worked on. Then the session's directory is the repository. */
function findRepository(workspace: string, records: Records): string {
  const counts = new Map<string, number>();
  for (const path of pathsIn(records)) {
    const root = withParents(path).find(
      (one) => one.startsWith(workspace + sep) && existsSync(join(one, ".git")),
    );
    if (root) counts.set(root, (counts.get(root) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? workspace;
}

/** For a workspace that is gone or on another machine: the directory in the calls' paths that has this slug. */
function findInCalls(project: string, records: Records): string | undefined {
  const slug = slugOf(basename(project));
  for (const path of pathsIn(records)) {
    const directory = withParents(path).find((one) => slugOf(one) === slug);
    if (directory) return directory;
  }
  return undefined;
}

/** What tells the directory of each of a project's sessions. It reads their records only if it has to. */
function directoryFinder(
  project: string,
  workspace: string | undefined,
): (records: Records) => string | undefined {
  if (!workspace) return (records) => findInCalls(project, records);
  return isOutsideGit(workspace) ? (records) => findRepository(workspace, records) : () => workspace;
}

/** Undefined for a transcript that was copied out of Cursor's folders. */
export function directoryOf({ path, cwd }: FileContext, records: Records): string | undefined {
  const folder = withParents(path).find((directory) => basename(directory) === "agent-transcripts");
  if (!folder) return undefined;
  const workspace = workspaceOf(dirname(folder), [cwd]);
  return directoryFinder(dirname(folder), workspace)(records);
}

/** A subagent's transcript can appear at the top level too, and one of the older format beside a newer copy. */
function transcriptsIn(folder: string, query: SessionQuery): { id: string; path: string }[] {
  const paths = new Map<string, string>();
  const children = new Set<string>();
  for (const name of namesIn(folder, query).sort().reverse()) {
    const { name: id, ext } = parse(name);
    const path = folder + sep + name;
    if (ext === ".txt" || ext === ".jsonl") paths.set(id, path);
    if (ext) continue;
    if (!paths.has(id) || existsSync(`${path}${sep}${id}.jsonl`)) paths.set(id, `${path}${sep}${id}.jsonl`);
    const subagents = `${path}${sep}subagents`;
    for (const child of existsSync(subagents) ? namesIn(subagents) : []) children.add(parse(child).name);
  }
  return [...paths].filter(([id]) => !children.has(id)).map(([id, path]) => ({ id, path }));
}

export function* findTranscripts(query: SessionQuery): Generator<SessionFile> {
  const { cwd, env, within, withinAny = [] } = query;
  const projects = join(env.CURSOR_DATA_DIR || join(homeDirectory(env), ".cursor"), "projects");
  const roots = [within ?? [], withinAny].flat();
  const isWithin = withinTest(query);
  for (const name of namesIn(projects, query)) {
    const project = join(projects, name);
    const workspace = workspaceOf(project, [...roots, cwd]);
    const isAbove = roots.some((root) => workspace && root.startsWith(workspace + sep));
    if (!isAbove && !isWithin(workspace)) continue;
    const findDirectory = directoryFinder(project, workspace);
    for (const { id, path } of transcriptsIn(join(project, "agent-transcripts"), query)) {
      if (!id.startsWith(query.id ?? "")) continue;
      const records = (): Iterable<Json> =>
        path.endsWith(".txt") ? textRecords(readSideFile(path)) : readRecords(path);
      yield { id, path, cwd: findDirectory(records) };
    }
  }
}
