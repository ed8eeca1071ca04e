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
  if (typeof value === "string") return [value];
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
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
