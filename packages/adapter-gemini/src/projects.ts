// Gemini CLI keeps a folder for each directory that it was started in: `~/.gemini/tmp/SLUG/`.

import { createHash } from "node:crypto";
import { basename, dirname, join, sep, win32 } from "node:path";
import type { Env, SessionQuery } from "@baton-handoff/core";
import {
  asObject,
  asObjects,
  asText,
  homeDirectory,
  type Json,
  namesIn,
  parseObject,
  partsOf,
  readSideFile,
  type SessionFile,
  spokenText,
  textAt,
} from "@baton-handoff/core/kit";
import { messagesIn } from "./history.js";

/** The variable replaces the home directory, and not `~/.gemini`. */
export function geminiDirectory(env: Env): string {
  return join(env.GEMINI_CLI_HOME || homeDirectory(env), ".gemini");
}

/** Each project's slug, by its path. */
function registry(env: Env): Record<string, unknown> {
  return asObject(parseObject(readSideFile(join(geminiDirectory(env), "projects.json")))?.projects);
}

export function folderOfProject(cwd: string, env: Env): string | undefined {
  const slug = asText(registry(env)[process.platform === "win32" ? cwd.toLowerCase() : cwd]);
  return slug ? join(geminiDirectory(env), "tmp", slug) : undefined;
}

export function folderOfSession(path: string): string {
  return dirname(dirname(path));
}

/** Windows' rules serve both kinds of path, and a transcript may come from another platform. */
function withParents(path: string): string[] {
  const parent = win32.dirname(path);
  return parent === path || path.length > 4096 ? [path] : [path, ...withParents(parent)];
}

function hashOf(path: string): string {
  return createHash("sha256").update(path).digest("hex");
}

/** A file that was moved has no folder to tell its directory. The header's hash picks it from the paths that it names. */
export function projectIn(records: Iterable<Json>): string | undefined {
  let hash: unknown;
  for (const record of records) {
    hash ??= record.projectHash;
    const paths = messagesIn(record).flatMap(({ content, toolCalls }) => [
      /^<session_context>[\s\S]*?Workspace Directories:\*\*\s+- (.+)/.exec(spokenText(partsOf(content)))?.[1],
      ...asObjects(toolCalls).map(
        (call) =>
          textAt(call, "resultDisplay", "filePath") ??
          textAt(call, "args", "file_path") ??
          textAt(call, "args", "absolute_path"),
      ),
    ]);
    const project = paths
      .flatMap((path) => (path ? withParents(path) : []))
      .find((path) => hashOf(path) === hash);
    if (project) return project;
  }
  return undefined;
}

/** Gives the directory that a folder stands for. Older releases name the folder by a hash, and keep no path. */
export function projectFinder(query: SessionQuery): (folder: string) => string | undefined {
  let known: Map<unknown, string> | undefined;
  const candidates = (): Map<unknown, string> => {
    const slugs = Object.entries(registry(query.env));
    const paths = [...withParents(query.cwd), query.within ?? [], query.withinAny ?? []].flat();
    return new Map([
      ...[...paths, ...slugs.map(([path]) => path)].map((path) => [hashOf(path), path] as const),
      ...slugs.map(([path, slug]) => [slug, path] as const),
    ]);
  };
  return (folder) => {
    const recorded = readSideFile(join(folder, ".project_root")).trim();
    if (recorded) return recorded;
    known ??= candidates();
    return known.get(basename(folder));
  };
}

/** A file's name ends in the first eight characters of its session's id. */
function mayHold(name: string, id = ""): boolean {
  const start = /-([0-9a-f]{8})\.jsonl?$/.exec(name)?.[1];
  return start === undefined || start.startsWith(id.slice(0, 8));
}

export function* sessionFiles(query: SessionQuery): Generator<SessionFile> {
  const root = join(geminiDirectory(query.env), "tmp");
  const projectOf = projectFinder(query);
  for (const slug of namesIn(root, query)) {
    const chats = join(root, slug, "chats");
    const names = new Set(
      namesIn(chats, query).filter((name) => /\.jsonl?$/.test(name) && mayHold(name, query.id)),
    );
    const cwd = names.size > 0 ? projectOf(join(root, slug)) : undefined;
    // Resuming an older `.json` session copies it to a `.jsonl` file beside it.
    for (const name of names) if (!names.has(`${name}l`)) yield { path: chats + sep + name, cwd };
  }
}
