// Qwen Code keeps a folder for each directory that it was started in: `~/.qwen/projects/-home-dev-shop/`.

import { basename, dirname, join, resolve, sep } from "node:path";
import type { Env, HostProcesses, SessionQuery } from "@baton-handoff/core";
import {
  asNumber,
  asText,
  homeDirectory,
  type Json,
  namesIn,
  parseObject,
  readSideFile,
  type SessionFile,
} from "@baton-handoff/core/kit";

function expanded(path: string, env: Env): string {
  return path.replace(/^~(?=$|[\\/])/, () => homeDirectory(env));
}

/** Where its settings and skills are. */
export function qwenDirectory(env: Env): string {
  return env.QWEN_HOME ? expanded(env.QWEN_HOME, env) : join(homeDirectory(env), ".qwen");
}

function chatFolders(query: SessionQuery): string[] {
  const { cwd, env } = query;
  const root = resolve(
    cwd,
    env.QWEN_RUNTIME_DIR ? expanded(env.QWEN_RUNTIME_DIR, env) : qwenDirectory(env),
    "projects",
  );
  return namesIn(root, query).map((name) => join(root, name, "chats"));
}

export function* sessionFiles(query: SessionQuery): Generator<SessionFile> {
  for (const folder of chatFolders(query).flatMap((chats) => [chats, join(chats, "archive")])) {
    for (const name of namesIn(folder, query)) {
      const id = /^([^.]+)\.jsonl$/.exec(name)?.[1];
      if (id) yield { path: folder + sep + name, id };
    }
  }
}

export function subagentsFolder(path: string, sessionId: string): string {
  const chats = basename(dirname(path)) === "archive" ? dirname(dirname(path)) : dirname(path);
  return join(dirname(chats), "subagents", basename(sessionId));
}

const statusSuffix = ".runtime.json";

/** A terminal session names its process in a file beside the transcript. */
export function statusOf(path: string): Json | undefined {
  return parseObject(readSideFile(path.replace(/\.jsonl$/, statusSuffix)));
}

export async function currentSession(host: HostProcesses): Promise<string | undefined> {
  const statuses = chatFolders(host)
    .flatMap((chats) =>
      namesIn(chats).flatMap((name) => (name.endsWith(statusSuffix) ? join(chats, name) : [])),
    )
    .map((path) => statusOf(path) ?? {})
    .filter(({ pid }) => host.pids.includes(asNumber(pid) ?? 0))
    .sort((a, b) => (asNumber(b.started_at) ?? 0) - (asNumber(a.started_at) ?? 0));
  return asText(statuses[0]?.session_id) || undefined;
}
