import type { Format } from "../adapter/format.js";
import type { Handoff, RedactedHandoff } from "../model/index.js";
import { nameStrength } from "./names.js";
import { isPlaceholder } from "./placeholders.js";
import { redactText } from "./redact-text.js";
import { marker } from "./rule.js";
import { isSecretLiteral, kindOfSetting } from "./settings.js";

type Fields = Record<string, unknown>;

function redactString(text: string, kinds: Set<string>): string {
  const result = redactText(text);
  for (const kind of result.kinds) kinds.add(kind);
  return result.text;
}

/** Redacts a text as it will read after its label, which may be what reveals a secret in it. */
function redactAfter(label: string, text: string, kinds: Set<string>): string {
  const alone = redactString(text, kinds);
  const labelled = redactString(label + alone, kinds);
  return labelled.startsWith(label) ? labelled.slice(label.length) : alone;
}

/** An item of a list is named by the option before it, or else by the list. */
function nameOfItem(listName: string, previous: unknown): string {
  return typeof previous === "string" && /^--[\w-]{1,60}$/.test(previous)
    ? previous
    : listName.replace(/s$/, "");
}

function redactFields(fields: Fields, name: string, kinds: Set<string>): Fields {
  const label = [fields.name, fields.key, name].find((field) => typeof field === "string");
  const redacted = new Map<string, unknown>();
  for (const [key, value] of Object.entries(fields)) {
    const cleanKey = redactString(key, kinds);
    // Two keys that were both secrets must not become one.
    const uniqueKey = redacted.has(cleanKey) ? `${cleanKey} ${redacted.size}` : cleanKey;
    redacted.set(uniqueKey, redactValue(value, key === "value" ? String(label) : key, kinds));
  }
  return Object.fromEntries(redacted);
}

/** Redacts any JSON value. Its `name`, such as `password`, may be all that reveals it. */
function redactValue(value: unknown, name: string, kinds: Set<string>): unknown {
  if (Array.isArray(value)) {
    return value.map((item, index) => redactValue(item, nameOfItem(name, value[index - 1]), kinds));
  }
  if (typeof value === "object" && value !== null) return redactFields(value as Fields, name, kinds);
  if (typeof value !== "string" && typeof value !== "number") return value;

  const original = String(value);
  const text = nameStrength(name)
    ? redactAfter(`${name}: "`, original, kinds)
    : redactString(original, kinds);
  if (isSecretLiteral(name, text) && !isPlaceholder(text)) {
    kinds.add(kindOfSetting(name));
    return marker;
  }
  return text === original ? value : text;
}

/** Redacts every string of a handoff, and returns a copy. `kinds` names what was removed, sorted. */
export function redactHandoff(handoff: Handoff): { handoff: RedactedHandoff; kinds: string[] } {
  const kinds = new Set<string>();
  const files = handoff.workspace?.files;
  const withoutFiles = files ? { ...handoff, workspace: { ...handoff.workspace, files: {} } } : handoff;
  const redacted = redactValue(withoutFiles, "", kinds) as RedactedHandoff;
  for (const section of redacted.sections) {
    if (section.heading.endsWith(":"))
      section.text = redactAfter(`${section.heading}\n`, section.text, kinds);
  }
  if (files && redacted.workspace) {
    // A file's name says nothing about its hash. One whose name holds a secret is left out, since
    // under another name it would seem to have been deleted.
    const isClean = (text: string): boolean => redactString(text, kinds) === text;
    redacted.workspace.files = Object.fromEntries(
      Object.entries(files).filter((entry) => entry.every(isClean)),
    );
  }
  return { handoff: redacted, kinds: [...kinds].sort() };
}

/** Counts a handoff as a format would write it. No text comes back, so the handoff need not be redacted yet. */
export function measureAs(format: Pick<Format, "render">): (handoff: Handoff) => number {
  return (handoff) => format.render(handoff as RedactedHandoff).length;
}
