import type { Host } from "@baton-handoff/core";
import { asObject, type Json, jsonlSessions } from "@baton-handoff/core/kit";
import { readConversation, takeRecord } from "./conversation.js";
import { findTranscripts } from "./projects.js";
import { textRecords } from "./text-format.js";
import { tools } from "./tools.js";

/** A record has no id, time or type, which tells it from those of other hosts. */
function isMessage({ role, message, type, id, uuid }: Json): boolean {
  const hasBlocks = Array.isArray(asObject(message).content);
  return (role === "user" || role === "assistant") && hasBlocks && !(type ?? id ?? uuid);
}

/** Cursor is only read. It has no `deliver`, so `baton pass cursor` prints the text to paste. */
export function cursorAdapter(): Host {
  return {
    name: "cursor",
    label: "Cursor",
    sessions: jsonlSessions({
      label: "Cursor",
      tools,
      recordsResults: false,
      callingVariable: "CURSOR_CONVERSATION_ID",
      instructionFiles: ["AGENTS.md", ".cursorrules"],
      files: findTranscripts,
      header: (record, { path }) =>
        isMessage(record) ? { subagent: /[/\\]subagents[/\\][^/\\]+$/.test(path) } : undefined,
      promptMarker: '"user"',
      take: (record, to) => takeRecord(record, to),
      read: readConversation,
      legacy: { extension: ".txt", records: textRecords },
    }),
    variables: ["CURSOR_DATA_DIR"],
  };
}
