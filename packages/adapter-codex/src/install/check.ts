import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check, InstallRequest } from "@baton-handoff/core";
import { findProgram, holdsFiles } from "@baton-handoff/core/internal/system";
import { bundle, hooksFile } from "./bundle.js";
import { cacheDirectory, findMarketplace, findPlugin, missingHost } from "./host.js";
import { scriptsFolder, skillFolder } from "./skill.js";
import { checkTrust } from "./trust.js";

const reinstall = "Run: baton install codex";
const essential = [`${skillFolder}/SKILL.md`, `${scriptsFolder}/baton.mjs`, `${scriptsFolder}/hook.cjs`];

function problem(message: string, fix = reinstall): Check[] {
  return [{ status: "problem", message, fix }];
}

/** `copy` is the folder that Codex runs. */
async function checkCopy(request: InstallRequest, copy: string): Promise<Check[]> {
  const { version, env } = request;
  if (!essential.every((path) => existsSync(join(copy, path))))
    return problem(`The plugin's files are missing from ${copy}.`);
  const skillOnly = !existsSync(join(copy, hooksFile));
  const files: Check = holdsFiles(copy, bundle({ ...request, skillOnly }))
    ? { status: "ok", message: `Plugin ${version} is installed${skillOnly ? ", without hooks" : ""}.` }
    : { status: "warning", message: `The plugin differs from this Baton (${version}).`, fix: reinstall };
  const node = findProgram("node", env)
    ? []
    : problem("The plugin runs `node`, which is not on PATH.", "Put Node 20.12 or later on PATH.");
  return [files, ...node, ...(skillOnly ? [] : await checkTrust(request))];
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
