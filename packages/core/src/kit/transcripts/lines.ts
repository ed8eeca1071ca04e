import { LongLine } from "./long-line.js";

/** Under 4 KiB, so that it comes from Node's pool. */
export const firstChunkBytes = 4000;
export const maxChunkBytes = 262_144;
const lineFeed = 10;
const space = 32;
const maxWholeLineBytes = 2 ** 20;

/** The line without a BOM or the blanks around it; undefined when nothing is left. */
function trimLine(bytes: Buffer, from = 0, to = bytes.length): Buffer | undefined {
  let start = bytes[from] === 0xef && bytes[from + 1] === 0xbb && bytes[from + 2] === 0xbf ? from + 3 : from;
  let end = to;
  while (start < end && (bytes[start] as number) <= space) start++;
  while (start < end && (bytes[end - 1] as number) <= space) end--;
  return start < end ? bytes.subarray(start, end) : undefined;
}

/** A line that spans chunks. */
class PartialLine {
  private pieces: Buffer[] = [];
  private size = 0;
  private long: LongLine | undefined;

  push(piece: Buffer): void {
    this.size += piece.length;
    if (this.size <= maxWholeLineBytes) {
      this.pieces.push(Buffer.from(piece));
      return;
    }
    this.long ??= new LongLine();
    for (const next of [...this.pieces.splice(0), piece]) this.long.push(next);
  }

  finish(): Buffer | undefined {
    return trimLine(this.long?.finish() ?? Buffer.concat(this.pieces));
  }
}

/** The lines that are not blank. Each is valid until the next is asked for, as chunks share memory. */
export function* splitLines(chunks: Iterable<Buffer>): Generator<Buffer> {
  let partial: PartialLine | undefined;
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(lineFeed); end >= 0; end = chunk.indexOf(lineFeed, start)) {
      partial?.push(chunk.subarray(start, end));
      const line = partial ? partial.finish() : trimLine(chunk, start, end);
      partial = undefined;
      start = end + 1;
      if (line) yield line;
    }
    if (start < chunk.length) {
      partial ??= new PartialLine();
      partial.push(chunk.subarray(start));
    }
  }
  const last = partial?.finish();
  if (last) yield last;
}

/** The same, last line first, from chunks that run backwards. A line over `maxLineBytes` is passed over. */
export function* splitLinesBackwards(chunks: Iterable<Buffer>, maxLineBytes = Infinity): Generator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer): void => {
    size += piece.length;
    pieces = size > maxLineBytes ? [] : [piece, ...pieces];
  };
  const finish = (): Buffer | undefined => {
    const line = trimLine(pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces));
    pieces = [];
    size = 0;
    return line;
  };
  for (const chunk of chunks) {
    for (let end = chunk.length; end > 0; ) {
      const start = chunk.lastIndexOf(lineFeed, end - 1);
      add(chunk.subarray(start + 1, end));
      end = start;
      const line = start < 0 ? undefined : finish();
      if (line) yield line;
    }
  }
  const first = finish();
  if (first) yield first;
}

/** Up to `maxBytes` before `end`, in growing chunks. `read` fills a buffer from a position in the file. */
export function* chunksBackwards(
  read: (buffer: Buffer, position: number) => Buffer,
  end: number,
  maxBytes: number,
): Generator<Buffer> {
  const floor = Math.max(0, end - maxBytes);
  for (let position = end, wanted = firstChunkBytes; position > floor; wanted *= 4) {
    const length = Math.min(wanted, maxChunkBytes, position - floor);
    position -= length;
    yield read(Buffer.allocUnsafe(length), position);
  }
}
