import { lineStart, type Transcript, visitLines } from "@baton-handoff/core/internal/kit/transcripts";
import { asNumber, parseObject } from "@baton-handoff/core/kit";
import { mayShapeTurns, speechOf } from "./prompts.js";
import { entryOf, kindAt } from "./records.js";

interface Turn {
  /** The first line that holds the prompt. */
  start: number;
  /** The line to take it from. */
  source: number;
  /** Whether a rollback counts it. A subagent's report, or a hook's, is a message in the user's role but no turn. */
  counts: boolean;
  isUsers: boolean;
}

/** Which lines of a rollout count, by index. */
export interface Turns {
  /** Those that hold a message in the user's role: one line for each message. */
  prompts: ReadonlySet<number>;
  /** How many of the user's turns were rolled back. */
  leftOut: number;
  /** How many come after the lines that were asked for. */
  beyond: number;
  /** Ask in the file's order. */
  isRolledBack(line: number): boolean;
}

/** Finds each prompt once, and the turns that a later `thread_rolled_back` dropped. */
export async function findTurns(
  file: Transcript,
  lineCount: number,
  onProgress: (share: number) => void,
): Promise<Turns> {
  const turns: Turn[] = [];
  const dropped: { start: number; end: number }[] = [];
  let leftOut = 0;
  let latest = { opening: "", kinds: [] as string[] };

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
    latest = { opening: "", kinds: [] };
  };

  const visit = (bytes: Buffer, line: number): void => {
    const start = lineStart(bytes);
    if (!mayShapeTurns(kindAt(start), start)) return;
    const entry = entryOf(parseObject(bytes) ?? {});
    if (entry.kind === "thread_rolled_back" && line < lineCount)
      rollBack(asNumber(entry.body.num_turns) ?? 0, line);
    const speech = speechOf(entry);
    if (!speech) return;
    const opening = speech.text.slice(0, 200);
    const startsTurn = speech.from === "user" || speech.from === "schedule" || entry.shown;
    const turn = turns.at(-1);
    const isTwin =
      turn &&
      !latest.kinds.includes(entry.kind) &&
      (opening === latest.opening || (line === turn.start + 1 && turn.isUsers === (speech.from === "user")));
    if (isTwin) {
      latest.kinds.push(entry.kind);
      if (entry.shown) turn.source = line;
      turn.counts ||= startsTurn;
    } else {
      turns.push({ start: line, source: line, counts: startsTurn, isUsers: speech.from === "user" });
      latest = { opening, kinds: [entry.kind] };
    }
  };
  await visitLines(file, visit, onProgress);

  dropped.reverse();
  return {
    leftOut,
    beyond: turns.filter(({ start, isUsers }) => isUsers && start >= lineCount).length,
    prompts: new Set(turns.map((turn) => turn.source)),
    isRolledBack(line) {
      while ((dropped.at(-1)?.end ?? Infinity) < line) dropped.pop();
      return (dropped.at(-1)?.start ?? Infinity) <= line;
    },
  };
}
