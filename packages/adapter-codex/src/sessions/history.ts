import { asText, type Json } from "@baton-handoff/core/internal/kit";
import {
  isBulky,
  lineStart,
  type ReadingLog,
  type Transcript,
  tryTranscript,
  visitLines,
} from "@baton-handoff/core/internal/kit/transcripts";
import { type Entry, entryOf, type Header, isNoise, kindAt, readHeader } from "./records.js";
import type { Rollout } from "./rollouts.js";
import { findTurns } from "./turns.js";

export interface HistoryOptions {
  log: ReadingLog;
  /** The rollouts that a `history_base` may name. */
  others(): Rollout[];
  /** Gives a short record in place of a long line that need not be parsed. */
  skim?(start: string): Json | undefined;
  onEntry(entry: Entry, isPrompt: boolean, header: Header): Promise<void> | void;
  onProgress?(share: number): void;
}

/** The share of the time that finding the turns takes. */
const firstPass = 0.2;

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

async function readBase(header: Header, options: HistoryOptions, seen: string[]): Promise<void> {
  const { base } = header;
  if (!base) return;
  const rollout = options.others().find(({ rolloutId }) => rolloutId === base.id);
  const found =
    rollout &&
    !seen.includes(base.id) &&
    (await tryTranscript(rollout.path, async (file) => {
      const baseHeader = readHeader(file);
      if (baseHeader) await readHistory(file, baseHeader, options, countKept(file, base), [...seen, base.id]);
      return baseHeader;
    }));
  if (!found)
    options.log.warn(
      "The start of this thread is in another rollout, which is missing or unreadable, so its earlier turns are left out.",
    );
}

/** Visits a thread's live entries in order, starting in the rollouts that it was forked or reverted from. */
export async function readHistory(
  file: Transcript,
  header: Header,
  options: HistoryOptions,
  lineCount: number = Infinity,
  seen: string[] = [],
): Promise<void> {
  const { log, onEntry, onProgress } = options;
  await readBase(header, { ...options, onProgress: () => onProgress?.(0) }, seen);
  const turns = await findTurns(file, lineCount, (share) => onProgress?.(share * firstPass));
  const visit = (line: Buffer, index: number): Promise<void> | void => {
    if (index >= lineCount) return;
    const start = lineStart(line);
    if (isNoise(kindAt(start)) || turns.isRolledBack(index)) return log.skip(line);
    // The last records are always parsed, as they date the session.
    const record = (file.share < 1 && isBulky(line) && options.skim?.(start)) || log.parse(line);
    if (record) return onEntry(entryOf(record), turns.prompts.has(index), header);
  };
  await visitLines(file, visit, (share) => onProgress?.(firstPass + share * (1 - firstPass)));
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
