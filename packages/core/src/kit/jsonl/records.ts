import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { BatonError, fileError } from "../../system/index.js";
import { asTime, type Json } from "../json.js";
import type { Recorder } from "../recorder.js";
import { linesOf, type Transcript } from "../transcripts/file.js";
import { findOpeningRecord, ReadingLog } from "../transcripts/reading.js";
import type { FileContext, JsonlHost, SessionHeader } from "./host.js";

const maxLegacyBytes = 64 * 2 ** 20;

/** The records of another JSONL file, such as a subagent's. Damage, or a failure to read it, is a warning. */
export function* readRecords(path: string, to?: Pick<Recorder, "warn">): Generator<Json> {
  const log = new ReadingLog();
  try {
    for (const line of linesOf(path)) yield* log.records(line);
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    to?.warn(error.message);
  }
  for (const warning of log.warnings()) to?.warn(warning);
}

function readText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

/** The file as JSONL, which one in the host's older format has to be turned into. */
export function asJsonl({ legacy }: JsonlHost, file: Transcript): Transcript {
  const { path, size, modifiedAt } = file;
  if (!legacy || !path.endsWith(legacy.extension)) return file;
  if (size > maxLegacyBytes) {
    throw new BatonError(
      "too-large",
      `${path} is over 64 MiB, the limit for a session in this older format.`,
    );
  }
  const lines = legacy.records(readText(path)).map((record) => Buffer.from(JSON.stringify(record)));
  return {
    path,
    size,
    modifiedAt,
    share: 1,
    lines: () => lines,
    lastLines: () => lines.toReversed(),
    mayHold: () => true,
  };
}

export function findHeader(
  host: JsonlHost,
  file: Transcript,
  context: FileContext,
): SessionHeader | undefined {
  let header: SessionHeader | undefined;
  findOpeningRecord(file, (record) => {
    header = host.header(record, context);
    return header !== undefined;
  });
  return header;
}

export function idFromName(path: string): string {
  return basename(path).replace(/\.\w+(?:\.zst)?$/, "");
}

export function timeIn(host: JsonlHost, record: Json): string | undefined {
  return asTime(host.time ? host.time(record) : record.timestamp);
}
