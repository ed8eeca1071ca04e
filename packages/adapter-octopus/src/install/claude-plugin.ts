// `octopus setup` rewrites Claude Code's settings.json from a template, which drops `enabledPlugins`.
// The plugin stays installed, and silently does nothing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "@baton-handoff/core/internal/adapter";
import {
  homeDirectory,
  normalizeDocument,
  type Place,
  readFileText,
  shellLine,
} from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { manifestName } from "../project.js";

const registrySchema = z.object({
  plugins: z.record(
    z.string(),
    z.array(z.object({ scope: z.string(), projectPath: z.optional(z.string()) })),
  ),
});
const settingsSchema = z.object({ enabledPlugins: z.optional(z.record(z.string(), z.unknown())) });

/** Undefined for a file that is absent or broken: that is for Claude Code's own check to report. */
async function readJson<T>(path: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(normalizeDocument(await readFileText(path))));
  } catch {
    return undefined;
  }
}

/** `root` is the Octopus project, if there is one here. */
export async function checkClaudePlugin(root: string | undefined, { env }: Place): Promise<Check[]> {
  const home = homeDirectory(env);
  const config = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const userManifest = join(env.XDG_CONFIG_HOME || join(home, ".config"), "octopus", manifestName);
  if (!root && !existsSync(userManifest)) return [];

  const projectSettings = root ? ["settings.json", "settings.local.json"] : [];
  const paths = [
    join(config, "settings.json"),
    ...projectSettings.map((name) => join(root ?? "", ".claude", name)),
  ];
  const settings = await Promise.all(paths.map((path) => readJson(path, settingsSchema)));
  const registry = await readJson(join(config, "plugins", "installed_plugins.json"), registrySchema);

  return Object.entries(registry?.plugins ?? {}).flatMap(([plugin, installs]): Check[] => {
    const install = installs.find(
      ({ scope, projectPath }) => scope === "user" || (root && projectPath === root),
    );
    // An explicit `false` is the user's own choice.
    const listed = settings.some((file) => file?.enabledPlugins?.[plugin] !== undefined);
    if (!plugin.startsWith("baton@") || !install || listed) return [];
    const enable = shellLine(["claude", "plugin", "enable", plugin, "--scope", root ? "local" : "user"]);
    const lasting = root
      ? "Octopus leaves that scope's file, .claude/settings.local.json, alone."
      : "Repeat that after each `octopus setup --scope=user`.";
    return [
      {
        status: "problem",
        message: `Claude Code's plugin ${plugin} is installed but switched off: \`octopus setup\` drops enabledPlugins from settings.json.`,
        fix: `Run \`${enable}\`. ${lasting}`,
      },
    ];
  });
}
