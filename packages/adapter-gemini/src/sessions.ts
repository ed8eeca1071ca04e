import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Place, SessionInfo, Sessions } from "@baton-handoff/core";
import {
  asObjects,
  asText,
  jsonlSessions,
  readRecords,
  readSideFile,
  recordsFromEnd,
  withinTest,
} from "@baton-handoff/core/kit";
import { Conversation } from "./conversation.js";
import { folderOfSession, sessionFiles } from "./projects.js";
import { isHeader, legacyRecords, readSession, takeRecord } from "./read.js";
import { tools } from "./tools.js";

export const label = "Gemini CLI";

const transcripts = jsonlSessions({
  label,
  tools,
  instructionFiles: ["GEMINI.md"],
  files: sessionFiles,
  header: (record) =>
    isHeader(record) ? { id: asText(record.sessionId), subagent: record.kind === "subagent" } : undefined,
  // A later start appends a summary to an old session, so only a message's time counts.
  time: (record) => record.timestamp ?? record.startTime,
  promptMarker: '"user"',
  take: (record, to) => takeRecord(record, new Conversation(to), to),
  read: readSession,
  legacy: { extension: ".json", records: legacyRecords },
});

/** Only prompts that were typed in a terminal reach a project's `logs.json`. */
function markHeadless<Session extends SessionInfo>(sessions: readonly Session[]): Session[] {
  const typed = new Map<string, Set<string>>();
  return sessions.map((session) => {
    if (basename(dirname(session.path)) !== "chats") return session;
    const log = join(folderOfSession(session.path), "logs.json");
    const ids = typed.get(log) ?? new Set(readSideFile(log).match(/(?<="sessionId": ?")[^"]+/g));
    typed.set(log, ids);
    return { ...session, headless: !ids.has(session.id) };
  });
}

/** A resume, or a move to a newer folder, can leave a session in two files. The later work counts. */
function withoutCopies(sessions: readonly SessionInfo[]): SessionInfo[] {
  const chosen = new Map<string, SessionInfo>();
  for (const session of sessions) {
    const newer = chosen.get(session.id);
    if (!newer || (!newer.lastRequest && session.lastRequest)) chosen.set(session.id, session);
  }
  return [...chosen.values()];
}

function isRunningCommand(path: string): boolean {
  for (const { toolCalls } of recordsFromEnd(path, ['"type"'])) {
    return asObjects(toolCalls).some(
      ({ name, status }) =>
        name === "run_shell_command" && ["scheduled", "executing"].includes(asText(status)),
    );
  }
  return false;
}

/** A command gets no session id. Its session is one of this project's latest, with that call still open. */
function calling(place: Place): string | undefined {
  const { env, cwd } = place;
  if (env.GEMINI_SESSION_ID || env.GEMINI_CLI !== "1") return env.GEMINI_SESSION_ID || undefined;
  const latest = [...sessionFiles(place)]
    .filter(
      (file) => file.cwd && file.path.endsWith(".jsonl") && withinTest({ ...place, within: file.cwd })(cwd),
    )
    .map(({ path }) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .slice(0, 5);
  const path = latest.find((file) => isRunningCommand(file.path))?.path;
  for (const record of path ? readRecords(path) : []) return asText(record.sessionId) || undefined;
  return undefined;
}

export const sessions: Sessions = {
  ...transcripts,
  calling,
  list: async (query) => markHeadless(withoutCopies(await transcripts.list(query))),
  async read(path, options) {
    const reading = await transcripts.read(path, options);
    return markHeadless([reading])[0] ?? reading;
  },
};
