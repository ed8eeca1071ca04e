import type { Installer } from "@baton-handoff/core/internal/adapter";
import { projectFiles } from "./files.js";

export const octopusInstaller: Installer = {
  bundle: projectFiles,
  plan: async (request) => (await import("./plan.js")).planInstall(request),
  planRemoval: async (request) => (await import("./plan.js")).planRemoval(request),
  check: async (request) => (await import("./check.js")).checkInstall(request),
};
