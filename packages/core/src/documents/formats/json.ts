import * as z from "zod/mini";
import type { Format } from "../../adapter/format.js";
import { type Handoff, handoffSchema } from "../../model/index.js";
import { BatonError, normalizeDocument } from "../../system/index.js";
import { collectFindings } from "../codec/validation.js";
import { isJsonObject, type Json, jsonSource, parseJson, tryJson } from "../markdown/json.js";
import { newerVersion } from "./version.js";

function detect(text: string): boolean {
  const document = jsonSource(text);
  if (document === undefined) return false;
  const value = tryJson(document);
  if (isJsonObject(value))
    return "sections" in value && (typeof value.version === "number" || "createdAt" in value);
  return /"version"\s*:\s*\d/.test(document) && /"(?:sections|createdAt)"\s*:/.test(document);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const path = issue.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  // Keys below these two are the user's own text.
  const place = path.slice(1).replace(/^(extra|workspace\.files)\..*/s, "$1") || "the document";
  if (issue.code === "invalid_value") return `${place} must be ${issue.values.join(" or ")}`;
  return issue.code === "invalid_type"
    ? `${place} must be of type ${issue.expected}`
    : `${place} is not valid`;
}

/** A status or role that was typed by hand may be in any letter case. */
function withLowerCase(value: Json, key: string): Json {
  if (!isJsonObject(value) || typeof value[key] !== "string") return value;
  return { ...value, [key]: value[key].trim().toLowerCase() };
}

function parse(text: string): Handoff {
  const value = parseJson(jsonSource(text) ?? normalizeDocument(text));
  const object = isJsonObject(value) ? value : {};
  if (typeof object.version === "number" && object.version > 1) throw newerVersion("version", object.version);
  const { sections } = object;
  const typed = Array.isArray(sections)
    ? { ...object, sections: sections.map((section) => withLowerCase(section, "role")) }
    : value;
  const result = z.safeParse(handoffSchema, withLowerCase(typed, "status"));
  if (!result.success) {
    const problems = result.error.issues.slice(0, 3).map(describeIssue).join("; ");
    throw new BatonError("invalid-document", `This JSON is not a Baton handoff: ${problems}.`);
  }
  const unknown = Object.entries(object).filter(
    ([key]) => key !== "$schema" && !Object.hasOwn(handoffSchema.shape, key),
  );
  if (unknown.length === 0) return result.data;
  return { ...result.data, extra: { ...Object.fromEntries(unknown), ...result.data.extra } };
}

/** The model itself. */
export const jsonFormat: Format = {
  detect,
  parse,
  render: (handoff) => `${JSON.stringify(z.parse(handoffSchema, handoff), null, 2)}\n`,
  validate: (text) => collectFindings(() => parse(text)),
};
