import { createReadStream } from "node:fs";
import { BatonError, fileError } from "../index.js";

/** The largest handoff document that Baton reads. */
export const maxDocumentBytes: number = 1024 * 1024;

/** Strict UTF-8, with any BOM kept. `name` is what messages call the input. */
function decodeText(bytes: Uint8Array, name: string): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    // UTF-16 without its mark passes for UTF-8, and would hide every secret from redaction.
    if (!/(?:\w\0){4}/.test(text)) return text;
  } catch {
    // The decoder's message adds nothing.
  }
  throw new BatonError("not-utf8", `${name} is not UTF-8 text. Save it as UTF-8 and try again.`);
}

/** Reads a stream whole, and stops as soon as it passes the limit. */
export async function readStreamText(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  maxBytes: number = maxDocumentBytes,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new BatonError("too-large", `${name} is larger than the limit of ${maxBytes / 2 ** 20} MiB.`);
    }
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), name);
}

export async function readFileText(path: string, maxBytes: number = maxDocumentBytes): Promise<string> {
  try {
    return await readStreamText(createReadStream(path), path, maxBytes);
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

/** Text saved from a terminal carries these around its headings. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escape character is what is matched
const colourCodes = /\u001B\[[\d;]{0,40}m/g;

/** Removes the differences that editors and terminals make: a BOM, line ends, colour codes and blank lines on top. */
export function normalizeDocument(text: string): string {
  const unix = text
    .replace(/^\uFEFF/, "")
    .replace(colourCodes, "")
    .replace(/\r\n?/g, "\n");
  return unix.slice(unix.lastIndexOf("\n", Math.max(0, unix.search(/\S/))) + 1);
}
