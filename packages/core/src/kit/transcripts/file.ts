import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { BatonError, fileError } from "../../system/index.js";
import { chunksBackwards, firstChunkBytes, maxChunkBytes, splitLines, splitLinesBackwards } from "./lines.js";

const tailBytes = 16 * 2 ** 20;
const maxCompressedBytesForTail = 2 ** 20;

type Decompress = (chunks: Iterable<Buffer>, path: string) => Iterable<Buffer>;

/** The lines of a transcript. Each is valid until the next is asked for. */
export interface Transcript {
  readonly path: string;
  readonly size: number;
  readonly modifiedAt: Date;
  /** How far the latest `lines()` has got, from 0 to 1. */
  readonly share: number;
  /** Long strings in lines over 1 MiB lose their middle. */
  lines(maxBytes?: number): Iterable<Buffer>;
  /** The lines of the 16 MiB before `end`, last first. A compressed file has to be small to have any. */
  lastLines(end?: number): Iterable<Buffer>;
  /** False when a quick search shows that the file lacks this text. */
  mayHold(text: string): boolean;
}

/** An open JSONL file, plain or `.zst`. It stays the size it had when opened, however it grows. */
class TranscriptFile implements Transcript {
  readonly path: string;
  readonly size: number;
  readonly modifiedAt: Date;
  share = 0;
  private readonly descriptor: number;
  private readonly decompress: Decompress | undefined;

  constructor(path: string, descriptor: number, decompress?: Decompress) {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? "a directory" : "not a regular file";
      throw new BatonError("unreadable", `Cannot read ${path}: it is ${kind}. Name a transcript file.`);
    }
    this.path = path;
    this.size = stats.size;
    this.modifiedAt = stats.mtime;
    this.descriptor = descriptor;
    this.decompress = decompress;
  }

  lines(maxBytes: number = this.size): Generator<Buffer> {
    const chunks = this.chunks(Math.min(maxBytes, this.size));
    return splitLines(this.decompress?.(chunks, this.path) ?? chunks);
  }

  lastLines(end: number = Infinity): Generator<Buffer> {
    if (!this.decompress) {
      const read = (buffer: Buffer, position: number): Buffer => this.fill(buffer, position);
      return splitLinesBackwards(chunksBackwards(read, Math.min(end, this.size), tailBytes));
    }
    const tail: Buffer[] = [];
    let position = 0;
    for (const block of this.decompress(
      this.chunks(this.size > maxCompressedBytesForTail ? 0 : this.size),
      this.path,
    )) {
      tail.unshift(Buffer.from(block.subarray(0, end - position)));
      tail.splice(8);
      position += block.length;
      if (position >= end) break;
    }
    return splitLinesBackwards(tail);
  }

  mayHold(text: string): boolean {
    if (this.decompress) return true;
    const buffer = Buffer.allocUnsafe(maxChunkBytes);
    // The chunks overlap, so that the text cannot fall between two.
    for (let position = 0; position < this.size; position += maxChunkBytes - Buffer.byteLength(text)) {
      if (this.fill(buffer, position).includes(text)) return true;
    }
    return false;
  }

  private *chunks(end: number): Generator<Buffer> {
    let buffer = Buffer.allocUnsafe(firstChunkBytes);
    for (let position = 0; position < end; ) {
      if (position > 0 && buffer.length < maxChunkBytes) buffer = Buffer.allocUnsafe(buffer.length * 4);
      const chunk = this.fill(buffer.subarray(0, end - position), position);
      if (chunk.length === 0) return;
      position += chunk.length;
      this.share = position / this.size;
      yield chunk;
    }
  }

  private fill(buffer: Buffer, position: number): Buffer {
    try {
      return buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, position));
    } catch (cause) {
      throw fileError("read", this.path, cause);
    }
  }
}

function open(path: string): number {
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

export async function withTranscript<T>(path: string, use: (file: Transcript) => T | Promise<T>): Promise<T> {
  const zstd = path.endsWith(".zst") ? await import("./zstd.js") : undefined;
  const descriptor = open(path);
  try {
    return await use(new TranscriptFile(path, descriptor, zstd?.decompress));
  } finally {
    closeSync(descriptor);
  }
}

/** The lines of a file that is not compressed, which stays open until they have all been taken. */
export function* linesOf(path: string): Generator<Buffer> {
  const descriptor = open(path);
  try {
    yield* new TranscriptFile(path, descriptor).lines();
  } finally {
    closeSync(descriptor);
  }
}

/** As `withTranscript`, for a file that can be done without: undefined when it cannot be read. */
export async function tryTranscript<T>(
  path: string,
  use: (file: Transcript) => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await withTranscript(path, use);
  } catch (error) {
    if (error instanceof BatonError) return undefined;
    throw error;
  }
}
