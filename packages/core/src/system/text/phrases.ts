/** `12,345`. `toLocaleString` would load ICU, which costs as much as starting Node. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** `1 file`, `3 files`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** Such text can do without `\p{L}` and its like, each of which takes V8 a millisecond to compile. */
export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The start of the text, at most `max` long with its ellipsis, and never half a character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = text.slice(0, Math.max(0, max - 1)).replace(/[\uD800-\uDBFF]$/, "");
  return `${start.trimEnd()}…`;
}

/** `2 min ago`. */
export function describeAge(time: string, now: number = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (Number.isNaN(minutes)) return "undated";
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${Math.floor(minutes / (24 * 60))} days ago`;
}

/** A command line that a person can paste into their shell. */
export function shellLine(words: readonly string[]): string {
  const quote = (word: string): string =>
    process.platform === "win32" ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
  const isPlain = (word: string): boolean =>
    (isAscii(word) ? /^[\w@%+=:,./-]+$/ : /^[\p{L}\p{N}_@%+=:,./-]+$/u).test(word);
  return words.map((word) => (isPlain(word) ? word : quote(word))).join(" ");
}
