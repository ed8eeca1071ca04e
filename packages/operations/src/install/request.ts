import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  BatonError,
  type BundledFile,
  type Host,
  type InstallRequest,
  type KnownHost,
} from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { batonHome } from "@baton-handoff/core/internal/store";
import { pathWithin } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { renderSkill } from "../skill/index.js";
import { listFormats } from "../sources/formats.js";

/** A plugin has no use for the conformance fixtures. */
function readRuntime(directory: string): BundledFile[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pathWithin(join(directory, "fixtures"), path) === undefined)
    .map((path) => ({ path: pathWithin(directory, path) ?? path, content: readFileSync(path) }));
}

function describeHost(host: Host): KnownHost {
  const { name, deliver, variables = [] } = host;
  const findUnlistedPlugins = host.install?.findUnlistedPlugins;
  return { name, label: labelOf(host), launched: deliver?.kind === "launch", variables, findUnlistedPlugins };
}

export function installRequest(context: Context, host: string, skillOnly = false): InstallRequest {
  const { cwd, env, runtime } = context;
  if (!runtime) throw new BatonError("usage", "This needs the built CLI: give createBaton a runtime.");
  // A profile that a hook found has no installer. Such profiles come and go, and must not change a plugin.
  const hosts = context.adapters.filter(({ profileOf, install }) => !profileOf || install).map(describeHost);
  const formats = listFormats(context).map(({ name }) => name);
  let files: BundledFile[] | undefined;
  return {
    cwd,
    env,
    version: runtime.version,
    directory: join(batonHome(env), ".plugins", host),
    // Several megabytes, which a host that is not installed never asks for.
    get runtime() {
      files ??= readRuntime(runtime.directory);
      return files;
    },
    skill: (parts) => renderSkill(parts, { hosts, formats }),
    skillOnly,
    hosts,
  };
}
