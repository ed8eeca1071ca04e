import type { Section } from "../../model/index.js";
import { BatonError } from "../../system/index.js";
import { checkCount, isJsonObject, type Json, type JsonObject } from "../markdown/index.js";
import { factOf } from "./facts.js";
import { headingOfKey, roleOfHeading, senseOf } from "./meaning.js";
import { saysNothing } from "./words.js";

/** Structured data, divided into what a reader should see and what only describes the document. */
export interface DataReading {
  sections: Section[];
  metadata: [key: string, value: Json][];
}

const maxDepth = 32;

function refuseDeep(value: Json, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > maxDepth) {
    throw new BatonError(
      "invalid-document",
      `The data is nested more than ${maxDepth} levels deep. Flatten it.`,
    );
  }
  for (const inner of Object.values(value)) refuseDeep(inner, depth + 1);
}

function isBlank(value: Json): boolean {
  if (value === null) return true;
  return typeof value === "object" ? Object.values(value).every(isBlank) : String(value).trim() === "";
}

const indent = (text: string): string => text.replace(/\n(?=.)/g, "\n  ");

function renderField([key, value]: [string, Json]): string {
  const text = renderValue(value);
  return typeof value === "object" ? `${key}:\n${text}` : `${key}: ${text}`;
}

/** A record in a list takes one line when all its fields are short. */
function renderItem(item: Json): string {
  if (!isJsonObject(item)) return renderValue(item);
  const fields = Object.entries(item)
    .filter(([, value]) => !isBlank(value))
    .map(renderField);
  return fields.join(fields.some((field) => field.includes("\n")) ? "\n" : "; ");
}

/** Data as Markdown lists. */
function renderValue(value: Json): string {
  if (value === null) return "";
  if (typeof value !== "object") return String(value).trim();
  const items = Array.isArray(value)
    ? value.filter((item) => !isBlank(item)).map(renderItem)
    : Object.entries(value)
        .filter(([, inner]) => !isBlank(inner))
        .map(renderField);
  return items.map((item) => `- ${indent(item)}`).join("\n");
}

/** `{"handoff": {"goal": …}}` and `{"progress": {"done": …, "next": …}}` only group their sections. */
function isGroup(key: string, value: Json): value is JsonObject {
  const role = senseOf(headingOfKey(key))?.role;
  if (!isJsonObject(value) || role === "next") return false;
  return Object.keys(value).some((inner) => {
    const sense = senseOf(headingOfKey(inner));
    return sense?.role === "next" || (sense?.meaning === "goal" && (role ?? "other") === "other");
  });
}

function isContent(key: string, value: Json, inFrontmatter: boolean): boolean {
  if (isBlank(value)) return false;
  const sense = senseOf(headingOfKey(key));
  const hasRole = sense !== undefined && sense.role !== "other";
  if (typeof value === "object") return factOf(key) !== "keywords" && (hasRole || !inFrontmatter);
  if (typeof value !== "string" || saysNothing(value)) return false;
  const isProse = /\s|[^ -~]/.test(value.trim());
  const fact = factOf(key);
  if (fact && !(fact === "status" && isProse && value.length > 20)) return false;
  // One word is mostly a code or a status, as in `task: T01`, `task: complete` or `context: research`.
  if (!isProse && sense?.role === "goal" && ["done", "open", "remaining"].includes(roleOfHeading(value)))
    return false;
  if (!isProse) return (sense?.role === "next" || sense?.role === "goal") && /\p{L}{3}/u.test(value);
  return hasRole || (!inFrontmatter && (sense !== undefined || value.length > 60));
}

/** Sorts the keys of a JSON or YAML handoff, or of frontmatter. */
export function readData(entries: readonly [string, Json][], { inFrontmatter = false } = {}): DataReading {
  checkCount("sections", entries.length);
  const reading: DataReading = { sections: [], metadata: [] };
  // Beside GSD's phase, a short `task` is a position, such as "3 of 3" or "testing".
  const isPosition = (key: string, value: Json): boolean =>
    key === "task" &&
    typeof value === "string" &&
    /^[!-~]+(?: [!-~]+){0,2}$/.test(value) &&
    entries.some(([other]) => other === "phase");
  const take = ([key, value]: [string, Json], group?: string): void => {
    if (isGroup(key, value)) {
      for (const entry of Object.entries(value)) take(entry, group ? `${group}.${key}` : key);
    } else if (isContent(key, value, inFrontmatter) && !isPosition(key, value)) {
      const heading = headingOfKey(key);
      const role = (senseOf(heading) ?? senseOf(headingOfKey(group ?? "")))?.role ?? "other";
      reading.sections.push({
        role,
        heading: group ? `${heading} (${group})` : heading,
        text: renderValue(value),
      });
    } else {
      reading.metadata.push([group && !factOf(key) ? `${group}.${key}` : key, value]);
    }
  };
  for (const entry of entries) {
    refuseDeep(entry[1]);
    take(entry);
  }
  return reading;
}
