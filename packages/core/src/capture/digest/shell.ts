/** What a command line is for. `look` only reads; `change` is known to write files. */
export type CommandKind = "test" | "check" | "revert" | "change" | "other" | "look" | "baton";

export interface CommandShape {
  kind: CommandKind;
  /** The same for runs that differ only in how their output is trimmed. */
  key: string;
  /** The exit status is that of something after the test or check, as in `npm test | tail`. */
  masked: boolean;
  writes: boolean;
}

const launcher =
  /^(?:[({]\s*|\w+=\S*\s+|(?:sudo|time|env|command|npx|bunx|timeout \S+|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|yarn) exec|python[\d.]* -m)\s+(?:-\S+\s+)*)+/;
const runner = String.raw`(?:npm|pnpm|yarn|bun|deno|make|just|task|mise|rake|turbo|nx|composer|cargo|go|dotnet|swift|mix|zig|flutter|dart|bazel|sbt|mvnw?|gradlew?)(?: -\S+(?: [^-\s]\S*)??)*(?: run)? `;

/** In order of precedence when a line chains several commands. */
const kinds: readonly (readonly [CommandKind, RegExp])[] = [
  [
    "test",
    new RegExp(
      String.raw`^(?:${runner}(?:t|nextest|spec|e2e|(?:\S*:)?test\S*)|vitest|jest|mocha|ava|pytest|unittest|tox|rspec|phpunit|pest|ctest|bats|(?:playwright|rails|python[\d.]* manage\.py) test|cypress run|(?:node|tsx) (?:\S+ )*--test|(?:(?:ba)?sh )?\S*tests?\.sh)(?: |$)`,
    ),
  ],
  [
    "check",
    new RegExp(
      String.raw`^(?:${runner}(?:build|lint|check|typecheck|vet|clippy|verify|compile)\S*|make$|tsc|eslint|biome|ruff|mypy|pyright|flake8|golangci-lint|rubocop|shellcheck)(?: |$)`,
    ),
  ],
  [
    "revert",
    /^git (?:revert|restore (?!--staged)|reset --hard|checkout (?:\S+ )?(?:--|\.)(?: |$)|checkout \S+\.[a-z]\w*$|apply -R)/,
  ],
  [
    "change",
    /^(?:(?:sed|perl) (?:\S+ )*-\w*i|(?:rm|mv|cp|patch|tee|touch) |git (?:apply|merge |rebase|pull|stash(?! list| show)|cherry-pick|switch|checkout|mv|rm)|(?:cat|echo|printf) [^>]*(?<!\d)>>? ?(?!&|\/dev\/))/,
  ],
  ["baton", /^(?:node )?(?:\S*[\\/])?baton(?:-handoff)?(?:\.[cm]?js|\.cmd)?(?: |$)/],
  [
    "look",
    /^(?:cd|ls|ll|dir|pwd|cat|bat|nl|head|tail|less|wc|sed|awk|cut|sort|uniq|tr|jq|[ef]?grep|rg|ag|fd|find|tree|stat|file|du|which|where|type|test|\[|diff|cmp|echo|printf|true|sleep|date|printenv|export|set|ps|pgrep|lsof|xargs|Get-\w+|Select-\w+|git (?:-\S+ (?:\S+ )??)*(?:status|diff|log|show|grep|blame|branch|remote|rev-parse|merge-base|ls-files|check-ignore))(?: |$)/,
  ],
];
const precedence: readonly CommandKind[] = ["test", "check", "revert", "change", "other", "baton", "look"];

function kindOfStep(step: string): CommandKind {
  const bare = step
    .trim()
    .replace(launcher, "")
    .replace(/^(?:\.\/|\S*\/bin\/|\S*\/\.bin\/)/, "")
    .replace(/\)+$/, "")
    .slice(0, 200);
  if (bare === "") return "look";
  return kinds.find(([, pattern]) => pattern.test(bare))?.[0] ?? "other";
}

/** A guess from the text alone: nothing is run, and a here-document's body is not read. */
export function describeCommand(command: string): CommandShape {
  const line = command
    .slice(0, 2000)
    .replace(/(<<-?\s*['"]?\w+[^\n]*)\n[\s\S]*/, "$1")
    .replaceAll("\\\n", " ")
    .replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, (text) => text.slice(1, -1).replace(/[\s|&;<>]/g, "_"))
    .trim();
  const tokens = line.split(/(&&|\|\|?|;|\n)/);
  const steps = tokens.filter((_, index) => index % 2 === 0).map(kindOfStep);
  const kind = precedence.find((candidate) => steps.includes(candidate)) ?? "other";
  const main = steps.indexOf(kind) * 2;
  const after = tokens.slice(main + 1).filter((_, index) => index % 2 === 0);
  const hides = (joint: string): boolean => joint !== "&&" && !(joint === "|" && line.includes("pipefail"));
  return {
    kind,
    key: kind === "test" || kind === "check" ? runKey(tokens) : command.trim().slice(0, 2000),
    masked: after.some(hides) || line.endsWith("&"),
    writes:
      steps.some(
        (step, index) =>
          (step === "change" || step === "revert") && !/^\s*tee /.test(tokens[index * 2] ?? ""),
      ) || / --(?:fix|write)\b/.test(line),
  };
}

function runKey(tokens: readonly string[]): string {
  return tokens
    .filter(
      (token, index) => index % 2 === 0 && (/^\s*cd /.test(token) || /test|check/.test(kindOfStep(token))),
    )
    .map((step) => step.replace(/ \d?>>? ?\S+/g, "").trim())
    .join(" && ");
}
