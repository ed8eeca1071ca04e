import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { type Json, parseObject } from "../json.js";
import { chunksBackwards, splitLinesBackwards } from "./lines.js";

const maxLineBytes = 4 * 2 ** 20;
/** Past this a hook stays silent. The next answer from the model brings the figures back within reach. */
const maxTailBytes = 64 * 2 ** 20;

/**
 * The records of a JSONL file that contain one of `markers`, last first. Damaged and very long lines are
 * skipped, and a file that does not exist yet has none.
 */
export function* recordsFromEnd(
  path: string,
  markers: readonly string[],
  maxBytes: number = maxTailBytes,
): Generator<Json> {
  // Opening a pipe would wait for a writer.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const file = openSync(path, "r");
  const read = (buffer: Buffer, position: number): Buffer =>
    buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
  try {
    const chunks = chunksBackwards(read, fstatSync(file).size, maxBytes);
    for (const line of splitLinesBackwards(chunks, maxLineBytes)) {
      const record = markers.some((marker) => line.includes(marker)) && parseObject(line);
      if (record) yield record;
    }
  } finally {
    closeSync(file);
  }
}
