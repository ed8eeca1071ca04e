import { existsSync } from "node:fs";
import { join } from "node:path";
import type { InstallPlan, InstallRequest, InstallStep } from "@baton-handoff/core";
import { findProgram } from "@baton-handoff/core/internal/system";
import { configDirectory } from "../settings/index.js";
import { bundle, marketplace, pluginId } from "./bundle.js";
import { hasMarketplace, hasPlugin, missingHost, requireClaude } from "./host.js";
import { planSettingsRestore, recordSettings } from "./settings-trace.js";

function pluginCommand(command: string, ...args: string[]): InstallStep {
  return { kind: "run", command, args: ["plugin", ...args] };
}

export async function plan(request: InstallRequest): Promise<InstallPlan> {
  const claude = requireClaude(request);
  const { directory } = request;
  const steps: InstallStep[] = [
    { kind: "directory", path: directory, files: [...bundle(request), recordSettings(request)] },
    pluginCommand(claude, "marketplace", "add", directory),
    pluginCommand(claude, "install", pluginId),
  ];
  // `install` leaves an older version's record as it is.
  if (await hasPlugin(claude, request)) steps.push(pluginCommand(claude, "update", pluginId));
  const notes = [
    "Start Claude Code, or type /reload-plugins in an open session. Then /baton:handoff saves a handoff.",
  ];
  if (request.skillOnly)
    notes.push(
      "Without hooks nothing is saved or restored by itself, and Claude Code asks before each Baton command.",
    );
  return { steps, notes };
}

export async function planRemoval(request: InstallRequest): Promise<InstallPlan> {
  const claude = findProgram("claude", request.env);
  const steps: InstallStep[] = [];
  if (claude && (await hasPlugin(claude, request))) steps.push(pluginCommand(claude, "uninstall", pluginId));
  if (claude && (await hasMarketplace(claude, request)))
    steps.push(pluginCommand(claude, "marketplace", "remove", marketplace));
  if (steps.length > 0 || existsSync(request.directory)) steps.push(...planSettingsRestore(request));
  const cache = join(configDirectory(request.env), "plugins", "cache", marketplace);
  for (const path of [cache, request.directory].filter(existsSync)) steps.push({ kind: "remove", path });
  const notes =
    claude || steps.length === 0
      ? []
      : [`${missingHost}, so its own list of plugins may still name ${pluginId}.`];
  return { steps, notes };
}
