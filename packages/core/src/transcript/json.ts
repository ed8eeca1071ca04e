// Hosts change their records without notice, so a field of the wrong type reads as an absent one.

export type Json = Readonly<Record<string, unknown>>;

const nothing: Json = {};

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : nothing;
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

export function asObjects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** A string, or the strings in a list. */
export function asTexts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** The text of a message's content, which is a string, a block or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  const texts = asObjects([content].flat()).map((block) => asText(block.text));
  return texts.filter(Boolean).join("\n");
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
