import { join } from "node:path";
import type { Sessions } from "@baton-handoff/core";
import {
  asObject,
  asText,
  type FileContext,
  isObject,
  isRunning,
  type Json,
  jsonlSessions,
  namesIn,
  parseObject,
  partsOf,
  type Recorder,
  readRecords,
  readSideFile,
  textAt,
} from "@baton-handoff/core/kit";
import { sessionFiles, statusOf, subagentsFolder } from "./projects.js";
import { takeRecord } from "./records.js";
import { tools } from "./tools.js";

export const label = "Qwen Code";

/** The envelope is Claude Code's, but a message has `parts` and a system record a `systemPayload`. */
function isOwn({ uuid, sessionId, message, systemPayload }: Json): boolean {
  const hasBody = Array.isArray(asObject(message).parts) || isObject(systemPayload);
  return typeof uuid === "string" && typeof sessionId === "string" && hasBody;
}

/** These records are appended beside the chain of turns, and must not be taken for its end. */
const offChain = /^(?:session_artifact_|session_sources_snapshot|managed_session_)/;

/** Each subagent's transcript, by the id of the call that started it. */
function findSubagents(folder: string): Map<unknown, string> {
  const suffix = ".meta.json";
  const bases = namesIn(folder).flatMap((name) =>
    name.endsWith(suffix) ? join(folder, name.slice(0, -suffix.length)) : [],
  );
  return new Map(
    bases.map((base) => [parseObject(readSideFile(base + suffix))?.toolUseId ?? base, `${base}.jsonl`]),
  );
}

/** Whether a prompt is a `/command`'s text. Older releases do not say, but it then follows faster than anyone types. */
function isExpansion(command: Json, { type, subtype, timestamp }: Json): boolean {
  if (type !== "user" || subtype) return false;
  const delayMs = Date.parse(asText(timestamp)) - Date.parse(asText(command.timestamp));
  return Boolean(asObject(command.systemPayload).sentToModel ?? delayMs < 1000);
}

function readSession(records: () => Iterable<Json>, to: Recorder, file: FileContext): void {
  let subagents: Map<unknown, string> | undefined;
  const take = (record: Json, recorder: Recorder): void => {
    takeRecord(record, recorder);
    subagents ??= record.sessionId
      ? findSubagents(subagentsFolder(file.path, asText(record.sessionId)))
      : undefined;
    for (const { functionCall } of partsOf(asObject(record.message).parts)) {
      const { id } = asObject(functionCall);
      const path = subagents?.get(id);
      if (!path) continue;
      subagents?.delete(id);
      for (const own of readRecords(path, to)) take(own, to.subagent(path));
    }
  };
  let command: Json | undefined;
  for (const record of records()) {
    if (record.subtype === "slash_command" && textAt(record, "systemPayload", "phase") === "invocation")
      command = record;
    const displayText =
      command && isExpansion(command, record) && textAt(command, "systemPayload", "rawCommand");
    take(displayText ? { ...record, systemPayload: { displayText } } : record, to);
    if (record.type !== "system") command = undefined;
  }
}

export const sessions: Sessions = jsonlSessions({
  label,
  tools,
  instructionFiles: ["QWEN.md", "AGENTS.md"],
  callingVariable: "QWEN_CODE_SESSION_ID",
  files: sessionFiles,
  header: (record) =>
    isOwn(record)
      ? { id: asText(record.sessionId), cwd: textAt(record, "cwd"), subagent: record.isSidechain === true }
      : undefined,
  link: ({ uuid, parentUuid, subtype }) =>
    typeof uuid === "string" && !offChain.test(asText(subtype))
      ? { id: uuid, parent: asText(parentUuid) || null }
      : undefined,
  promptMarker: '"user"',
  take: takeRecord,
  read: readSession,
  complete({ path }) {
    const status = statusOf(path);
    return status && { open: isRunning(status.pid) };
  },
});
