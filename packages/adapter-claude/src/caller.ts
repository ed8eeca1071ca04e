import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Caller, Env, Place } from "@baton-handoff/core";
import { recordsFromEnd } from "@baton-handoff/core/internal/kit/transcripts";
import { entriesOf } from "@baton-handoff/core/internal/system";
import { parseObject, textAt } from "@baton-handoff/core/kit";
import { locateTranscript, projectFolders } from "./hooks/transcript.js";
import { configDirectory } from "./settings/index.js";

/** A call is recorded as it starts, but may then wait for the user's approval. */
const recentMs = 60 * 60_000;

/** Claude Code keeps a file for each of its processes, with the session that it has open. */
function sessionOfParent(env: Env): string | undefined {
  try {
    return textAt(
      parseObject(readFileSync(join(configDirectory(env), "sessions", `${process.ppid}.json`))),
      "sessionId",
    );
  } catch {
    return undefined;
  }
}

/** For a server that was started through another program, such as npx. */
function sessionWithCall(callId: string, env: Env): string | undefined {
  const path = projectFolders(env)
    .flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name)))
    .filter((file) => file.endsWith(".jsonl"))
    .filter((file) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < recentMs)
    .find((file) => {
      const [record] = recordsFromEnd(file, [JSON.stringify(callId)]);
      return record !== undefined;
    });
  return path && basename(path, ".jsonl");
}

/** The session may have entered a worktree since the server started. */
function directoryOf(id: string, env: Env): string | undefined {
  for (const record of recordsFromEnd(locateTranscript(id, undefined, env) ?? "", ['"cwd"'])) {
    const directory = textAt(record, "cwd");
    if (directory) return directory;
  }
  return undefined;
}

/** Claude Code names the session to an MCP server once, at its start, and `/clear` makes a new one. */
export function readCaller(meta: unknown, { cwd, env }: Place): Caller | undefined {
  const callId = textAt(meta, "claudecode/toolUseId");
  if (!callId) return undefined;
  const id = sessionOfParent(env) ?? sessionWithCall(callId, env) ?? env.CLAUDE_CODE_SESSION_ID;
  const directory = (id ? directoryOf(id, env) : undefined) ?? env.CLAUDE_PROJECT_DIR ?? cwd;
  return { env: { CLAUDE_CODE_SESSION_ID: id }, directories: [directory] };
}
