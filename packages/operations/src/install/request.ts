import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type BundledFile, type InstallRequest } from "@baton-handoff/core";
import { batonHome } from "@baton-handoff/core/internal/store";
import { pathWithin } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { renderSkill } from "../skill/index.js";

/** A plugin has no use for the conformance fixtures. */
function readRuntime(directory: string): BundledFile[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pathWithin(join(directory, "fixtures"), path) === undefined)
    .map((path) => ({ path: pathWithin(directory, path) ?? path, content: readFileSync(path) }));
}

export function installRequest(context: Context, host: string, skillOnly = false): InstallRequest {
  const { cwd, env, runtime } = context;
  if (!runtime) throw new BatonError("usage", "This needs the built CLI: give createBaton a runtime.");
  return {
    cwd,
    env,
    version: runtime.version,
    directory: join(batonHome(env), ".plugins", host),
    runtime: readRuntime(runtime.directory),
    skill: renderSkill,
    skillOnly,
  };
}
