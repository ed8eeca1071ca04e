import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check, InstallRequest } from "@baton-handoff/core";
import { findProgram, holdsFiles } from "@baton-handoff/core/internal/system";
import { readSettingsFiles } from "../settings/index.js";
import { bundle, pluginId } from "./bundle.js";
import { hasPlugin, missingHost } from "./host.js";

const reinstall = "Run: baton install claude";

function checkFiles(request: InstallRequest): Check {
  const { directory, version } = request;
  const skillOnly = !existsSync(join(directory, "hooks"));
  const essential = ["runtime/baton.mjs", "runtime/hook.cjs", "skills/handoff/SKILL.md"];
  if (!essential.every((path) => existsSync(join(directory, path)))) {
    return {
      status: "problem",
      message: `The plugin's files are missing from ${directory}.`,
      fix: reinstall,
    };
  }
  if (!holdsFiles(directory, bundle({ ...request, skillOnly }))) {
    return { status: "warning", message: `The plugin differs from this Baton (${version}).`, fix: reinstall };
  }
  return { status: "ok", message: `Plugin ${version} is installed${skillOnly ? ", without hooks" : ""}.` };
}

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
  const checks = [checkFiles(request), ...checkSettings(request)];
  if (!findProgram("node", request.env)) {
    checks.push({
      status: "problem",
      message: "The plugin runs `node`, which is not on PATH.",
      fix: "Put Node 20.12 or later on PATH.",
    });
  }
  return checks;
}
