import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "../../adapter/index.js";
import { entriesOf, maxDocumentBytes } from "../../system/index.js";

export const maxFrontmatterBytes: number = 16 * 1024;
const maxFrontmatterLines = 64;
export const firstReadBytes = 2048;

const markdownNames = /\.(md|markdown)$/i;
const opening = /^\uFEFF?\s*---[ \t]*\r?\n/;
const closing = /\n---[ \t]*\r?(?:\n|$)/;
const ownOpening = '---\nartifact_contract: "ce-handoff/v1"\nbaton_format: 1\n';
const usualClosing = Buffer.from("\n---\n");

const buffer = Buffer.allocUnsafe(maxFrontmatterBytes);

/** The regular files of a location. Links are never followed, so nothing leads out of it. */
export function scanLocation(location: Location): string[] {
  const { directory, names = markdownNames, depth = 0 } = location;
  return entriesOf(directory).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (entry.isFile()) return names.test(entry.name) ? [path] : [];
    const descends = entry.isDirectory() && depth > 0 && !["node_modules", ".git"].includes(entry.name);
    return descends ? scanLocation({ ...location, directory: path, depth: depth - 1 }) : [];
  });
}

function hasTooManyLines(text: string): boolean {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines > maxFrontmatterLines;
}

/** A file's frontmatter with its fences, if that closes within the bounds. The body is never returned. */
export function readHead(path: string): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    for (const size of [firstReadBytes, maxFrontmatterBytes]) {
      const length = readSync(descriptor, buffer, 0, size, 0);
      // Decoding the body too would take longer than the read.
      const fence = buffer.indexOf(usualClosing, 8);
      const text = buffer.toString(
        "utf8",
        0,
        Math.min(length, fence < 0 ? length : fence + usualClosing.length),
      );
      // Baton keeps its own frontmatter within the bounds, and checking them is a tenth of a listing.
      if (fence >= 0 && fence < length && text.startsWith(ownOpening)) return text;
      const start = opening.exec(text)?.[0].length;
      if (start === undefined) return undefined;
      const end = closing.exec(text.slice(start - 1));
      if (end) {
        const head = text.slice(0, start - 1 + end.index + end[0].length);
        return hasTooManyLines(head.trim()) ? undefined : head;
      }
      if (length < size) return undefined;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** What follows a file's frontmatter. Empty when the file cannot be read, or is too large to be a handoff. */
export function readAfterHead(path: string): string {
  try {
    if (statSync(path).size > maxDocumentBytes) return "";
    return readFileSync(path, "utf8").slice(readHead(path)?.length);
  } catch {
    return "";
  }
}
