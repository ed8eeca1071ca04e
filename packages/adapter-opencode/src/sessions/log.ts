// 1.x waits out a usage limit, however long, and records nothing in the session. Only its log has the error.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { asText, parseObject } from "@baton-handoff/core/kit";
import type { Failure } from "./endings.js";

/** The messages that Baton's plugin adds to the log. */
export const logMessages = { session: "baton session", retry: "baton retry" } as const;

const tailBytes = 2 ** 20;

type Entry = Partial<Record<string, string>>;

function readTail(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, tailBytes));
    return bytes.toString("utf8", 0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** A line is `key=value` pairs, and a value with a space is a JSON string. */
function parseLine(line: string): Entry {
  const pairs = line.slice(0, 8000).matchAll(/(?:^| )([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)/g);
  const unquoted = (value: string): string =>
    value.startsWith('"') ? asText(parseObject(`{"value":${value}}`)?.value) : value;
  return Object.fromEntries(Array.from(pairs, ([, key, value = ""]) => [key, unquoted(value)]));
}

/** The end of OpenCode's log, which is read when it is first needed. */
export class Log {
  private readonly path: string;
  private parsed: Entry[] | undefined;

  constructor(dataDirectory: string) {
    this.path = join(dataDirectory, "log", "opencode.log");
  }

  /** The failure of the session's latest request, if that was made after `since` and has failed. */
  failure(session: string, since: number): Failure | undefined {
    const entry = this.entries().findLast(
      (one) => one["session.id"] === session && one.small !== "true" && one.message !== logMessages.session,
    );
    const message = entry?.["error.error"];
    const at = Date.parse(entry?.timestamp ?? "");
    return message && at >= since ? { message, at, waitMs: Number(entry.next) - at || undefined } : undefined;
  }

  /** The session in which one of these processes last took a prompt. */
  sessionOf(pids: readonly number[]): string | undefined {
    const isTheirs = ({ message, pid }: Entry): boolean =>
      message === logMessages.session && pids.includes(Number(pid));
    return this.entries().findLast(isTheirs)?.["session.id"];
  }

  private entries(): Entry[] {
    this.parsed ??= readTail(this.path)
      .split("\n")
      .filter((line) => / message=(?:"?stream|"baton )/.test(line))
      .map(parseLine);
    return this.parsed;
  }
}
