import { asNumber, parseObject } from "@baton-handoff/core/internal/kit";
import { lineStart, type Transcript, visitLines } from "@baton-handoff/core/internal/kit/transcripts";
import { mayShapeTurns, promptOf } from "./prompts.js";
import { entryOf, kindAt } from "./records.js";

interface Turn {
  /** The first line that holds the prompt. */
  start: number;
  /** The line to take it from. */
  source: number;
}

/** Which lines of a rollout count, by index. */
export interface Turns {
  prompts: ReadonlySet<number>;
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
  let latest = { opening: "", kinds: [] as string[] };

  const rollBack = (count: number, end: number): void => {
    const start = turns.splice(Math.max(0, turns.length - count))[0]?.start ?? end;
    while ((dropped.at(-1)?.start ?? -1) >= start) dropped.pop();
    dropped.push({ start, end });
    latest = { opening: "", kinds: [] };
  };

  const visit = (bytes: Buffer, line: number): void => {
    const start = lineStart(bytes);
    if (line >= lineCount || !mayShapeTurns(kindAt(start), start)) return;
    const entry = entryOf(parseObject(bytes) ?? {});
    if (entry.kind === "thread_rolled_back") rollBack(asNumber(entry.body.num_turns) ?? 0, line);
    const opening = promptOf(entry).slice(0, 200);
    if (!opening) return;
    const turn = turns.at(-1);
    const isTwin =
      turn && !latest.kinds.includes(entry.kind) && (opening === latest.opening || line === turn.start + 1);
    if (isTwin) {
      latest.kinds.push(entry.kind);
      if (entry.shown) turn.source = line;
    } else {
      turns.push({ start: line, source: line });
      latest = { opening, kinds: [entry.kind] };
    }
  };
  await visitLines(file, visit, onProgress);

  dropped.reverse();
  return {
    prompts: new Set(turns.map((turn) => turn.source)),
    isRolledBack(line) {
      while ((dropped.at(-1)?.end ?? Infinity) < line) dropped.pop();
      return (dropped.at(-1)?.start ?? Infinity) <= line;
    },
  };
}
