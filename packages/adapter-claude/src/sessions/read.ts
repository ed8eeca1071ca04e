import type { ReadOptions, SessionReading } from "@baton-handoff/core";
import { asText, createRecorder, isObject, type Json } from "@baton-handoff/core/internal/kit";
import {
  findOpeningRecord,
  isBulky,
  lineStart,
  notATranscript,
  ReadingLog,
  type Transcript,
  timeOf,
  tryTranscript,
  visitLines,
  withTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { findLiveBranch } from "./branch.js";
import { Conversation } from "./conversation.js";
import { describeSession } from "./facts.js";
import { isBookkeeping } from "./links.js";
import { Subagents } from "./subagents.js";
import { TaskList } from "./tasks.js";
import { toolTable } from "./tool-table.js";

/** The share of the time that finding the live branch takes. */
const firstPass = 0.25;

const openingTypes = ["file-history-snapshot", "permission-mode", "queue-operation"];

function isClaudeRecord(record: Json): boolean {
  if (record.type === "user" || record.type === "assistant") {
    return isObject(record.message) && ("uuid" in record || "sessionId" in record);
  }
  const isLinked = "parentUuid" in record && "sessionId" in record;
  return isLinked || "leafUuid" in record || openingTypes.includes(asText(record.type));
}

export async function isClaudeTranscript(path: string): Promise<boolean> {
  return (await tryTranscript(path, (file) => findOpeningRecord(file, isClaudeRecord))) !== undefined;
}

async function readFile(file: Transcript, options: ReadOptions): Promise<SessionReading> {
  const { onProgress } = options;
  if (!findOpeningRecord(file, isClaudeRecord)) throw notATranscript(file, "Claude Code");
  const isLive = await findLiveBranch(file, (share) => onProgress?.(share * firstPass));
  const log = new ReadingLog();
  const tasks = new TaskList();
  const to = createRecorder({ label: "Claude Code", tools: toolTable(tasks) }, options);
  const subagents = new Subagents(file.path, to, log);
  const conversation = new Conversation(to, subagents, tasks);
  let first: Json | undefined;
  let last: Json = {};

  const visit = (line: Buffer, index: number): void => {
    const start = lineStart(line);
    if (isBookkeeping(start)) {
      log.skip(line);
      return;
    }
    // The last records are always parsed, as they date the session.
    const record =
      (options.skim && file.share < 1 && isBulky(line) && conversation.tools.skim(line, start)) ||
      log.parse(line);
    if (!record) return;
    if (record.cwd && !record.isSidechain) {
      if (!first) to.describe({ cwd: asText(record.cwd) });
      first ??= record;
      last = record;
    }
    if (isLive(record, index)) conversation.take(record);
  };
  await visitLines(file, visit, (share) => onProgress?.(firstPass + share * (1 - firstPass)));
  subagents.finish();
  conversation.finish();
  const { lastRequest, warnings } = to.finish();

  return {
    ...describeSession(file, first ?? last, last),
    startedAt: timeOf(first, file),
    ending: conversation.ending,
    lastRequest,
    warnings: [...log.warnings(), ...warnings],
  };
}

export function readSession(path: string, options: ReadOptions): Promise<SessionReading> {
  return withTranscript(path, (file) => readFile(file, options));
}
