import type { Launcher } from "@baton-handoff/core";

export const codexLauncher: Launcher = {
  kind: "launch",
  program: "codex",
  prepare: async (request) => (await import("./prepare.js")).prepareLaunch(request),
  start: async (request) => (await import("./prepare.js")).prepareStart(request),
};
