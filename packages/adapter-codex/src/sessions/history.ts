import {
  isBulky,
  isWhole,
  lineStart,
  type ReadingLog,
  type Transcript,
  tryTranscript,
  visitLines,
} from "@baton-handoff/core/internal/kit/transcripts";
import { asText, type Json } from "@baton-handoff/core/kit";
import { type Speech, speechOf } from "./prompts.js";
import { type Entry, entryOf, type Header, isNoise, kindAt, readHeader } from "./records.js";
import type { Rollout } from "./rollouts.js";
import { findRollbacks, noRollbacks, Twins } from "./turns.js";

export interface HistoryOptions {
  log: ReadingLog;
  /** The rollouts that a `history_base` may name. */
  others(): Rollout[];
  /** Gives a short record in place of a long line that need not be parsed. */
  skim?(start: string): Json | undefined;
  /** `speech` comes with just one of the entries that hold the same message. */
  onEntry(entry: Entry, speech: Speech | undefined, header: Header): Promise<void> | void;
  onProgress?(share: number): void;
}

const recordOpening = Buffer.from('{"timestamp":');

/** The number of lines in the prefix that a fork or a revert keeps. Ordinals outlast a change of line ends. */
function countKept(
  file: Transcript,
  { endOrdinal, endByte = Infinity }: NonNullable<Header["base"]>,
): number {
  let count = 0;
  let bytes = 0;
  for (const line of file.lines()) {
    const ordinal = /"ordinal": ?(\d+)/.exec(lineStart(line))?.[1];
    if (ordinal && endOrdinal !== undefined ? Number(ordinal) >= endOrdinal : bytes >= endByte) break;
    bytes += line.length + 1;
    count++;
  }
  return count;
}

/** Returns how many of the user's turns were left out. */
async function readBase(header: Header, options: HistoryOptions, seen: string[]): Promise<number> {
  const { base } = header;
  if (!base) return 0;
  const rollout = options.others().find(({ rolloutId }) => rolloutId === base.id);
  const read = async (file: Transcript): Promise<number | undefined> => {
    const baseHeader = readHeader(file);
    const part = { lineCount: countKept(file, base), isReverted: baseHeader?.id === header.id };
    return baseHeader && readHistory(file, baseHeader, options, part, [...seen, base.id]);
  };
  const leftOut = rollout && !seen.includes(base.id) ? await tryTranscript(rollout.path, read) : undefined;
  if (leftOut === undefined)
    options.log.warn(
      "The start of this thread is in another rollout, which is missing or unreadable, so its earlier turns are left out.",
    );
  return leftOut ?? 0;
}

/**
 * Visits a thread's live entries in order, starting in the rollouts that it was forked or reverted from.
 * Returns how many of the user's turns were taken back.
 */
export async function readHistory(
  file: Transcript,
  header: Header,
  options: HistoryOptions,
  { lineCount, isReverted } = { lineCount: Infinity, isReverted: false },
  seen: string[] = [],
): Promise<number> {
  const { log, onEntry, onProgress } = options;
  const earlier = await readBase(header, { ...options, onProgress: () => onProgress?.(0) }, seen);
  const needsTurns = isReverted || file.mayHold("thread_rolled_back");
  const rollbacks = needsTurns ? await findRollbacks(file, lineCount, () => onProgress?.(0)) : noRollbacks;
  let twins = new Twins();
  /** The model's copy of a message waits for the one that the user was shown, which is free of additions. */
  let held: { entry: Entry; speech: Speech } | undefined;

  const take = (record: Json, line: number): Promise<void> | void => {
    const entry = entryOf(record);
    const speech = speechOf(entry);
    const repeats = speech !== undefined && twins.repeats(entry, speech, line);
    const replaces = held !== undefined && repeats;
    if (held) onEntry(held.entry, replaces ? undefined : held.speech, header);
    held = speech && !repeats && !entry.shown ? { entry, speech } : undefined;
    if (!held) return onEntry(entry, repeats && !replaces ? undefined : speech, header);
  };
  const takeAll = async (records: Json[], line: number): Promise<void> => {
    for (const record of records) await take(record, line);
  };
  const visit = (line: Buffer, index: number): Promise<void> | void => {
    if (index >= lineCount) return;
    if (rollbacks.isRolledBack(index)) {
      twins = new Twins();
      return;
    }
    const start = lineStart(line);
    if (isNoise(kindAt(start)) && isWhole(line, recordOpening)) return;
    // The last records are always parsed, as they date the session and hold its last result.
    const standIn = file.share < 1 && isBulky(line) && options.skim?.(start);
    const records = standIn && isWhole(line, recordOpening) ? [standIn] : log.records(line);
    return records.length === 1 ? take(records[0] as Json, index) : takeAll(records, index);
  };
  await visitLines(file, visit, onProgress);
  if (held) await onEntry(held.entry, held.speech, header);
  return earlier + rollbacks.leftOut + (isReverted ? rollbacks.beyond : 0);
}

/** Tells a forked subagent's own entries from the copy of its parent's history that comes before them. */
export function ownEntryTest(header: Header): (entry: Entry, source: Header) => boolean {
  let copied = false;
  return ({ kind, body }, source) => {
    if (source.id !== header.id) return false;
    if (kind === "session_meta") copied = body.id !== header.id;
    // Thread and turn ids both grow with time.
    if (kind === "task_started" && asText(body.turn_id) > header.id) copied = false;
    return !copied;
  };
}
