// Hosts change their records without notice, so a field of the wrong type reads as an absent one.

/** A JSON object. */
export type Json = Readonly<Record<string, unknown>>;

const nothing: Json = {};

/** Whether the value is an object, and neither null nor a list. */
export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object, or else an empty one. */
export function asObject(value: unknown): Json {
  return isObject(value) ? value : nothing;
}

/** The string, or else an empty one. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The number, if it is one. */
export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The objects in a list. */
export function asObjects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A string, or the strings in a list. */
export function asTexts(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** The value at the end of a path of keys. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((parent, key) => (parent as Json | null | undefined)?.[key], value);
}

/** The same, when it is a string with something in it. */
export function textAt(value: unknown, ...keys: string[]): string | undefined {
  return asText(valueAt(value, ...keys)) || undefined;
}

/** The same, when it is a finite number and not negative, as counts and times are. */
export function numberAt(value: unknown, ...keys: string[]): number | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? found : undefined;
}

/** In ISO 8601, a time that is written as text or in milliseconds since 1970. */
export function asTime(value: unknown): string | undefined {
  const time = new Date(asNumber(value) ?? asText(value));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

/** The text of a message's content, which is a string, a block or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return asText(asObject(content).text);
  let joined = "";
  for (const block of content) {
    const text = asText(asObject(block).text);
    if (text) joined = joined ? `${joined}\n${text}` : text;
  }
  return joined;
}

/** Undefined for anything but a JSON object. */
export function parseObject(json: string | Buffer): Json | undefined {
  try {
    const value: unknown = JSON.parse(json.toString());
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** What stands between `<tag>` and `</tag>`, trimmed. */
export function tagText(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? "" : text.slice(start + tag.length + 2, end).trim();
}
