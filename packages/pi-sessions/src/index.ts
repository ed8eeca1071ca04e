// The session format of pi, which GSD writes too. The records are the same, so only the path tells them apart.

import { join, sep } from "node:path";
import type { Env, SessionQuery, Sessions } from "@baton-handoff/core";
import {
  asNumber,
  asText,
  contentText,
  type Json,
  jsonlSessions,
  namesIn,
  readRecords,
  type SessionHeader,
  withinTest,
} from "@baton-handoff/core/kit";
import { isSubagentName, readEntries, takeEntry } from "./entries.js";
import { tools } from "./tools.js";

export interface PiFormatHost extends Pick<Sessions, "instructionFiles"> {
  label: string;
  /** Folders that hold session files, directly or in a folder for each project. */
  folders(query: SessionQuery): string[];
  /** Whether a file in this format is this host's. */
  owns(path: string, env: Env): boolean;
  calling: Sessions["calling"];
}

const newestVersion = 3;
/** A folder with no more is quicker to read than to rule out. */
const fewSessions = 10;

/** GSD's auto mode logs each unit of work as `.gsd/activity/003-execute-task-M001-S01-T01.jsonl`. */
const activityLog = /(?:^|[/\\])(?:\.gsd[/\\]activity[/\\]|\d{3,}-[a-z-]+-M\d{3})[^/\\]*\.jsonl$/;

/** Whether the path lies in one of GSD's folders, at home or in a project, or is named as only GSD names a file. */
export function isGsdPath(path: string): boolean {
  return /[/\\]\.gsd[/\\]/.test(path) || activityLog.test(path);
}

function headerIn(entry: Json, path: string): SessionHeader | undefined {
  const { type, id, cwd, version } = entry;
  if (!asText(id)) return undefined;
  if (type === "session" && typeof cwd === "string") {
    return { id: asText(id), cwd: cwd || undefined, newerFormat: (asNumber(version) ?? 1) > newestVersion };
  }
  // An activity log is a session without its header. The work order names the directory, which may be a worktree.
  if (!activityLog.test(path) || !("parentId" in entry) || (type !== "custom_message" && type !== "message"))
    return undefined;
  const named = /^Your working directory is `(.+?)`/m.exec(contentText(entry.content))?.[1];
  return { cwd: named ?? /^(.+)[/\\]\.gsd[/\\]activity[/\\]/.exec(path)?.[1] };
}

function filesIn(folder: string, names: string[]): string[] {
  return names.filter((name) => name.endsWith(".jsonl")).map((name) => folder + sep + name);
}

/** A project's folder is named after its directory, with `-` for each separator. A first session confirms it. */
function isElsewhere(name: string, [first]: string[], query: SessionQuery): boolean {
  const roots = [query.within ?? [], query.withinAny ?? []].flat();
  const isNamed = (root: string): boolean =>
    name.startsWith(`--${root.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}`);
  if (roots.length === 0 || !first || roots.some(isNamed)) return false;
  for (const { cwd } of readRecords(first)) return typeof cwd === "string" && !withinTest(query)(cwd);
  return false;
}

function sessionFiles(folder: string, query: SessionQuery): string[] {
  const names = namesIn(folder, query);
  const projects = names.filter((name) => /^--.*--$/.test(name));
  const inProjects = projects.flatMap((name) => {
    const files = filesIn(join(folder, name), namesIn(join(folder, name), query));
    return files.length > fewSessions && isElsewhere(name, files, query) ? [] : files;
  });
  return [...filesIn(folder, names), ...inProjects];
}

/** A file is named `<time>_<id>.jsonl`. One that the user named may have any id. */
function mayHaveId(path: string, id = ""): boolean {
  return /\d{3}Z_([^/\\]+)$/.exec(path)?.[1]?.startsWith(id) ?? true;
}

function isSubagentSession(path: string): boolean {
  for (const entry of readRecords(path)) if (isSubagentName(entry)) return true;
  return false;
}

export function piFormatSessions({
  label,
  folders,
  owns,
  calling,
  instructionFiles,
}: PiFormatHost): Sessions {
  const sessions = jsonlSessions({
    label,
    tools,
    instructionFiles,
    files: (query) =>
      [...new Set(folders(query).flatMap((folder) => sessionFiles(folder, query)))].filter((path) =>
        mayHaveId(path, query.id),
      ),
    header: (entry, { path, env }) => (owns(path, env) ? headerIn(entry, path) : undefined),
    // Version 1 has no links, and is read in order.
    link: ({ id, parentId }) =>
      parentId === undefined ? undefined : { id: asText(id), parent: asText(parentId) || null },
    promptMarker: '"user"',
    take: takeEntry,
    read: (records, to) => readEntries(records(), to),
    complete: ({ path, lastRequest }) =>
      lastRequest?.startsWith("Task: ") && isSubagentSession(path) ? { automated: true } : undefined,
  });
  return { ...sessions, calling };
}
