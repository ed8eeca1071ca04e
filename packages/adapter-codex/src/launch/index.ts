import type { Launcher } from "@baton-handoff/core";

export const codexLauncher: Launcher = {
  kind: "launch",
  program: "codex",
  prepare: async (request) => (await import("./prepare.js")).prepareLaunch(request),
  start: async (request) => (await import("./prepare.js")).prepareStart(request),
  check: async (request) => (await import("./check.js")).checkStart(request),
  // Windows has no program that lists a process's open files.
  currentSession:
    process.platform === "win32"
      ? undefined
      : async (host) => (await import("./current-thread.js")).currentThread(host),
};
