import { existsSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, InstallRequest } from "@baton-handoff/core";
import { hookCommand, jsonFile, nodeFinder } from "@baton-handoff/core/internal/lifecycle";
import { scriptsFolder, skillFiles } from "./skill.js";

export const marketplace = "baton";
export const pluginId = `baton@${marketplace}`;
const hooksFile = "hooks/hooks.json";

const description =
  "Keeps unfinished work through compaction and usage limits, and hands it to a fresh thread or another agent";

const readme = `# Baton for Codex

${description}.

- \`$baton:handoff [create FOCUS]\` saves a handoff and gives you the line to paste into the next thread.
- \`$baton:handoff resume [SOURCE or KEYWORDS]\` finds one, checks the working tree against it and waits for you.
- \`$baton:handoff continue in a fresh thread\` starts one that holds the handoff and none of the old history.

To install this folder, run \`codex plugin marketplace add FOLDER\` and \`codex plugin add ${pluginId}\`.

Hooks warn as the context fills, save the session before compaction, near a usage limit and at its end, and
restore its own handoff after compaction. Codex runs them once you have trusted them in \`/hooks\`. They call no
model and send nothing anywhere. Handoffs are redacted and kept in \`~/.local/state/baton\`. The plugin needs
Node 20.12 or later.
`;

/** Codex gives an MCP server only the variables that it names. The last lines are for the Codex that Baton starts. */
const ownVariables = [
  ...["BATON_HOME", "BATON_CODEX_TIMEOUT", "XDG_STATE_HOME", "XDG_CONFIG_HOME"],
  ...["CODEX_HOME", "CODEX_SQLITE_HOME", "CODEX_MANAGED_PACKAGE_ROOT", "CODEX_API_KEY", "OPENAI_API_KEY"],
  ...["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "CODEX_CA_CERTIFICATE"],
];

function describeServer({ hosts = [] }: InstallRequest, portable: boolean): unknown {
  // A server has one command for every system, so only a plugin that stays on this one can look for Node.
  const start =
    portable || process.platform === "win32"
      ? { command: "node", args: [`./${scriptsFolder}/baton.mjs`, "mcp"] }
      : { command: "/bin/sh", args: [`./${scriptsFolder}/${nodeFinder}`, "baton.mjs", "mcp"] };
  return {
    ...start,
    cwd: ".",
    env_vars: [...new Set([...ownVariables, ...hosts.flatMap(({ variables }) => variables)])],
    startup_timeout_sec: 30,
    // A transfer waits for the new thread's first turn.
    tool_timeout_sec: 600,
  };
}

function describeHooks(): unknown {
  const folder = `\${PLUGIN_ROOT}/${scriptsFolder}`;
  const hook = {
    type: "command",
    command: hookCommand(folder, "codex", "linux"),
    commandWindows: hookCommand(folder, "codex", "win32"),
  };
  const within = (timeout: number, matcher?: string): object[] => [
    { matcher, hooks: [{ ...hook, timeout }] },
  ];
  return {
    SessionStart: within(120),
    UserPromptSubmit: within(10),
    PreToolUse: within(10, "^(Bash|apply_patch)$"),
    PostToolUse: within(10),
    Stop: within(10),
    PreCompact: within(120),
    PostCompact: within(10),
    // The most that Codex allows here.
    SessionEnd: within(3),
  };
}

export function isSkillOnly({ directory }: InstallRequest): boolean {
  return existsSync(join(directory, "skills")) && !existsSync(join(directory, hooksFile));
}

/** One folder is both the plugin and the marketplace that lists it. */
export function bundle(request: InstallRequest, { portable = true } = {}): BundledFile[] {
  const plugin = {
    name: "baton",
    version: request.version,
    description,
    author: { name: "Baton" },
    license: "MIT",
    keywords: ["handoff", "context", "compaction", "resume"],
    skills: "./skills/",
    mcpServers: "./.mcp.json",
    interface: { displayName: "Baton", shortDescription: description, category: "Productivity" },
  };
  const listing = {
    name: marketplace,
    interface: { displayName: "Baton" },
    plugins: [{ name: "baton", source: { source: "local", path: "./" }, category: "Productivity" }],
  };
  return [
    jsonFile(".codex-plugin/plugin.json", plugin),
    jsonFile(".agents/plugins/marketplace.json", listing),
    jsonFile(".mcp.json", { mcpServers: { baton: describeServer(request, portable) } }),
    { path: "README.md", content: readme },
    ...(request.skillOnly ? [] : [jsonFile(hooksFile, { hooks: describeHooks() })]),
    ...skillFiles(request),
  ];
}
