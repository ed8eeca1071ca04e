import { basename, dirname, join, parse } from "node:path";
import {
  asObjects,
  asText,
  type FileContext,
  type Json,
  namesIn,
  parseObject,
  partsOf,
  type Recorder,
  readRecords,
  readSideFile,
  snapshotIn,
  spokenText,
} from "@baton-handoff/core/kit";
import { Conversation } from "./conversation.js";
import { messagesIn, survey } from "./history.js";
import { folderOfSession, projectFinder, projectIn } from "./projects.js";

export function isHeader(record: Json): boolean {
  return typeof record.sessionId === "string" && typeof record.projectHash === "string";
}

/** Up to 0.38, a session is one JSON document: the header, with its messages. */
export function legacyRecords(text: string): Json[] {
  const { messages, ...header } = parseObject(text) ?? {};
  return Array.isArray(messages) ? [header, ...asObjects(messages)] : [];
}

export function takeRecord(record: Json, conversation: Conversation, to: Recorder): void {
  if (record.type) conversation.take(record);
  else if (!(record.$set ?? record.$patch ?? record.$rewindTo ?? record.sessionId))
    to.unknown(Object.keys(record)[0] ?? "");
}

function recordsOf(path: string, to?: Recorder): Iterable<Json> {
  return path.endsWith(".json") ? legacyRecords(readSideFile(path)) : readRecords(path, to);
}

function headerOf(records: Iterable<Json>): Json {
  for (const record of records) if (isHeader(record)) return record;
  return {};
}

/** The subagents that no call names, oldest first. A call names its own only once that has finished, and not in 0.38. */
function unnamedSubagents(folder: string, named: ReadonlySet<string>): { path: string; startTime: string }[] {
  return namesIn(folder)
    .filter((name) => /\.jsonl?$/.test(name) && !named.has(parse(name).name))
    .map((name) => join(folder, name))
    .map((path) => ({ path, startTime: asText(headerOf(recordsOf(path)).startTime) }))
    .sort((a, b) => a.startTime.localeCompare(b.startTime));
}

export function readSession(records: () => Iterable<Json>, to: Recorder, file: FileContext): void {
  const cwd = projectFinder(file)(folderOfSession(file.path)) ?? projectIn(records());
  to.describe({ cwd });
  const { skipped, turnsLeftOut, agentIds } = survey(records());
  to.leftOut(turnsLeftOut);

  const agentsFolder = join(dirname(file.path), basename(asText(headerOf(records()).sessionId)) || "-");
  const unnamed = unnamedSubagents(agentsFolder, agentIds);
  const readSubagent = (path: string): void => {
    const agent = to.subagent(path);
    const own = new Conversation(agent, cwd);
    for (const record of recordsOf(path, to)) takeRecord(record, own, agent);
  };
  const conversation = new Conversation(to, cwd, (id) =>
    readSubagent(join(agentsFolder, `${basename(id)}.jsonl`)),
  );
  let position = -1;
  let hasHistory = false;
  for (const record of records()) {
    position++;
    const isSkipped = skipped.some((range) => range.from <= position && position <= range.to);
    for (
      let [next] = unnamed;
      next?.startTime && next.startTime < asText(record.timestamp);
      [next] = unnamed
    ) {
      unnamed.shift();
      if (!isSkipped) readSubagent(next.path);
    }
    if (isSkipped) continue;
    takeRecord(record, conversation, to);
    // A history that is written again is news only for its summary, unless the file starts with it.
    for (const message of record.$set ? messagesIn(record) : []) {
      if (!hasHistory || snapshotIn(spokenText(partsOf(message.content)))) conversation.take(message);
    }
    hasHistory ||= messagesIn(record).some(({ type }) => type === "gemini");
  }
  for (const { path } of unnamed) readSubagent(path);
}
