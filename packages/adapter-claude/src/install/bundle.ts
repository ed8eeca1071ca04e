import { existsSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, InstallRequest } from "@baton-handoff/core";
import { hookCommand, jsonFile, runtimeFiles } from "@baton-handoff/core/internal/lifecycle";
import { claudeHooks } from "../hooks/index.js";
import { launchedHostsFile } from "../hooks/permission.js";

export const marketplace = "baton";
export const pluginId = `baton@${marketplace}`;

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code fills this in.
const runtime = "${CLAUDE_PLUGIN_ROOT}/runtime";
const description =
  "Keeps unfinished work through /clear, compaction and usage limits, and hands it to another agent";

const readme = `# Baton for Claude Code

${description}.

- \`/baton:handoff [create FOCUS]\` saves a handoff and gives you the line to paste into the next session.
- \`/baton:handoff resume [SOURCE or KEYWORDS]\` finds one, checks the working tree against it and waits for you.

Hooks warn as the context fills, save the session before compaction, at a usage limit and at its end, and
restore its own handoff afterwards. They call no model and send nothing anywhere. Handoffs are redacted and
kept in \`~/.local/state/baton\`. The plugin needs Node 20.12 or later.
`;

const commandNote =
  "Keep to this form, one command to a call, with arguments in single quotes: anything more, such as `cd` or a variable, makes the user approve it.";

function describeHooks(): unknown {
  // The shell form: other programs can load this plugin too, and do not know `args`.
  const hook = { type: "command", command: hookCommand(runtime, "claude"), timeout: 10 };
  const wake = { ...hook, command: hookCommand(runtime, "claude --wake"), timeout: 60, asyncRewake: true };
  const quick = [{ hooks: [hook] }];
  const reading = [{ hooks: [{ ...hook, timeout: 120 }] }];
  return {
    SessionStart: reading,
    UserPromptSubmit: quick,
    PreToolUse: [
      { matcher: "Bash", hooks: [{ ...hook, if: "Bash(node *)" }] },
      { matcher: "PowerShell", hooks: [hook] },
    ],
    PostToolUse: quick,
    PostToolUseFailure: quick,
    Stop: quick,
    StopFailure: [{ hooks: [hook, wake] }],
    PreCompact: reading,
    SessionEnd: quick,
  };
}

function hookFiles({ hosts = [] }: InstallRequest): BundledFile[] {
  const launched = hosts.filter((host) => host.launched).map(({ name }) => `${name}\n`);
  return [
    jsonFile("hooks/hooks.json", { hooks: describeHooks() }),
    { path: launchedHostsFile, content: launched.join("") },
  ];
}

export function isSkillOnly({ directory }: InstallRequest): boolean {
  return existsSync(join(directory, "skills")) && !existsSync(join(directory, "hooks"));
}

/** One folder is both the plugin and the marketplace that lists it. */
export function bundle(request: InstallRequest): BundledFile[] {
  const author = { name: "Baton" };
  const keywords = ["handoff", "context", "compaction", "resume"];
  const plugin = { name: "baton", version: request.version, description, author, license: "MIT", keywords };
  const listing = {
    name: marketplace,
    description,
    owner: author,
    plugins: [{ name: "baton", source: "./", description }],
  };
  const skill = request.skill({
    command: `node "${runtime}/baton.mjs"`,
    invocation: claudeHooks.invocation,
    frontmatter: { name: "handoff", "argument-hint": "[create [focus] | resume [source or keywords]]" },
    commandNote,
  });
  return [
    jsonFile(".claude-plugin/plugin.json", plugin),
    jsonFile(".claude-plugin/marketplace.json", listing),
    { path: "README.md", content: readme },
    { path: "skills/handoff/SKILL.md", content: skill },
    ...(request.skillOnly ? [] : hookFiles(request)),
    ...runtimeFiles(request, "runtime"),
  ];
}
