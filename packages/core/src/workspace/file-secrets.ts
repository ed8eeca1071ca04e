import { findJoinedTokens, redactText } from "../redaction/index.js";

/** Long enough that compressed data, such as an image, has almost none by chance. `{12,}` would overflow the stack. */
const printableRun = /[\t\n\r -~]{12}[\t\n\r -~]*/g;

/** What can be read in a file. In a binary one that is its runs of ASCII, also with UTF-16's zero bytes between. */
function readableText(content: Buffer): string {
  if (!content.includes(0)) return content.toString("utf8");
  const bytes = content.toString("latin1");
  const runs = [bytes, bytes.replaceAll("\0", "")]
    .flatMap((text) => text.match(printableRun) ?? [])
    .join("\n");
  return [runs, ...findJoinedTokens(runs)].join("\n");
}

/** The kinds of secret in a file's contents, whatever git takes the file for. */
export function secretsIn(content: Buffer): string[] {
  return redactText(readableText(content)).kinds;
}

/** The same, but none when every line that holds one is in an earlier version too, as a test's fixture would be. */
export function newSecretsIn(content: Buffer, earlier: readonly Buffer[]): string[] {
  const text = readableText(content);
  const { text: redacted, kinds } = redactText(text);
  if (kinds.length === 0) return [];
  const known = new Set(
    [redacted, ...earlier.map(readableText)].flatMap((version) => version.split(/\r?\n/)),
  );
  return text.split(/\r?\n/).every((line) => known.has(line)) ? [] : kinds;
}
