import type { Adapter } from "@baton-handoff/core";
import { readCaller } from "./caller.js";
import { codexFormat } from "./format/index.js";
import { codexHooks } from "./hooks/index.js";
import { codexInstaller } from "./install/index.js";
import { codexLauncher } from "./launch/index.js";
import { codexSessions } from "./sessions/index.js";
import { codexThreads } from "./threads/index.js";

export function codexAdapter(): Adapter {
  return {
    name: "codex",
    label: "Codex",
    format: codexFormat,
    sessions: codexSessions,
    deliver: codexLauncher,
    hooks: codexHooks,
    variables: ["CODEX_HOME"],
    accountVariable: "CODEX_HOME",
    oldestSupported: {
      version: "0.177.3",
      lost: "An older one may lack plugin hooks, so that nothing is saved by itself, and parts of the app-server, so that fresh threads fail and a handoff goes in the prompt.",
    },
    caller: readCaller,
    install: codexInstaller,
    threads: codexThreads,
    resumeLine: (source) => `$baton:handoff resume ${source}`,
  };
}
