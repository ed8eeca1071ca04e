import { asText, parseObject } from "@baton-handoff/core/internal/kit";
import { lineStart } from "@baton-handoff/core/internal/kit/transcripts";
import { isSummary, resultsOf } from "./prompts.js";

/** A record's place in the conversation. */
export interface Link {
  uuid: string;
  /** Null starts the conversation afresh. An id that is empty or unknown means the record before. */
  parent: string | null;
}

const bookkeeping = /^\{"type":"(?:api-request|file-history-|call-started)/;
const usualOpening = /"parentUuid":"([^"]+)","isSidechain":false,/;
const uuidKey = '"uuid":"';

/** Records that repeat prompts, files and whole requests, and make up most of a transcript. */
export function isBookkeeping(start: string): boolean {
  return bookkeeping.test(start);
}

function parseLink(line: Buffer): Link | undefined {
  const record = parseObject(line);
  if (typeof record?.uuid !== "string" || record.isSidechain === true) return undefined;
  const parent = asText(record.parentUuid ?? record.logicalParentUuid);
  const continues =
    record.type === "assistant" ||
    record.type === "system" ||
    isSummary(record) ||
    resultsOf(record).length > 0;
  return { uuid: record.uuid, parent: record.parentUuid === null && !parent && !continues ? null : parent };
}

/** The link of a record of the main conversation. The usual record gives it up without being parsed. */
export function linkOf(line: Buffer): Link | undefined {
  const start = lineStart(line);
  if (isBookkeeping(start)) return undefined;
  const parent = usualOpening.exec(start)?.[1];
  if (!parent) return parseLink(line);
  // An id that comes before any nested object is the record's own.
  const outer = start.slice(0, start.indexOf("{", 1) + 1);
  const text = outer.includes(uuidKey) ? outer : line.toString("latin1");
  const key = text.indexOf(uuidKey);
  const from = key + uuidKey.length;
  if (key < 0 || text.includes(uuidKey, from)) return parseLink(line);
  return { uuid: text.slice(from, text.indexOf('"', from)), parent };
}
