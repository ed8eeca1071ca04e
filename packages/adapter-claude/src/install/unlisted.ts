import { join } from "node:path";
import type { UnlistedPlugin } from "@baton-handoff/core/internal/adapter";
import { type Env, normalizeDocument, readFileText, shellLine } from "@baton-handoff/core/internal/system";
import { asObject, asObjects, parseObject } from "@baton-handoff/core/kit";
import { configDirectory, readSettingsFiles } from "../settings/index.js";

export async function findUnlistedPlugins(env: Env, root?: string): Promise<UnlistedPlugin[]> {
  const config = configDirectory(env);
  const files = readSettingsFiles({ cwd: root ?? config, env }).filter(
    ({ scope }) => root || scope === "user",
  );
  const registry = await readFileText(join(config, "plugins", "installed_plugins.json")).catch(() => "");
  const plugins = asObject(parseObject(normalizeDocument(registry))?.plugins);
  const isInstalled = (id: string): boolean =>
    asObjects(plugins[id]).some(
      ({ scope, projectPath }) => scope === "user" || (root && projectPath === root),
    );
  // An explicit `false` is the user's own choice.
  const isListed = (id: string): boolean =>
    files.some(({ settings }) => settings.enabledPlugins?.[id] !== undefined);
  return Object.keys(plugins)
    .filter((id) => id.startsWith("baton@") && isInstalled(id) && !isListed(id))
    .map((id) => ({
      id,
      enable: shellLine(["claude", "plugin", "enable", id, "--scope", root ? "local" : "user"]),
    }));
}
