import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check, InstallRequest } from "@baton-handoff/core";
import { checkPlugin } from "@baton-handoff/core/internal/lifecycle";
import { findProgram } from "@baton-handoff/core/internal/system";
import { bundle, isSkillOnly } from "./bundle.js";
import { cacheDirectory, findMarketplace, findPlugin, missingHost } from "./host.js";
import { checkTrust } from "./trust.js";

const reinstall = "Run: baton install codex";

function problem(message: string): Check[] {
  return [{ status: "problem", message, fix: reinstall }];
}

/** `copy` is the folder that Codex runs. */
async function checkCopy(request: InstallRequest, copy: string): Promise<Check[]> {
  const skillOnly = isSkillOnly({ ...request, directory: copy });
  const files = bundle({ ...request, skillOnly }, { portable: false });
  const checks = checkPlugin({ directory: copy, files, skillOnly, fix: reinstall }, request);
  return skillOnly || checks[0]?.status === "problem" ? checks : [...checks, ...(await checkTrust(request))];
}

export async function check(request: InstallRequest): Promise<Check[]> {
  const { directory, env } = request;
  const codex = findProgram("codex", env);
  const written = existsSync(directory) || existsSync(cacheDirectory(env));
  if (!codex) {
    const fix = "Put codex on PATH, or run: baton uninstall codex";
    const message = `${missingHost}.`;
    return [written ? { status: "warning", message, fix } : { status: "absent", message }];
  }
  const notInstalled = "The plugin is not installed.";
  if (!written) return [{ status: "absent", message: notInstalled, fix: reinstall }];

  const source = await findMarketplace(codex, request);
  if (source && !existsSync(source)) return problem(`Codex has the plugin from ${source}, which is gone.`);
  const plugin = await findPlugin(codex, request);
  if (!plugin) return problem(notInstalled);
  if (!plugin.enabled) return problem("The plugin is switched off in Codex.");
  return checkCopy(request, join(cacheDirectory(env), "baton", plugin.version ?? "local"));
}
