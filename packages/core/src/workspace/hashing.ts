import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";

/** A larger file is told apart by its size and time, not its contents. */
const maxHashedBytes = 16 * 2 ** 20;

export const deletedHash = "deleted";

/** Of what a sandbox has put over a path, which is nobody's work. */
export const maskedHash = "masked";

export interface Hashed {
  hash: string;
  modifiedAt: number;
}

export function hashOf(content: string | Buffer, length = 8): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

function stampOf(stats: Stats | undefined): string {
  return `${stats?.size} ${stats?.mtimeMs}`;
}

function contentOf(path: string, stats: Stats): string | Buffer {
  // Another repository's work is its own affair.
  if (stats.isDirectory()) return "directory";
  try {
    if (stats.isSymbolicLink()) return readlinkSync(path);
    return stats.isFile() && stats.size <= maxHashedBytes ? readFileSync(path) : stampOf(stats);
  } catch {
    return stampOf(stats);
  }
}

/** A sandbox guards a path by mounting /dev/null on it. From outside, that mount point is an empty read-only file. */
function isMask(stats: Stats): boolean {
  return stats.isCharacterDevice() || (stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0);
}

export function hashFile(root: string, path: string): Hashed {
  const absolute = join(root, path);
  const stats = statOf(absolute);
  if (!stats) return { hash: deletedHash, modifiedAt: 0 };
  if (isMask(stats)) return { hash: maskedHash, modifiedAt: 0 };
  return { hash: hashOf(contentOf(absolute, stats)), modifiedAt: stats.mtimeMs };
}

/** Many files as one, by name, size and time. */
export function hashFolder(root: string, paths: readonly string[]): Hashed {
  let modifiedAt = 0;
  const lines = paths.map((path) => {
    const stats = statOf(`${root}/${path}`);
    modifiedAt = Math.max(modifiedAt, stats?.mtimeMs ?? 0);
    return `${path} ${stampOf(stats)}`;
  });
  return { hash: hashOf(lines.join("\n")), modifiedAt };
}

/** One hash for a set of `[path, hash]` pairs, in any order. */
export function fingerprintOf(files: readonly (readonly [string, string])[]): string {
  if (files.length === 0) return "clean";
  const lines = files.map(([path, hash]) => `${path.normalize("NFC")}\0${hash}`);
  return hashOf(lines.sort().join("\n"), 16);
}
