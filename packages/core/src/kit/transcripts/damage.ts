// A host that is killed in mid-write leaves part of a record, and its next record lands on the same line.
import { type Json, parseObject } from "../json.js";

const [quote, backslash, open, close] = [0x22, 0x5c, 0x7b, 0x7d];
const maxRecordsInLine = 100;

function isEscaped(line: Buffer, index: number): boolean {
  let before = index;
  while (line[before - 1] === backslash) before--;
  return (index - before) % 2 === 1;
}

/** The index of the brace that matches the one at `from`, looking in the direction of `step`; or -1. */
function matchingBrace(line: Buffer, from: number, step: 1 | -1): number {
  let depth = 0;
  let inString = false;
  for (let index = from; index >= 0 && index < line.length; index += step) {
    const byte = line[index];
    if (byte === quote && !isEscaped(line, index)) inString = !inString;
    else if (!inString && (byte === open || byte === close)) depth += byte === open ? step : -step;
    if (depth === 0) return index;
  }
  return -1;
}

function firstRecord(line: Buffer): Buffer | undefined {
  const record = line.subarray(0, line[0] === open ? matchingBrace(line, 0, 1) + 1 : 0);
  return parseObject(record) && record;
}

function lastRecord(line: Buffer): Buffer | undefined {
  const start = line.at(-1) === close ? matchingBrace(line, line.length - 1, -1) : -1;
  const record = line.subarray(start);
  if (start < 0 || !parseObject(record)) return undefined;
  // A record that was cut just after one of its values ends in an object too. A record of its own starts
  // with the same key as the one before it, or stands where no value could.
  const couldBeValue = /(?:":|\[|\},) ?$/.test(line.toString("latin1", Math.max(0, start - 3), start));
  const key = record.subarray(0, record.indexOf(":"));
  return couldBeValue && !line.subarray(0, key.length).equals(key) ? undefined : record;
}

/** Splits a line that does not parse into the whole records at its two ends, and what is left between. */
export function splitDamaged(line: Buffer): Buffer[] {
  const first: Buffer[] = [];
  const last: Buffer[] = [];
  let rest = line;
  for (
    let record = firstRecord(rest);
    record && first.length < maxRecordsInLine;
    record = firstRecord(rest)
  ) {
    first.push(record);
    rest = rest.subarray(record.length);
  }
  for (let record = lastRecord(rest); record && last.length < maxRecordsInLine; record = lastRecord(rest)) {
    last.unshift(record);
    rest = rest.subarray(0, rest.length - record.length);
  }
  return rest.length > 0 ? [...first, rest, ...last] : [...first, ...last];
}

/** The record of a line, or the last whole one in a line that is damaged. */
export function lastRecordIn(line: Buffer): Json | undefined {
  return parseObject(line) ?? splitDamaged(line).map(parseObject).findLast(Boolean);
}
