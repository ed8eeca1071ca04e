// Copilot CLI keeps a folder for each session, of all projects together: `~/.copilot/session-state/ID/`.

import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Env, HostProcesses, SessionQuery } from "@baton-handoff/core";
import {
  asText,
  homeDirectory,
  namesIn,
  parseObject,
  readSideFile,
  type SessionFile,
} from "@baton-handoff/core/kit";

const eventsFile = "events.jsonl";

export function copilotDirectory(env: Env): string {
  return env.COPILOT_HOME || join(homeDirectory(env), ".copilot");
}

function stateDirectory(env: Env): string {
  return join(copilotDirectory(env), "session-state");
}

export function* sessionFiles(query: SessionQuery): Generator<SessionFile> {
  const root = stateDirectory(query.env);
  const names = new Set(namesIn(root, query));
  for (const name of names) {
    const id = name.replace(/\.jsonl$/, "");
    if (!id.startsWith(query.id ?? "")) continue;
    // Older releases wrote `ID.jsonl`, which a newer one moves into a folder.
    const inFolder = root + sep + id + sep + eventsFile;
    const hasFolder = names.has(id) && existsSync(inFolder);
    if (hasFolder === (id === name)) yield { path: hasFolder ? inFolder : root + sep + name, id };
  }
}

/** A file of the session's folder. A transcript that lies elsewhere has none. */
export function fileBeside(path: string, name: string): string | undefined {
  return basename(path) === eventsFile ? join(dirname(path), name) : undefined;
}

/** Where the session works now, from `workspace.yaml`. The first event tells only where it began. */
export function workspaceOf(path: string): { cwd?: string; branch?: string } {
  const text = readSideFile(fileBeside(path, "workspace.yaml") ?? "");
  const field = (pattern: RegExp): string | undefined => {
    const value = pattern.exec(text)?.[1]?.trim();
    if (value?.startsWith('"')) return asText(parseObject(`{"value":${value}}`)?.value) || undefined;
    if (value?.startsWith("'")) return value.slice(1, -1).replaceAll("''", "'");
    return value;
  };
  // A value that YAML folds over several lines is left to the events.
  return { cwd: field(/^cwd: (.+)$(?!\r?\n )/m), branch: field(/^branch: (.+)$(?!\r?\n )/m) };
}

/** The processes that hold a session's folder. */
export function lockHolders(folder: string): number[] {
  return namesIn(folder).flatMap((name) => /^inuse\.(\d+)\.lock$/.exec(name)?.slice(1).map(Number) ?? []);
}

export async function currentSession({ env, pids }: HostProcesses): Promise<string | undefined> {
  const root = stateDirectory(env);
  const held = namesIn(root).filter((id) => lockHolders(join(root, id)).some((pid) => pids.includes(pid)));
  const createdAt = (id: string): string =>
    /^created_at: (.+)/m.exec(readSideFile(join(root, id, "workspace.yaml")))?.[1] ?? "";
  return held.sort((a, b) => createdAt(b).localeCompare(createdAt(a)))[0];
}
