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
    caller: readCaller,
    install: codexInstaller,
    threads: codexThreads,
    resumeLine: (source) => `$baton:handoff resume ${source}`,
  };
}
