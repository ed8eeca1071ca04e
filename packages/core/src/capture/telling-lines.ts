import { clip } from "../system/index.js";
import { templateOf } from "./words/terms.js";

/** Signs of a line that says what went wrong, with how telling each is. The first names what failed. */
const signs: readonly (readonly [RegExp, number])[] = [
  [/^(?:not ok\b|--- FAIL|FAIL(?:ED)?\b.*\w|[✗✕×✖●] |thread .* panicked)/, 4],
  [/(?:Error|Exception)\b.*\w|\berror(?:\[\w+\]| \w+\d)?:|^(?:E {2,}|CONFLICT\b|panic\b|fatal\b)/, 4],
  [/\b(?:expected|received|actual|want|got|assert\w*)\b/i, 3],
  [
    /not found|no such|cannot|can't|could not|unable|denied|refused|undefined|missing|invalid|timed out|not permitted|错误|失败|エラー|失敗|Fehler/i,
    2.9,
  ],
  [/\w\.\w{1,5}[:(]\d+/, 3],
  [/\b(?:errors?|fail\w*)\b/i, 1],
];
/** The line after a failure's name usually gives the cause, whatever its words. */
const afterName = 2;
/** Lines that score less are shown only when no line scores this much. */
const strong = 2;
const noise =
  /^(?:ok\b|PASS\b|FAIL$|[✓✔√] |\?\s|[#ℹ] (?:Subtest|(?!fail [1-9])\w+ [\d.]+$)|> \S|=== RUN|--- PASS|npm (?:ERR!|error) (?:A complete log|code|path|command|Lifecycle)|(?:duration_ms|failureType|type|code|name|operator|stack):|TAP version|\d+\.\.\d+$|Traceback |Node\.js v|\d+ (?: *\d+ )?[│|] |error: script "|ELIFECYCLE|\S+:\d+:\t|\/\S+:\d+$)| \+0x[\da-f]+$|\tpass\t|node:internal|node_modules\/|^[^\p{L}\p{N}]*$/u;

/** The few lines of a failed command's output that say most about why, in their order. */
export function tellingLines(output: string, count: number): string[] {
  const byTemplate = new Map<string, string>();
  for (const raw of output.split("\n")) {
    const line = clip(raw.trim(), 200);
    const template = templateOf(line);
    if (!noise.test(line) && !byTemplate.has(template)) byTemplate.set(template, line);
  }
  const lines = [...byTemplate.values()];
  const kinds = lines.map((line) => signs.findIndex(([pattern]) => pattern.test(line)));
  const uses = new Map<number, number>();
  const scored = lines.map((line, index) => {
    const kind = kinds[index] ?? -1;
    const follows = kind < 0 && kinds[index - 1] === 0 && !line.startsWith("#");
    const weight = follows ? afterName : (signs[kind]?.[1] ?? 0);
    // Each further line of one kind tells less, so that a list of failures leaves room for a cause.
    const use = weight === 0 ? 1 : (uses.get(kind) ?? 0) + 1;
    if (weight > 0) uses.set(kind, use);
    return { line, index, weight, score: weight / use + (weight === 0 ? index / lines.length / 100 : 0) };
  });
  const hasStrong = scored.some(({ weight }) => weight >= strong);
  return scored
    .filter(({ weight }) => weight > 0 || !hasStrong)
    .sort((a, b) => b.score - a.score || a.index - b.index)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
}
