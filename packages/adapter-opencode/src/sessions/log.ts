// 1.x waits out a usage limit, however long, and records nothing in the session. Only its log has the error.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { asText, parseObject } from "@baton-handoff/core/kit";
import type { Failure } from "./endings.js";

/** The messages that Baton's plugin adds to the log. */
export const logMessages = { session: "baton session", retry: "baton retry" } as const;

const tailBytes = 2 ** 20;

type Entry = Partial<Record<string, string>>;

function readTail(path: string): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const bytes = Buffer.allocUnsafe(Math.min(size, tailBytes));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } catch {
    return Buffer.alloc(0);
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
  private tail: Buffer | undefined;

  constructor(dataDirectory: string) {
    this.path = join(dataDirectory, "log", "opencode.log");
  }

  /** The failure of the session's latest request, if that was made after `since` and has failed. */
  failure(session: string, since: number): Failure | undefined {
    const isRequest = ({ message = "", small }: Entry): boolean =>
      small !== "true" && (message.startsWith("stream") || message === logMessages.retry);
    const entry = this.findLast(
      ` session.id=${session}`,
      (one) => one["session.id"] === session && isRequest(one),
    );
    const message = entry?.["error.error"];
    const at = Date.parse(entry?.timestamp ?? "");
    if (!message || !(at >= since)) return undefined;
    // Only a 429 makes OpenCode wait for long.
    return entry.next ? { message, at, status: 429, waitMs: Number(entry.next) - at } : { message, at };
  }

  /** The session in which one of these processes last took a prompt. */
  sessionOf(pids: readonly number[]): string | undefined {
    const isTheirs = ({ pid }: Entry): boolean => pids.includes(Number(pid));
    return this.findLast(` message="${logMessages.session}"`, isTheirs)?.["session.id"];
  }

  /** `baton run` asks every few seconds, so only the lines that hold `text` are parsed. */
  private findLast(text: string, test: (entry: Entry) => boolean): Entry | undefined {
    this.tail ??= readTail(this.path);
    for (let rest = this.tail, at = rest.lastIndexOf(text); at >= 0; at = rest.lastIndexOf(text)) {
      const [start, end] = [rest.lastIndexOf("\n", at) + 1, rest.indexOf("\n", at)];
      const entry = parseLine(rest.toString("utf8", start, end < 0 ? undefined : end));
      if (test(entry)) return entry;
      rest = rest.subarray(0, start);
    }
    return undefined;
  }
}
