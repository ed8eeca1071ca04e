import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";

/** A larger file is told apart by its size and time, not its contents. */
const maxHashedBytes = 16 * 2 ** 20;

export const deletedHash = "deleted";

/** The hash of a path that a sandbox has masked, which is nobody's work. */
export const maskedHash = "masked";

/** Starts a fingerprint of contents and modes. The first release wrote bare ones, of contents alone. */
export const fingerprintMark = "v2-";

export interface Hashed {
  /** A short hash of the contents and the mode. */
  hash: string;
  /** Milliseconds since the epoch; 0 for a deleted file. */
  modifiedAt: number;
  /** For a text file with CRLF, which `hash` reads as LF: a hash of its bytes as they are. */
  exactHash?: string;
}

export type FileHash = readonly [path: string, hash: string];

export function hashOf(content: string | Buffer, length = 8): string {
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** `a` and `a/b`, for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const names = path.split("/").slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join("/"));
}

/** What is at a path of the tree. Nothing is, where a link or a file stands in place of a folder above it. */
export function statInTree(root: string, path: string): Stats | undefined {
  const isReached = foldersAbove(path).every((folder) => statOf(join(root, folder))?.isDirectory());
  return isReached ? statOf(join(root, path)) : undefined;
}

function stampOf(stats: Stats | undefined): string {
  return `${stats?.size} ${stats?.mtimeMs}`;
}

/** A file's bytes or a link's target. For anything else, text that stands for it. */
export function contentOf(path: string, stats: Stats): string | Buffer {
  // Git lists a folder only when it is another repository, whose files are not this one's work.
  if (stats.isDirectory()) return "directory";
  try {
    if (stats.isSymbolicLink()) return readlinkSync(path);
    return stats.isFile() && stats.size <= maxHashedBytes ? readFileSync(path) : stampOf(stats);
  } catch {
    return stampOf(stats);
  }
}

/** A sandbox guards a path by mounting /dev/null on it. From outside, that mount point is an empty read-only file. */
export function isMask(stats: Stats): boolean {
  return stats.isCharacterDevice() || (stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0);
}

export function gitModeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return "120000";
  return stats.isFile() && stats.mode & 0o100 ? "100755" : "100644";
}

/** Checkouts of one commit differ in line endings, so those are kept out of `hash`. `mode` overrides the disk's. */
export function hashFile(root: string, path: string, mode?: string): Hashed {
  const absolute = join(root, path);
  const stats = statOf(absolute);
  if (!stats) return { hash: deletedHash, modifiedAt: 0 };
  if (isMask(stats)) return { hash: maskedHash, modifiedAt: 0 };
  const content = contentOf(absolute, stats);
  const hasCrlf = typeof content !== "string" && content.includes("\r\n") && !content.includes(0);
  const hash = createHash("sha256").update(mode ?? gitModeOf(stats));
  if (hasCrlf) hash.update(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  else hash.update(content);
  const exactHash = hasCrlf ? hashOf(content) : undefined;
  return { hash: hash.digest("hex").slice(0, 6), modifiedAt: stats.mtimeMs, exactHash };
}

/** Many files as one, by name, size and time. */
export function stampFolder(root: string, paths: readonly string[]): Hashed {
  let modifiedAt = 0;
  const lines = paths.map((path) => {
    const stats = statOf(`${root}/${path}`);
    modifiedAt = Math.max(modifiedAt, stats?.mtimeMs ?? 0);
    return `${path} ${stampOf(stats)}`;
  });
  return { hash: hashOf(lines.join("\n")), modifiedAt };
}

/** One hash for a set of files, in any order. */
export function hashOfFiles(files: readonly FileHash[], length: number): string {
  const lines = files.map(([path, hash]) => `${path.normalize("NFC")}\0${hash}`);
  return hashOf(lines.sort().join("\n"), length);
}

export function fingerprintOf(files: readonly FileHash[]): string {
  return files.length === 0 ? "clean" : fingerprintMark + hashOfFiles(files, 12);
}
