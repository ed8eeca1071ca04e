// What a host's session reader or launcher is built from.

export { requestIn } from "../model/marks.js";
export { homeDirectory } from "../system/place.js";
export * from "./failure.js";
export * from "./genai/mentions.js";
export * from "./genai/parts.js";
export * from "./json.js";
export type * from "./jsonl/host.js";
export { readRecords } from "./jsonl/records.js";
export { jsonlSessions } from "./jsonl/sessions.js";
export * from "./launcher.js";
export { type FileEvent, patchEvents, pathFrom } from "./patch.js";
export { namesIn, withinTest } from "./query.js";
export type { Recorded, RecordedHost, Recorder, Recording, SessionFacts } from "./recorder.js";
export { createRecorder, imagePlaceholder } from "./recorder.js";
export * from "./side-files.js";
export * from "./skill-installer.js";
export * from "./sqlite.js";
export type { SqlValue } from "./sqlite-engines.js";
export * from "./sqlite-sessions.js";
export type { Field, Tool, ToolCall, ToolResult, ToolTable } from "./tools.js";
export { taskStatus, toolsNamed } from "./tools.js";
export { recordsFromEnd } from "./transcripts/tail.js";
