import { Decompress } from "fzstd";
import { BatonError } from "../../system/index.js";

// Small steps bound the memory that one step of a highly compressed file can take.
const stepBytes = 1024;

/** Decompresses a Zstandard stream. One that was cut short gives what it has. */
export function* decompress(chunks: Iterable<Buffer>, path: string): Generator<Buffer> {
  const blocks: Buffer[] = [];
  const stream = new Decompress((block) =>
    blocks.push(Buffer.from(block.buffer, block.byteOffset, block.length)),
  );
  for (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += stepBytes) {
      try {
        stream.push(Uint8Array.from(chunk.subarray(start, start + stepBytes)));
      } catch (cause) {
        throw new BatonError("unreadable", `Cannot read ${path}: it is not valid Zstandard data.`, { cause });
      }
      yield* blocks.splice(0);
    }
  }
}
