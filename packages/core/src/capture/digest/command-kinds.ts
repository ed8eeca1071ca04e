import { compiled } from "../../system/index.js";

/** What a command is for. `look` only reads; `change` is known to write files. */
export type CommandKind = "test" | "check" | "revert" | "change" | "other" | "baton" | "look";

/** A line that chains several commands is of the first of these kinds that it holds. */
export const precedence: readonly CommandKind[] = [
  "test",
  "check",
  "revert",
  "change",
  "other",
  "baton",
  "look",
];

const runners =
  "npm pnpm yarn bun deno make just task mise rake turbo nx composer cargo go dotnet swift mix zig flutter dart bazel sbt mvnw? gradlew? ng lein stack cabal hatch meson forge dune";
const testTools = "vitest jest mocha ava pytest unittest tox rspec phpunit pest ctest bats nox";
const checkTools =
  "make$ tsc eslint biome ruff oxlint vue-tsc svelte-check mypy pyright flake8 golangci-lint rubocop shellcheck phpstan";
const lookTools = String.raw`cd ls ll dir pwd cat bat nl head tail less wc sed awk cut sort uniq tr jq [ef]?grep rg ag fd find tree
  stat file du which where type test \[ diff cmp echo printf true sleep date printenv export set ps pgrep lsof xargs Get-\w+ Select-\w+
  seq od xxd hexdump basename dirname realpath readlink whoami uname column comm for done fi read exit #.*`;
const gitLooks =
  "status diff log show grep blame branch remote rev-parse merge-base ls-files check-ignore ls-tree ls-remote rev-list cat-file reflog";

function anyOf(words: string): string {
  return `(?:${words.split(/\s+/).join("|")})`;
}

/** Matches a command that starts with any of these whole words. */
function startingWith(...alternatives: string[]): RegExp {
  return new RegExp(`^(?:${alternatives.join("|")})(?: |$)`);
}

function buildPatterns(): (readonly [CommandKind, RegExp])[] {
  const options = String.raw`(?: -\S+(?: [^-\s]\S*)??){0,6}`;
  const script = `${anyOf(runners)}${options}(?: run| exec| clean| workspace \\S+)? `;
  return [
    [
      "look",
      /^(?:\S+ ){1,4}(?:--help|--version)$|^(?!npm|pnpm|yarn)\S+ version$|^gh \w+ (?:view|list|diff|status)\b/,
    ],
    // Before the tests, whose pattern would match a copy of Baton in a folder named `test`.
    ["baton", startingWith(String.raw`(?:node )?(?:\S*[\\/])?baton(?:-handoff)?(?:\.[cm]?js|\.cmd)?`)],
    [
      "check",
      startingWith(
        "go test -c",
        String.raw`cargo test(?: \S+)* --no-run`,
        "py_compile|node --check|(?:ba)?sh -n",
      ),
    ],
    [
      "test",
      startingWith(
        String.raw`${script}(?:t|nextest|spec|e2e|(?:\S*:)?test\S*)`,
        `(?:${script})?${anyOf(testTools)}`,
        String.raw`(?:playwright|rails|php artisan|xcodebuild(?: \S+){0,12}|python[\d.]* manage\.py) test|cypress run|(?:node|tsx) (?:\S+ )*--test`,
        String.raw`(?:(?:ba)?sh |node |python[\d.]* )?(?:\S*[/._-])?tests?(?:[/_-]\S*)?\.(?:sh|[cm]?js|py)`,
      ),
    ],
    [
      "check",
      startingWith(
        String.raw`${script}${anyOf("build lint check typecheck vet clippy verify compile")}\S*`,
        `(?:${script})?${anyOf(checkTools)}`,
      ),
    ],
    [
      "revert",
      startingWith(
        String.raw`git (?:revert|restore(?! --staged)|reset --hard|apply -R|checkout (?:\S+ )?(?:--|\.)|checkout \S+\.[a-z]\w*$)`,
      ),
    ],
    [
      "change",
      startingWith(
        String.raw`(?:sed|perl) (?:\S+ )*-\w*i\S*`,
        anyOf("rm mv cp patch touch"),
        "git (?:apply|merge|rebase|pull|stash(?! list| show)|cherry-pick|(?:switch|checkout)(?! -[bc] )|mv|rm)",
      ),
    ],
    ["look", startingWith(anyOf(lookTools), `git${options} ${anyOf(gitLooks)}`, "tee")],
  ];
}

let patterns: ReturnType<typeof buildPatterns> | undefined;

/** `step` is one command, from its program's name on. */
export function kindOf(step: string): CommandKind {
  patterns ??= buildPatterns();
  const start = step.slice(0, 200);
  return start === ""
    ? "look"
    : (patterns.find(([, pattern]) => compiled(pattern).test(start))?.[0] ?? "other");
}

const scriptCall =
  /^(?:(?:npm|pnpm|yarn|bun|make|just|task|mise|rake|turbo|nx|composer|(?:ba)?sh) |[\w.-]*\/\S)/;

/** Whether a command runs a script of the project's, whose name does not show what it covers. */
export function isScript(command: string): boolean {
  return scriptCall.test(command.replace(/^cd \S+ && /, ""));
}
