import { lineStart } from "@baton-handoff/core/internal/kit/transcripts";
import { asText, contentText, type Json, parseObject, valueAt } from "@baton-handoff/core/kit";
import { contentOf, isSummary, resultsOf } from "./prompts.js";
import { promptOf } from "./speech.js";

/** What a record is to the shape of the conversation. */
export const Part = {
  /** The host's additions, which come and go around a prompt. */
  passive: 0,
  reply: 1,
  result: 2,
  /** A prompt of the user's that starts a turn. */
  prompt: 3,
  /** Anything else that the user can rewind to: a prompt typed in mid-turn, or a shell escape. */
  aside: 4,
  compaction: 5,
} as const;
export type Part = (typeof Part)[keyof typeof Part];

/** A record's place in the conversation. */
export interface Link {
  uuid: string;
  /** Null starts the conversation afresh. An id that is empty or unknown means the record before. */
  parent: string | null;
  part: Part;
}

const bookkeeping = /^\{"type":"(?:api-request|file-history-|call-started)/;
const usualOpening = /"parentUuid":"([^"]+)","isSidechain":false,/;
const usualPart =
  /"(?:(type":"progress"|attachment":\{"type":"(?!queued_command))|(tool_use_id"|type":"tool_result")|role":"assistant"|message":\{"(?:id|model)")/;
const uuidKey = '"uuid":"';

/** Records that repeat prompts, files and whole requests, and make up most of a transcript. */
export function isBookkeeping(start: string): boolean {
  return bookkeeping.test(start);
}

function partOf(record: Json): Part {
  if (record.type === "assistant") {
    return valueAt(record.message, "model") === "<synthetic>" ? Part.passive : Part.reply;
  }
  if (resultsOf(record).length > 0) return Part.result;
  // "Summarize from here" starts a branch too, but takes nothing back.
  if (record.summarizeMetadata) return Part.result;
  if (record.subtype === "compact_boundary" || isSummary(record)) return Part.compaction;
  if (promptOf(record)) return record.type === "user" ? Part.prompt : Part.aside;
  return contentText(contentOf(record)).startsWith("<bash-input>") ? Part.aside : Part.passive;
}

function parseLink(line: Buffer): Link | undefined {
  const record = parseObject(line);
  if (typeof record?.uuid !== "string" || record.isSidechain === true) return undefined;
  const parent = asText(record.parentUuid ?? record.logicalParentUuid);
  const part = partOf(record);
  const canStart =
    record.type !== "assistant" &&
    record.type !== "system" &&
    part !== Part.result &&
    part !== Part.compaction;
  return {
    uuid: record.uuid,
    parent: record.parentUuid === null && !parent && canStart ? null : parent,
    part,
  };
}

/** The link of a record of the main conversation. The usual record gives it up without being parsed. */
export function linkOf(line: Buffer): Link | undefined {
  const start = lineStart(line);
  if (isBookkeeping(start)) return undefined;
  const parent = usualOpening.exec(start)?.[1];
  const sign = parent && usualPart.exec(start);
  if (!sign || start.includes("<synthetic>")) return parseLink(line);
  const part = sign[1] ? Part.passive : sign[2] ? Part.result : Part.reply;
  // An id that comes before any nested object is the record's own.
  const outer = start.slice(0, start.indexOf("{", 1) + 1);
  const text = outer.includes(uuidKey) ? outer : line.toString("latin1");
  const key = text.indexOf(uuidKey);
  const from = key + uuidKey.length;
  if (key < 0 || text.includes(uuidKey, from)) return parseLink(line);
  return { uuid: text.slice(from, text.indexOf('"', from)), parent, part };
}
