import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";

const chunkBytes = 64 * 1024;
const maxLineBytes = 4 * 2 ** 20;
/** Past this a hook stays silent. The next answer from the model brings the figures back within reach. */
const maxTailBytes = 64 * 2 ** 20;
const lineFeed = 10;

function* linesFromEnd(file: number): Generator<Buffer> {
  const { size } = fstatSync(file);
  let pieces: Buffer[] = [];
  let pending = 0;
  for (let position = size; position > 0 && size - position < maxTailBytes; ) {
    let chunk = Buffer.allocUnsafe(Math.min(chunkBytes, position));
    position -= chunk.length;
    chunk = chunk.subarray(0, readSync(file, chunk, 0, chunk.length, position));
    for (;;) {
      const lineBreak = chunk.lastIndexOf(lineFeed);
      pending += chunk.length - lineBreak - 1;
      pieces = pending > maxLineBytes ? [] : [chunk.subarray(lineBreak + 1), ...pieces];
      if (lineBreak < 0 && position > 0) break;
      yield Buffer.concat(pieces);
      pieces = [];
      pending = 0;
      if (lineBreak < 0) break;
      chunk = chunk.subarray(0, lineBreak);
    }
  }
}

function parseRecord(line: Buffer): object | undefined {
  try {
    const record: unknown = JSON.parse(line.toString());
    return typeof record === "object" && record !== null ? record : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The records of a JSONL file that contain one of `markers`, last first. Damaged and very long lines are
 * skipped, and a file that does not exist yet has none.
 */
export function* recordsFromEnd(path: string, markers: readonly string[]): Generator<object> {
  if (!existsSync(path)) return;
  const file = openSync(path, "r");
  try {
    for (const line of linesFromEnd(file)) {
      const record = markers.some((marker) => line.includes(marker)) && parseRecord(line);
      if (record) yield record;
    }
  } finally {
    closeSync(file);
  }
}
