import { existsSync } from "node:fs";
import { BatonError, type InstallPlan, type InstallRequest, type InstallStep } from "@baton-handoff/core";
import { findProgram, realPath } from "@baton-handoff/core/internal/system";
import { codexHooks } from "../hooks/index.js";
import { bundle, marketplace, pluginId } from "./bundle.js";
import { cacheDirectory, findMarketplace, missingHost } from "./host.js";
import { howToTrust } from "./trust.js";

function pluginCommand(command: string, ...args: string[]): InstallStep {
  return { kind: "run", command, args: ["plugin", ...args] };
}

export async function plan(request: InstallRequest): Promise<InstallPlan> {
  const { directory, env, skillOnly } = request;
  const codex = findProgram("codex", env);
  if (!codex) {
    const other = "write only the plugin with: baton install codex --out DIR";
    throw new BatonError("host", `${missingHost}. Install it first, or ${other}`);
  }
  const known = await findMarketplace(codex, request);
  const isElsewhere = known && realPath(known) !== realPath(directory);
  const steps: InstallStep[] = [
    { kind: "directory", path: directory, files: bundle(request, { portable: false }) },
    ...(isElsewhere ? [pluginCommand(codex, "marketplace", "remove", marketplace)] : []),
    pluginCommand(codex, "marketplace", "add", directory),
    // This also refreshes Codex's copy of a plugin that it has.
    pluginCommand(codex, "add", pluginId),
  ];
  const notes = [
    ...(isElsewhere ? [`This replaces the copy of Baton that Codex had from ${known}.`] : []),
    `In a new Codex thread, ${codexHooks.invocation} saves a handoff.`,
    skillOnly
      ? "Without hooks nothing is saved or restored by itself."
      : `Codex skips the hooks until you trust them, and again after each upgrade. ${howToTrust}`,
  ];
  return { steps, notes };
}

export async function planRemoval(request: InstallRequest): Promise<InstallPlan> {
  const codex = findProgram("codex", request.env);
  const folders = [cacheDirectory(request.env), request.directory].filter(existsSync);
  const steps: InstallStep[] = [];
  if (codex) {
    const known = await findMarketplace(codex, request);
    // Removing a plugin that Codex does not have succeeds. Removing such a marketplace fails.
    if (known || folders.length > 0) steps.push(pluginCommand(codex, "remove", pluginId));
    if (known || (known === undefined && existsSync(request.directory)))
      steps.push(pluginCommand(codex, "marketplace", "remove", marketplace));
  }
  for (const path of folders) steps.push({ kind: "remove", path });
  const notes =
    codex || steps.length === 0
      ? []
      : [
          `${missingHost}, so its settings still name Baton. To clear them: codex plugin remove ${pluginId}; codex plugin marketplace remove ${marketplace}`,
        ];
  return { steps, notes };
}
