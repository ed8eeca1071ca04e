// A listing of the newest few sessions need not read the other thousands.

import { closeSync, constants, openSync, readSync, statSync } from "node:fs";

const tail = Buffer.allocUnsafe(4096);
const isoTime = /^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/;

function statOf(path: string): { mtimeMs: number; size: number } {
  try {
    // Thousands of whole results would be kept, each with four dates.
    const { mtimeMs, size } = statSync(path);
    return { mtimeMs, size };
  } catch {
    // It comes first, and the listing says what is wrong with it.
    return { mtimeMs: Number.MAX_SAFE_INTEGER, size: 0 };
  }
}

/** The latest time in the file's last whole lines, in ISO 8601. */
function lastTimeIn(path: string, size: number): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const start = Math.max(0, size - tail.length);
    const text = tail.toString("latin1", 0, readSync(file, tail, 0, tail.length, start));
    const from = start === 0 ? 0 : text.indexOf("\n") + 1 || text.length;
    let latest: string | undefined;
    // Finding each time by its end is several times quicker than a search for the pattern.
    for (let end = text.indexOf('Z"', from); end >= 0; end = text.indexOf('Z"', end + 2)) {
      const time = text.slice(end - 23, end + 1);
      if ((!latest || time > latest) && isoTime.test(time)) latest = time;
    }
    return latest;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/**
 * The files that may hold one of the `limit` newest sessions, given those that were `found` so far. No session
 * is newer than its file. Files that were copied are newer than their sessions, and then their ends are looked at.
 */
export function* mayBeNewest<File extends { path: string }>(
  files: readonly File[],
  limit: number,
  found: readonly { updatedAt: string }[],
): Generator<File> {
  const dated = files.map((file) => ({ file, stats: statOf(file.path) }));
  let counted = 0;
  let cutoff: string | undefined;
  let cutoffMs = Number.NaN;
  for (const { file, stats } of dated.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    if (found.length >= limit && found.length > counted) {
      counted = found.length;
      cutoff = found
        .map(({ updatedAt }) => updatedAt)
        .sort()
        .at(-limit);
      cutoffMs = Date.parse(cutoff ?? "");
    }
    if (stats.mtimeMs <= cutoffMs) return;
    const time = cutoff && lastTimeIn(file.path, stats.size);
    if (!cutoff || !time || time > cutoff) yield file;
  }
}
