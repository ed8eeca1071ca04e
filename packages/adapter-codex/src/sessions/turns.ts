import {
  lastRecordIn,
  lineStart,
  type Transcript,
  visitLines,
} from "@baton-handoff/core/internal/kit/transcripts";
import { asNumber } from "@baton-handoff/core/kit";
import { mayShapeTurns, type Speech, speechOf } from "./prompts.js";
import { type Entry, entryOf, kindAt } from "./records.js";

/** Most messages in the user's role are recorded twice: as the model got them, and as the user was shown them. */
export class Twins {
  private latest: { line: number; opening: string; isUsers: boolean; kinds: string[] } | undefined;

  /** Whether this entry repeats the latest message. Ask of each, in the file's order. */
  repeats({ kind }: Entry, speech: Speech, line: number): boolean {
    const { latest } = this;
    const [opening, isUsers] = [speech.text.slice(0, 200), speech.from === "user"];
    const isAlike = opening === latest?.opening || (isUsers === latest?.isUsers && line === latest.line + 1);
    const isTwin = latest !== undefined && isAlike && !latest.kinds.includes(kind);
    if (isTwin) latest.kinds.push(kind);
    else this.latest = { line, opening, isUsers, kinds: [kind] };
    return isTwin;
  }
}

interface Turn {
  /** The first line that holds its message. */
  start: number;
  /** Whether a rollback counts it. A subagent's report, or a hook's, is a message in the user's role but no turn. */
  counts: boolean;
  isUsers: boolean;
}

export interface Rollbacks {
  /** How many of the user's turns were rolled back. */
  leftOut: number;
  /** How many come after the lines that were asked for. */
  beyond: number;
  /** Ask in the file's order. */
  isRolledBack(line: number): boolean;
}

export const noRollbacks: Rollbacks = { leftOut: 0, beyond: 0, isRolledBack: () => false };

/** Finds the turns in the first `lineCount` lines that a later `thread_rolled_back` dropped. */
export async function findRollbacks(
  file: Transcript,
  lineCount: number,
  onProgress: () => void,
): Promise<Rollbacks> {
  const turns: Turn[] = [];
  const dropped: { start: number; end: number }[] = [];
  let twins = new Twins();
  let leftOut = 0;

  const rollBack = (count: number, end: number): void => {
    let start = end;
    for (let left = count; left > 0 && turns.length > 0; ) {
      const turn = turns.pop() as Turn;
      start = turn.start;
      if (turn.counts) left--;
      if (turn.isUsers) leftOut++;
    }
    while ((dropped.at(-1)?.start ?? -1) >= start) dropped.pop();
    dropped.push({ start, end });
    twins = new Twins();
  };

  const visit = (bytes: Buffer, line: number): void => {
    const start = lineStart(bytes);
    if (!mayShapeTurns(kindAt(start), start)) return;
    const entry = entryOf(lastRecordIn(bytes) ?? {});
    if (entry.kind === "thread_rolled_back" && line < lineCount)
      rollBack(asNumber(entry.body.num_turns) ?? 0, line);
    const speech = speechOf(entry);
    if (!speech) return;
    const counts = speech.from === "user" || speech.from === "schedule" || entry.shown;
    const turn = twins.repeats(entry, speech, line) ? turns.at(-1) : undefined;
    if (turn) turn.counts ||= counts;
    else turns.push({ start: line, counts, isUsers: speech.from === "user" });
  };
  await visitLines(file, visit, onProgress);

  dropped.reverse();
  return {
    leftOut,
    beyond: turns.filter(({ start, isUsers }) => isUsers && start >= lineCount).length,
    isRolledBack(line) {
      while ((dropped.at(-1)?.end ?? Infinity) < line) dropped.pop();
      return (dropped.at(-1)?.start ?? Infinity) <= line;
    },
  };
}
