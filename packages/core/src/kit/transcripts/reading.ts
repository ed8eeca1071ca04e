import { setImmediate } from "node:timers/promises";
import { BatonError, countOf } from "../../system/index.js";
import { asTime, type Json, parseObject } from "../json.js";
import { splitDamaged } from "./damage.js";
import type { Transcript } from "./file.js";

const maxDamagedOpeningLines = 200;
const openingBytes = 128 * 2 ** 20;
const closingBrace = 0x7d;

/** The first of the file's opening records that passes the test. */
export function findOpeningRecord(
  file: Transcript,
  test: (record: Json) => boolean,
  maxRecords = 40,
): Json | undefined {
  let records = 0;
  let damaged = 0;
  for (const line of file.lines(openingBytes)) {
    const record = parseObject(line);
    if (record && test(record)) return record;
    if (record ? ++records === maxRecords : ++damaged === maxDamagedOpeningLines) break;
  }
  return undefined;
}

/** Says why a file that is no transcript is not one. `hosts` is what it should have come from. */
export function notATranscript(file: Transcript, hosts: string): BatonError {
  const [first] = file.lines(4096);
  const fix = "Run `baton sessions` to see the sessions that Baton can read.";
  const refuse = (cause: string): BatonError =>
    new BatonError("not-a-transcript", `${file.path} is not a ${hosts} transcript: ${cause}. ${fix}`);
  if (!first && file.size === 0) return new BatonError("empty", `${file.path} is empty. ${fix}`);
  if (!first) return new BatonError("empty", `${file.path} is blank, or binary. ${fix}`);
  if (first[0] === 0xff && first[1] === 0xfe) {
    return new BatonError("not-utf8", `${file.path} is UTF-16 text. Save it as UTF-8 and try again.`);
  }
  if (first.includes("SQLite format 3")) return refuse("it is a database of another kind");
  if (first.some((byte) => byte < 9)) return refuse("it is a binary file");
  if (findOpeningRecord(file, () => true)) return refuse("its records are of another kind");
  return refuse("it is text in another format");
}

/** The start of a line, which is enough to tell most records apart without parsing them. */
export function lineStart(line: Buffer): string {
  return line.toString("latin1", 0, 512);
}

/**
 * Whether a line can be judged by its start, unparsed: it is not cut short, and no other record has landed on
 * it. `opening` is how the host's records begin.
 */
export function isWhole(line: Buffer, opening: Buffer): boolean {
  return line[line.length - 1] === closingBrace && !line.includes(opening, 1);
}

/** Whether a line is long enough to be worth judging by its start instead of parsing it. */
export function isBulky(line: Buffer): boolean {
  return line.length > 2048;
}

/** The record's time in ISO 8601, or else the file's. */
export function timeOf(record: Json | undefined, file: Transcript): string {
  return asTime(record?.timestamp) ?? file.modifiedAt.toISOString();
}

/** Parses lines, and keeps what the user should be told about the reading. */
export class ReadingLog {
  private damaged = 0;
  private readonly notes = new Set<string>();

  private parse(line: Buffer): Json | undefined {
    const record = parseObject(line);
    if (!record) this.damaged++;
    return record;
  }

  /** The record of a line, or the whole ones in a line that is damaged. */
  records(line: Buffer): Json[] {
    const record = parseObject(line);
    return record ? [record] : splitDamaged(line).flatMap<Json>((piece) => this.parse(piece) ?? []);
  }

  warn(note: string): void {
    this.notes.add(note);
  }

  warnings(): string[] {
    const skipped = `Skipped ${countOf(this.damaged, "damaged line")} in the transcript.`;
    return [...(this.damaged > 0 ? [skipped] : []), ...this.notes];
  }
}

/** Visits each line with its index. Now and then it reports progress and lets other work run. */
export async function visitLines(
  file: Transcript,
  visit: (line: Buffer, index: number) => Promise<void> | void,
  onProgress?: (share: number) => void,
): Promise<void> {
  let index = 0;
  let sincePause = 0;
  for (const line of file.lines()) {
    sincePause += line.length;
    const work = visit(line, index++);
    if (work) await work;
    if (sincePause < 4 * 2 ** 20) continue;
    sincePause = 0;
    onProgress?.(file.share);
    await setImmediate();
  }
}
