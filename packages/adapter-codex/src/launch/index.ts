import type { Launcher } from "@baton-handoff/core";

export const codexLauncher: Launcher = {
  kind: "launch",
  program: "codex",
  prepare: async (request) => (await import("./prepare.js")).prepareLaunch(request),
  start: async (request) => (await import("./prepare.js")).prepareStart(request),
  check: async (request) => (await import("./check.js")).checkStart(request),
  currentSession: async (host) => (await import("./current-thread.js")).currentThread(host),
};
