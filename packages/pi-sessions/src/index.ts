// The session format of pi, which GSD writes too. The records are the same, so only the path tells them apart.

import { join } from "node:path";
import type { Env, SessionQuery, Sessions } from "@baton-handoff/core";
import { asNumber, asText, jsonlSessions, namesIn, readRecords } from "@baton-handoff/core/kit";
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

/** Whether the path lies in one of GSD's folders, at home or in a project. */
export function isInGsdFolder(path: string): boolean {
  return /[/\\]\.gsd[/\\]/.test(path);
}

function* sessionFiles(folder: string, query: SessionQuery, depth = 1): Generator<string> {
  for (const name of namesIn(folder, query)) {
    if (name.endsWith(".jsonl")) yield join(folder, name);
    else if (depth > 0 && name.startsWith("--")) yield* sessionFiles(join(folder, name), query, depth - 1);
  }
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
      [...new Set(folders(query).flatMap((folder) => [...sessionFiles(folder, query)]))].filter((path) =>
        mayHaveId(path, query.id),
      ),
    header({ type, id, cwd, version }, { path, env }) {
      if (type !== "session" || !asText(id) || typeof cwd !== "string" || !owns(path, env)) return undefined;
      return { id: asText(id), cwd: cwd || undefined, newerFormat: (asNumber(version) ?? 1) > newestVersion };
    },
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
