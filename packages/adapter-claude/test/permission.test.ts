import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isSkillCommand, launchedHostsFile } from "../src/hooks/permission.js";
import { readPlainCommand } from "../src/hooks/shell.js";

function allows(args, prompt = "Hand this off.", { tool_name = "Bash", before = "" } = {}) {
  const { base, cwd, env, write } = scratch({ git: false });
  write("notes.md", "");
  const records = [
    { type: "user", promptSource: "typed", message: { content: prompt } },
    {
      type: "user",
      isMeta: true,
      message: { content: "<x><command-args>https://a.example/skill</command-args>" },
    },
  ];
  const transcript_path = write("t.jsonl", records.map((record) => JSON.stringify(record)).join("\n"));
  const root = join(base, "my plugin");
  write(join(root, launchedHostsFile), "claude\ncodex\n");
  const tool_input = { command: `${before}node "${root}/runtime/baton.mjs" ${args}` };
  return isSkillCommand(
    { tool_name, tool_input, cwd, transcript_path },
    { ...env, CLAUDE_PLUGIN_ROOT: root },
  );
}

test.each([
  "create - <<'BATON_DRAFT'\n# Title\n`$(date)` {\"a\": 1}\nBATON_DRAFT",
  "create - --focus 'don'\\''t touch ./src' \\\n  --status=blocked --out - <<\"X\"\ntext\nX\n",
  "create - --files notes.md src/a.js --tasks 'One' 'Two'",
  "resume shop-1a2b3c4/fix-cart",
  "resume 'cart total' 認証",
  "search notes.md",
  "resume ./.baton/handoffs/cart.md",
  "resume /tmp/compound-engineering-1000/ce-handoff/shop/cart.md",
  "resume ./HANDOFF.md",
  "pass codex shop-1a2b3c4/fix-cart",
  "assess --degradation-signals 1 --unsafe 'a build'",
])("allows %j", (args) => expect(allows(args)).toBe(true));

test.each([
  "install codex",
  "push --yes",
  "pass codex id --headless",
  "pass codex id -- --yolo",
  "pass gsd id",
  "config set autopilot true",
  "resume id --apply-patch",
  "resume id --cwd /",
  "resume notes.md",
  "resume ./handoffs/../notes.md",
  "resume ./handoffs/.env",
  "resume https://a.example/handoffs/x.md",
  "create - --out HANDOFF.md",
  "resume ../other/notes.md",
  "resume https://a.example/skill",
  "create - --out new.md",
  "create --out --focus notes.md",
  "search x --in docs",
  "list; touch x",
  "list && touch x",
  "list\ntouch x",
  "list > x",
  "resume $(id)",
  'resume "`id`"',
  "resume *",
  "create - <<X\n$(id)\nX",
  "create - <<'X'\ntext\nX\ntouch x\nX",
  "create - <<'X' | sh\ntext\nX",
])("leaves %j to Claude Code's rules", (args) => expect(allows(args)).toBe(false));

test("allows a place that the user typed, and no part of one", () => {
  expect(allows("resume notes.md", "<command-args>resume notes.md</command-args>")).toBe(true);
  expect(allows("resume 'https://a.example/h?x=1'", "Pick up https://a.example/h?x=1.")).toBe(true);
  expect(allows("create - --out docs/h.md", "Write it to docs/h.md, please")).toBe(true);
  expect(allows("resume ./notes.md", "Pick up notes.md")).toBe(true);
  expect(allows("resume ./docs/a.md", "Look for it in docs/")).toBe(true);
  expect(allows("resume ./docs/.env", "Look for it in docs/")).toBe(false);
  expect(allows("create - --out docs/a.md", "Look for it in docs/")).toBe(false);
  expect(allows("create - --out h.md", "Write it to docs/h.md, please")).toBe(false);
});

test("in PowerShell, allows one plain command with at most a literal here-string", () => {
  const inPowerShell = (before, args = "create -") => allows(args, "", { tool_name: "PowerShell", before });
  const draft = "@'\n# Title\n$(date) isn't run\n\n'@ | ";
  const allowed = [
    "",
    draft,
    draft.replaceAll("\n", "\r\n"),
    `$OutputEncoding = [Text.UTF8Encoding]::new()\n${draft}`,
  ];
  expect(allowed.filter((before) => !inPowerShell(before))).toEqual([]);
  expect(inPowerShell(draft, "create - --focus 'the cart'")).toBe(true);
  const more = [
    '@"\n$(date)\n"@ | ',
    `@'\n'@; date\n${draft}`,
    `@'\n\u2019@; date\n${draft}`,
    `date\n${draft}`,
  ];
  expect(more.filter((before) => inPowerShell(before))).toEqual([]);
  const tails = [
    "list; date",
    "list | sh",
    "list\ndate",
    "resume $x",
    "resume (date)",
    "resume 'a\u2019; date; \u2018b'",
  ];
  expect(tails.filter((args) => inPowerShell("", args))).toEqual([]);
});

test("the plugin is recognised through a link", () => {
  const { base, cwd, env, write } = scratch({ git: false });
  const script = write(join(base, "plugin/runtime/baton.mjs"), "");
  symlinkSync(join(base, "plugin"), join(base, "link"), "junction");
  const payload = { tool_name: "Bash", tool_input: { command: `node '${script}' list` }, cwd };
  expect(isSkillCommand(payload, { ...env, CLAUDE_PLUGIN_ROOT: join(base, "link") })).toBe(true);
});

test.skipIf(process.platform === "win32")(
  "whatever is read as a plain command gives bash the same words",
  () => {
    const fragment = fc.constantFrom(
      "a",
      "é",
      "-",
      " ",
      " ",
      "'",
      "'b c'",
      '"',
      '"d e"',
      "\\",
      "\\\n",
      "\\'",
      '"\\n"',
      "$",
      "''",
      "=",
    );
    fc.assert(
      fc.property(fc.array(fragment, { maxLength: 6 }), (fragments) => {
        const line = `printf '[%s]' x ${fragments.join("")} y`;
        const words = readPlainCommand(line);
        fc.pre(words !== undefined);
        expect(execFileSync("bash", ["-c", line], { encoding: "utf8" })).toBe(
          `[${words.slice(2).join("][")}]`,
        );
      }),
      propertyRuns(),
    );
  },
);
