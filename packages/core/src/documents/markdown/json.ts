import { BatonError, normalizeDocument } from "../../system/index.js";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A scalar as it was written. Undefined for null, a list or a mapping. */
export function scalarText(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Anything deeper would overflow the stack of whatever walks it later. */
const maxDepth = 100;

function isShallow(value: Json, depth = maxDepth): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1));
}

/** The value, or undefined when `parseJson` would refuse the text. */
export function tryJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    return isShallow(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The engine's own message quotes the input, so only its position is passed on. */
export function parseJson(text: string): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new BatonError(
      "invalid-json",
      `Invalid JSON${where}. Check its quotes, commas and closing brackets.`,
    );
  }
  if (isShallow(value)) return value;
  throw new BatonError("invalid-json", `The JSON is nested more than ${maxDepth} levels deep. Flatten it.`);
}

function readJsonLine(line: string): [key: string, value: Json] | undefined {
  const key = /^[A-Za-z_][\w./-]*(?=: )/.exec(line)?.[0];
  if (key === undefined) return undefined;
  const written = line.slice(key.length + 2).trim();
  const value = tryJson(written);
  // A short commit hash such as 1234e56 is a valid number too.
  if (value === undefined || (typeof value === "number" && String(value) !== written)) return undefined;
  return [key, value];
}

/** Reads lines of the form `key: <JSON>`, which mean the same in YAML. Undefined if any line is not one. */
export function readJsonLines(source: string): JsonObject | undefined {
  const data: JsonObject = {};
  for (const line of source.split("\n")) {
    const entry = readJsonLine(line);
    if (!entry || entry[0] in data) return undefined;
    data[entry[0]] = entry[1];
  }
  return data;
}

/**
 * The text, when it is meant as a JSON object, valid or not. One that was copied from a chat loses its fence.
 */
export function jsonSource(text: string): string | undefined {
  const document = normalizeDocument(text).trim();
  const [fence] = /^```(?:json)? *\n/i.exec(document) ?? [];
  const source = fence && document.endsWith("\n```") ? `\n${document.slice(fence.length, -3)}` : document;
  return /^\s*(?:\/\/[^\n]*\n\s*)?\{/.test(source.slice(0, 1000)) ? source : undefined;
}
