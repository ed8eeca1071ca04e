import { dirname, join, resolve } from "node:path";
import type { ReadOptions, SessionEvent, SessionReading } from "@baton-handoff/core";
import {
  findOpeningRecord,
  isBulky,
  isWhole,
  lineStart,
  notATranscript,
  ReadingLog,
  type Transcript,
  timeOf,
  tryTranscript,
  visitLines,
  withTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import {
  asText,
  contentText,
  createRecorder,
  isObject,
  type Json,
  type Recorder,
  valueAt,
} from "@baton-handoff/core/kit";
import { findLiveBranch } from "./branch.js";
import { Conversation } from "./conversation.js";
import { type Description, describeSession, firstRecord } from "./describe.js";
import { isBookkeeping } from "./links.js";
import { openSessions } from "./open.js";
import { contentOf, planOf } from "./prompts.js";
import { Subagents } from "./subagents.js";
import { TaskList } from "./tasks.js";
import { toolTable } from "./tool-table.js";

const label = "Claude Code";
/** The share of the time that finding the live branch takes. */
const firstPass = 0.25;
const maxPlanningSessions = 3;
const recordOpening = Buffer.from('{"parentUuid":');

const openingTypes = ["file-history-snapshot", "permission-mode", "queue-operation"];

function isClaudeRecord(record: Json): boolean {
  // Qwen Code's records have the same envelope, around Gemini's `parts`.
  if ("systemPayload" in record || valueAt(record.message, "parts") !== undefined) return false;
  if (record.type === "user" || record.type === "assistant") {
    return isObject(record.message) && ("uuid" in record || "sessionId" in record);
  }
  const isLinked = "parentUuid" in record && "sessionId" in record && "isSidechain" in record;
  return isLinked || "leafUuid" in record || openingTypes.includes(asText(record.type));
}

export async function isClaudeTranscript(path: string): Promise<boolean> {
  return (await tryTranscript(path, (file) => findOpeningRecord(file, isClaudeRecord))) !== undefined;
}

/** A plan that is accepted with a clear starts a new file, and leaves what the user said in the old one. */
async function readPlanning(
  file: Transcript,
  to: Recorder,
  options: ReadOptions,
  depth: number,
): Promise<void> {
  const opening = findOpeningRecord(file, (record) => planOf(record) !== "");
  const pointer = /(?:If you need [^\n]{0,200})?read the full transcript at: [^\n]*?([\da-f-]{36})\.jsonl/g;
  const [pointed = "", id] = [...contentText(contentOf(opening ?? {})).matchAll(pointer)].at(-1) ?? [];
  if (!id || depth === maxPlanningSessions) return;
  const onEvent = (event: SessionEvent): void => {
    if (event.type === "user" || event.type === "handoff") to.emit(event);
  };
  const { cwd, env } = options;
  const planning = await tryTranscript(join(dirname(file.path), `${id}.jsonl`), (earlier) =>
    readFile(earlier, { cwd, env, skim: true, onEvent }, depth + 1),
  );
  if (planning) return;
  to.warn(
    `The plan was made in session ${id}, whose transcript is gone. What the user said there is left out.`,
  );
  to.notice({ from: "host", text: pointed });
}

async function readFile(file: Transcript, options: ReadOptions, depth = 0): Promise<SessionReading> {
  if (!findOpeningRecord(file, isClaudeRecord)) throw notATranscript(file, label);
  const { onProgress, skim } = options;
  const first = firstRecord(file) ?? {};
  const { isIdle: _, ...session } = describeSession(file, first, { thorough: true }) as Description;
  const { dead, turnsLeftOut } = await findLiveBranch(file, (share) => onProgress?.(share * firstPass));
  const log = new ReadingLog();
  const tasks = new TaskList();
  const to = createRecorder({ label, tools: toolTable(tasks) }, options);
  const subagents = new Subagents(file.path, to, log);
  const conversation = new Conversation(to, subagents, tasks);
  to.describe({ cwd: session.cwd });
  to.leftOut(turnsLeftOut);
  await readPlanning(file, to, options, depth);

  const visit = (line: Buffer, index: number): void => {
    if (dead[index]) return;
    const start = lineStart(line);
    if (isBookkeeping(start) && isWhole(line, recordOpening)) return;
    // The last records are always parsed, as they hold the last result.
    const standIn = skim && file.share < 1 && isBulky(line) && conversation.tools.skim(line, start);
    if (standIn && isWhole(line, recordOpening)) conversation.take(standIn);
    else for (const record of log.records(line)) conversation.take(record);
  };
  await visitLines(file, visit, (share) => onProgress?.(firstPass + share * (1 - firstPass)));
  subagents.finish();
  conversation.finish();
  for (const warning of log.warnings()) to.warn(warning);

  const open = openSessions(resolve(file.path, "../../.."))?.has(session.id);
  return { ...session, open, startedAt: timeOf(first, file), ...to.finish() };
}

export function readSession(path: string, options: ReadOptions): Promise<SessionReading> {
  return withTranscript(path, (file) => readFile(file, options));
}
