import type { Handoff, RedactedHandoff } from "../model/index.js";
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
  if (Array.isArray(value)) return value.map((item) => redactValue(item, name.replace(/s$/, ""), kinds));
  if (typeof value === "object" && value !== null) return redactFields(value as Fields, name, kinds);
  if (typeof value !== "string" && typeof value !== "number") return value;

  const text = redactString(String(value), kinds);
  if (isSecretLiteral(name, text) && !isPlaceholder(text)) {
    kinds.add(kindOfSetting(name));
    return marker;
  }
  return typeof value === "string" ? text : value;
}

/** Redacts every string of a handoff, and returns a copy. `kinds` names what was removed, sorted. */
export function redactHandoff(handoff: Handoff): { handoff: RedactedHandoff; kinds: string[] } {
  const kinds = new Set<string>();
  const files = handoff.workspace?.files;
  const withoutFiles = files ? { ...handoff, workspace: { ...handoff.workspace, files: {} } } : handoff;
  const redacted = redactValue(withoutFiles, "", kinds) as RedactedHandoff;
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
