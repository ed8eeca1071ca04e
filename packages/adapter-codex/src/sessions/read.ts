import { basename } from "node:path";
import type { ReadOptions, SessionReading } from "@baton-handoff/core";
import {
  notATranscript,
  ReadingLog,
  type Transcript,
  timeOf,
  tryTranscript,
  withTranscript,
} from "@baton-handoff/core/internal/kit/transcripts";
import { asText, createRecorder, type Json } from "@baton-handoff/core/kit";
import { codexHome } from "../home.js";
import { Conversation } from "./conversation.js";
import { describeThread, Tail } from "./describe.js";
import { ownEntryTest, readHistory } from "./history.js";
import { openTest } from "./open.js";
import { toolTable } from "./other-tools.js";
import type { Speech } from "./prompts.js";
import { type Entry, type Header, readHeader } from "./records.js";
import { type Rollout, rolloutAt, rolloutsAround, successorOf } from "./rollouts.js";
import { Subagents } from "./subagents.js";

export async function isRollout(path: string): Promise<boolean> {
  return (await tryTranscript(path, readHeader)) !== undefined;
}

async function readFile(file: Transcript, options: ReadOptions): Promise<SessionReading> {
  const header = readHeader(file);
  if (!header) throw notATranscript(file, "Codex");
  const session = describeThread(file, header, new Tail(file));
  let around: Rollout[] | undefined;
  const others = (): Rollout[] => {
    around ??= rolloutsAround(file.path, options);
    return around;
  };
  const log = new ReadingLog();
  const to = createRecorder({ label: "Codex", tools: toolTable }, options);
  const conversation = new Conversation(to);
  const subagents = new Subagents(to, { log, others });
  const isOwn = ownEntryTest(header);
  let first: Json | undefined;
  let last: Json | undefined;
  to.describe({ cwd: session.cwd });
  if (header.isSubagent) log.warn("This is a subagent's rollout: its task came from another agent.");
  const successor = successorOf(file.path);
  if (successor)
    log.warn(`Some of these turns were later taken back. The thread goes on in ${successor.path}.`);

  const onEntry = (entry: Entry, speech: Speech | undefined, source: Header): Promise<void> | void => {
    first ??= entry.record;
    last = entry.record;
    // A forked subagent has the user's words from its parent. Its own prompts are that parent's.
    const isDelegated = header.isSubagent && isOwn(entry, source) && conversation.lastPrompt !== "";
    const said = speech && isDelegated ? ({ from: "agent", text: speech.text } as const) : speech;
    conversation.take(entry, said, source.paginated);
    subagents.notice(entry);
    if (subagents.anyDue) return subagents.catchUp(asText(entry.record.timestamp));
  };
  const skim = options.skim ? (start: string) => conversation.tools.skim(start) : undefined;
  to.leftOut(await readHistory(file, header, { log, others, skim, onEntry, onProgress: options.onProgress }));
  await subagents.finish();
  conversation.tools.abandon();
  if (conversation.ending) to.ending(conversation.ending, session.resetsAt);
  for (const warning of log.warnings()) to.warn(warning);

  const id = header.id || (rolloutAt(file.path)?.threadId ?? basename(file.path));
  const times = { startedAt: timeOf(first, file), updatedAt: timeOf(last, file) };
  return { id, ...session, ...times, open: openTest(codexHome(options.env))(id), ...to.finish() };
}

export function readSession(path: string, options: ReadOptions): Promise<SessionReading> {
  return withTranscript(path, (file) => readFile(file, options));
}
