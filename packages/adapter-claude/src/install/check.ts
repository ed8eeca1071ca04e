import { existsSync } from "node:fs";
import type { Check, InstallRequest } from "@baton-handoff/core";
import { checkPlugin } from "@baton-handoff/core/internal/lifecycle";
import { findProgram } from "@baton-handoff/core/internal/system";
import { readSettingsFiles } from "../settings/index.js";
import { bundle, isSkillOnly, pluginId } from "./bundle.js";
import { hasPlugin, missingHost } from "./host.js";

const reinstall = "Run: baton install claude";

/** The strongest settings file that has a say decides. */
function checkSettings(request: InstallRequest): Check[] {
  const files = readSettingsFiles(request);
  const checks: Check[] = [];
  const switching = files.find(({ settings }) => settings.enabledPlugins?.[pluginId] !== undefined);
  if (!switching?.settings.enabledPlugins?.[pluginId]) {
    checks.push({
      status: "problem",
      message: switching
        ? `The plugin is switched off in ${switching.path}.`
        : "The plugin is not switched on.",
      // Local settings override the project's without changing a file that the team shares.
      fix: `Run: claude plugin enable ${pluginId} --scope ${!switching || switching.scope === "user" ? "user" : "local"}`,
    });
  }
  const silencing = files.find(({ settings }) => settings.disableAllHooks !== undefined);
  if (silencing?.settings.disableAllHooks) {
    checks.push({
      status: "problem",
      message: "All hooks are switched off, so nothing is saved or restored by itself.",
      fix: `Remove disableAllHooks from ${silencing.path}.`,
    });
  }
  return checks;
}

export async function check(request: InstallRequest): Promise<Check[]> {
  const claude = findProgram("claude", request.env);
  const written = existsSync(request.directory);
  if (!claude) {
    const fix = "Put claude on PATH, or run: baton uninstall claude";
    return [
      written
        ? { status: "warning", message: `${missingHost}.`, fix }
        : { status: "absent", message: `${missingHost}.` },
    ];
  }
  if (!(await hasPlugin(claude, request))) {
    return [
      { status: written ? "problem" : "absent", message: "The plugin is not installed.", fix: reinstall },
    ];
  }
  const skillOnly = isSkillOnly(request);
  const plugin = {
    directory: request.directory,
    files: bundle({ ...request, skillOnly }),
    skillOnly,
    fix: reinstall,
  };
  return [...checkPlugin(plugin, request), ...checkSettings(request)];
}
