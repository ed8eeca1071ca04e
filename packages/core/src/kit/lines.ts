import { LongLine } from "./long-line.js";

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

/** The same, last line first, from chunks that run backwards. The first line may lack its start. */
export function* splitLinesBackwards(chunks: Iterable<Buffer>): Generator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for (const chunk of chunks) {
    const bytes = rest.length > 0 ? Buffer.concat([chunk, rest]) : chunk;
    let end = bytes.length;
    while (end > 0) {
      const start = bytes.lastIndexOf(lineFeed, end - 1);
      if (start < 0) break;
      const line = trimLine(bytes, start + 1, end);
      end = start;
      if (line) yield line;
    }
    rest = bytes.subarray(0, end);
  }
  const first = trimLine(rest);
  if (first) yield first;
}
