import { clip } from "../text/index.js";
import { templateOf } from "./words/terms.js";

/** Signs of a line that says what went wrong, with how telling each is. */
const signs: readonly (readonly [RegExp, number])[] = [
  [
    /^(?:not ok\b|--- FAIL|FAIL(?:ED)?\b.*\w|[✗✕×✖●] |E {2,}|CONFLICT\b|panic\b|fatal\b|thread .* panicked)/,
    4,
  ],
  [/(?:Error|Exception)\b.*\w|\berror(?:\[\w+\]| \w+\d)?:/, 4],
  [/\b(?:expected|received|actual|want|got|assert\w*)\b|\s[!=]==?\s/i, 3],
  [
    /not found|no such|cannot|can't|could not|unable|denied|refused|undefined|missing|invalid|timed out|not permitted|错误|失败|エラー|失敗|Fehler/i,
    3,
  ],
  [/\w\.\w{1,5}[:(]\d+/, 2],
  [/\b(?:errors?|fail\w*)\b/i, 1],
];
const noise =
  /^(?:ok\b|PASS\b|[✓✔√] |\?\s|[#ℹ] (?:Subtest|\w+ [\d.]+$)|> \S|=== RUN|--- PASS|npm (?:ERR!|error) (?:A complete log|code|path|command|Lifecycle)|(?:duration_ms|failureType|type|code|name|operator|stack):|TAP version|\d+\.\.\d+$|Traceback |Node\.js v)|node:internal|node_modules\/|^\W*$/;

/** The few lines of a failed command's output that say most about why, in their order. */
export function tellingLines(output: string, count: number): string[] {
  const seen = new Set<string>();
  const lines = output
    .split("\n")
    .map((line) => clip(line.trim(), 200))
    .filter((line) => !noise.test(line) && !seen.has(templateOf(line)) && seen.add(templateOf(line)));
  const used = new Map<number, number>();
  return lines
    .map((line, index) => {
      // Each further line of one kind tells less, so that a list of failures leaves room for a cause.
      const kind = signs.findIndex(([pattern]) => pattern.test(line));
      const repeats = (used.get(kind) ?? 0) + 1;
      used.set(kind, repeats);
      return {
        line,
        index,
        score: kind < 0 ? index / lines.length / 100 : (signs[kind]?.[1] ?? 0) / repeats,
      };
    })
    .sort((a, b) => b.score - a.score || a.index - b.index)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
}
