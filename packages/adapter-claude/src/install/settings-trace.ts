import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, InstallRequest, InstallStep } from "@baton-handoff/core";
import * as z from "zod/mini";
import { configDirectory, readSettingsFiles } from "../settings/index.js";
import { jsonText, marketplace, pluginId } from "./bundle.js";

// Claude Code's plugin commands create the settings file, reorder its keys, and on removal leave two empty
// tables behind. Install records the file's outline, never its values, so that uninstall can undo that.

const recordName = ".settings-before.json";
const outlineSchema = z.object({ existed: z.boolean(), keys: z.array(z.string()) });
const ownEntries: Readonly<Record<string, string>> = {
  enabledPlugins: pluginId,
  extraKnownMarketplaces: marketplace,
};

function readOutline({ directory }: InstallRequest): z.infer<typeof outlineSchema> | undefined {
  try {
    return outlineSchema.parse(JSON.parse(readFileSync(join(directory, recordName), "utf8")));
  } catch {
    return undefined;
  }
}

function readUserSettings(request: InstallRequest): object | undefined {
  return readSettingsFiles(request).find(({ scope }) => scope === "user")?.settings;
}

function settingsPath({ env }: InstallRequest): string {
  return join(configDirectory(env), "settings.json");
}

/** A repeated install keeps the first one's record. */
export function recordSettings(request: InstallRequest): BundledFile {
  const now = {
    existed: existsSync(settingsPath(request)),
    keys: Object.keys(readUserSettings(request) ?? {}),
  };
  return { path: recordName, content: jsonText(readOutline(request) ?? now) };
}

/** Today's settings without Baton's entries, so whatever the user changed since the install stays. */
export function planSettingsRestore(request: InstallRequest): InstallStep[] {
  const settings = readUserSettings(request);
  if (!settings) return [];
  const { existed, keys } = readOutline(request) ?? { existed: true, keys: [] as string[] };
  const rank = (key: string): number => (keys.includes(key) ? keys.indexOf(key) : keys.length);
  const kept = Object.entries(settings)
    .flatMap(([key, value]): [string, unknown][] => {
      if (!Object.hasOwn(ownEntries, key)) return [[key, value]];
      const others = Object.entries(value ?? {}).filter(([name]) => name !== ownEntries[key]);
      return others.length > 0 || keys.includes(key) ? [[key, Object.fromEntries(others)]] : [];
    })
    .sort(([first], [second]) => rank(first) - rank(second));
  const path = settingsPath(request);
  return [
    kept.length > 0 || existed
      ? { kind: "write", path, content: jsonText(Object.fromEntries(kept)) }
      : { kind: "remove", path },
  ];
}
