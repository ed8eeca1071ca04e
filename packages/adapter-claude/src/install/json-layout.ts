import * as z from "zod/mini";

/** How a JSON file was laid out, with none of its values. */
export const layoutSchema = z.object({
  /** The path of every key, in order. */
  keys: z.array(z.string()),
  /** The white space before each token, and after the last. */
  gaps: z.array(z.string().check(z.regex(/^[ \t\r\n]*$/))),
});

export type Layout = z.infer<typeof layoutSchema>;

const token = /"(?:[^"\\]|\\.)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

function listKeys(value: unknown, path = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    `${path}/${key}`,
    ...listKeys(child, `${path}/${key}`),
  ]);
}

function inOrder(value: unknown, keys: readonly string[], path = ""): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => inOrder(item, keys, `${path}/${index}`));
  const rank = (key: string): number => keys.indexOf(`${path}/${key}`) + 1 || keys.length + 1;
  const entries = Object.entries(value).sort(([first], [second]) => rank(first) - rank(second));
  return Object.fromEntries(entries.map(([key, child]) => [key, inOrder(child, keys, `${path}/${key}`)]));
}

export function readLayout(text: string, value: unknown): Layout {
  return { keys: listKeys(value), gaps: text.split(token) };
}

/** A value of the same shape is laid out exactly as before. Another keeps the order of keys and the indentation. */
export function writeInLayout(value: unknown, { keys, gaps }: Layout): string {
  const ordered = inOrder(value, keys);
  const tokens = JSON.stringify(ordered).match(token) ?? [];
  if (tokens.length + 1 === gaps.length && listKeys(ordered).join() === keys.join())
    return gaps.map((gap, index) => gap + (tokens[index] ?? "")).join("");
  return `${JSON.stringify(ordered, null, /\n([ \t]+)$/.exec(gaps[1] ?? "")?.[1] ?? 2)}\n`;
}
