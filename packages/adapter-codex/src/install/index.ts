import type { Installer } from "@baton-handoff/core";
import { bundle, isSkillOnly } from "./bundle.js";

export const codexInstaller: Installer = {
  bundle,
  isSkillOnly,
  plan: async (request) => (await import("./plans.js")).plan(request),
  planRemoval: async (request) => (await import("./plans.js")).planRemoval(request),
  check: async (request) => (await import("./check.js")).check(request),
};
