// A record's `cwd` follows the shell's `cd` as well as the session's own moves, and only the latter count.

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, posix, win32 } from "node:path";
import type { Transcript } from "@baton-handoff/core/internal/kit/transcripts";
import { asText, parseObject, tagText, valueAt } from "@baton-handoff/core/kit";

const moveMarks = ['"type":"relocated"', "<command-name>/cd<"].map((mark) => Buffer.from(mark));

/** A transcript may come from another platform. */
function isAtOrBelow(parent: string, child: string): boolean {
  const separator = parent.includes("\\") ? win32.sep : posix.sep;
  return child === parent || child.startsWith(parent.endsWith(separator) ? parent : parent + separator);
}

/** The directories from `child` upwards that lie below `parent`. */
function between(parent: string, child: string): string[] {
  const levels: string[] = [];
  for (let level = child; level.length > parent.length && !levels.includes(level); level = dirname(level)) {
    levels.push(level);
  }
  return levels;
}

function isLinkedWorktree(directory: string): boolean {
  try {
    return /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(join(directory, ".git"), "utf8").trim());
  } catch {
    return false;
  }
}

/** Where the session's last `/cd` took it. Empty when that is not spelled out, and undefined with no such move. */
function lastMove(file: Transcript): string | undefined {
  for (const line of file.lastLines()) {
    const record = moveMarks.some((mark) => line.includes(mark)) ? parseObject(line) : undefined;
    if (record?.type === "relocated") return asText(record.relocatedCwd);
    const text = record ? asText(record.content ?? valueAt(record.message, "content")) : "";
    if (text.startsWith("<command-") && tagText(text, "command-name") === "/cd")
      return tagText(text, "command-args");
  }
  return undefined;
}

/**
 * Where the session last worked, from where its first and last records stood. A move within one repository
 * takes a search of the file, which is made only when `thorough`.
 */
export function directoryOf(file: Transcript, first: string, last: string, thorough: boolean): string {
  if (last === first || !last) return first;
  const worktree = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/.exec(last)?.[0];
  if (worktree) return worktree;
  // Some versions move the file along with the session.
  const folder = basename(dirname(file.path));
  const filed = between("", last).find((level) => level.replace(/[^a-zA-Z0-9]/g, "-") === folder);
  if (filed && filed !== first) return filed;

  const isBelow = isAtOrBelow(first, last);
  const repository = between(isBelow ? first : "", last).find((level) => existsSync(join(level, ".git")));
  if (repository && isLinkedWorktree(repository) && !isAtOrBelow(repository, first)) return repository;
  const move = thorough || (isBelow && repository) ? lastMove(file) : undefined;
  if (move && isAtOrBelow(move, last)) return move.replace(/(?<=.)[\\/]$/, "");
  // The host takes a shell that strays outside the session's directories back, so outside means a move.
  return move !== undefined || !isBelow ? last : first;
}
