// `@baton-handoff/core/kit`: what a host's adapter is built from. Every name here is public and stays.
// What only Baton's own readers need is in `./transcripts`.

// Sessions: one function for each way in which hosts store them, and the recorder that they give to a reader.

export type { FileContext, JsonlHost, SessionFile, SessionHeader } from "./jsonl/host.js";
export { jsonlSessions } from "./jsonl/sessions.js";
export type { Recorded, RecordedHost, Recorder, Recording, SessionFacts } from "./recorder.js";
export { createRecorder, imagePlaceholder } from "./recorder.js";
export { type SessionRow, type SqliteHost, sqliteSessions } from "./sqlite-sessions.js";

// What a host's tools do.

export { type FileEvent, patchEvents, pathFrom } from "./patch.js";
export type { Field, Tool, ToolCall, ToolResult, ToolTable } from "./tools.js";
export { taskStatus, toolsNamed } from "./tools.js";

// What a session's last request was, and how it ended.

export { requestIn } from "../model/marks.js";
export { failureEnding, type RequestFailure } from "./failure.js";

// Fields of records, read without trusting their types.

export type { Json } from "./json.js";
export {
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  asTime,
  contentText,
  isObject,
  numberAt,
  parseObject,
  tagText,
  textAt,
  valueAt,
} from "./json.js";

// A host's other files. None of these writes.

export { homeDirectory } from "../system/place.js";
export { readRecords } from "./jsonl/records.js";
export { namesIn, withinTest } from "./query.js";
export { isRunning, readSideFile } from "./side-files.js";
export { type DatabaseOptions, type Query, readDatabase } from "./sqlite.js";
export type { SqlValue } from "./sqlite-engines.js";
export { recordsFromEnd } from "./transcripts/tail.js";

// Starting a host, and giving it Baton's skill.

export type { CommandLine, HostStart, LauncherDefinition } from "./launcher.js";
export { commandLauncher, flagValue, hasFlag, runHostProgram } from "./launcher.js";
export { type SkillHost, skillInstaller, skillName } from "./skill-installer.js";

// For hosts that descend from Gemini CLI, and share its messages and its `@file` mentions.

export { attachHandoff, type FileLimits } from "./genai/mentions.js";
export { partsOf, responseText, shellReport, snapshotIn, spokenText, takePrompt } from "./genai/parts.js";
