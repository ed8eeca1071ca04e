import type { Adapter } from "@baton-handoff/core";
import { readCaller } from "./caller.js";
import { claudeFormat } from "./format/index.js";
import { claudeHooks } from "./hooks/index.js";
import { claudeInstaller } from "./install/index.js";
import { claudeLauncher } from "./launch/index.js";
import { findRemembrallStores, listSandboxTemps } from "./locations.js";
import { claudeSessions } from "./sessions/index.js";

export function claudeAdapter(): Adapter {
  return {
    name: "claude",
    label: "Claude Code",
    format: claudeFormat,
    sessions: claudeSessions,
    deliver: claudeLauncher,
    hooks: claudeHooks,
    install: claudeInstaller,
    variables: ["CLAUDE_CONFIG_DIR"],
    accountVariable: "CLAUDE_CONFIG_DIR",
    oldestSupported: {
      version: "2.1.358",
      lost: "An older one may report no context window, so that warnings assume one, and may not show the command at a usage limit. Before 2.1.78 nothing is saved at a limit.",
    },
    caller: readCaller,
    locations: findRemembrallStores,
    sandboxTemps: listSandboxTemps,
    resumeLine: (source) => `/baton:handoff resume ${source}`,
  };
}
