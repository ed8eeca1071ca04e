import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, InstallRequest, InstallStep } from "@baton-handoff/core";
import { jsonFile } from "@baton-handoff/core/internal/lifecycle";
import { isObject } from "@baton-handoff/core/kit";
import * as z from "zod/mini";
import { configDirectory, readSettingsFiles } from "../settings/index.js";
import { marketplace, pluginId } from "./bundle.js";
import { layoutSchema, readLayout, writeInLayout } from "./json-layout.js";

// Claude Code's plugin commands create the settings file, reformat it, and on removal leave two empty
// tables behind. Install records the file's layout, never its values, so that uninstall can undo that.

const recordName = ".settings-before.json";
const outlineSchema = z.extend(layoutSchema, { existed: z.boolean() });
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
  const path = settingsPath(request);
  const settings = readUserSettings(request);
  const text = settings ? new TextDecoder().decode(readFileSync(path)) : "";
  const now = { existed: existsSync(path), ...readLayout(text, settings) };
  return jsonFile(recordName, readOutline(request) ?? now);
}

/** Today's settings without Baton's entries, so whatever the user changed since the install stays. A file with none is left alone. */
export function planSettingsRestore(request: InstallRequest): InstallStep[] {
  const settings = readUserSettings(request);
  if (!settings) return [];
  const outline = readOutline(request) ?? { existed: true, ...readLayout("", undefined) };
  const kept = Object.entries(settings).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(ownEntries, key) || !isObject(value)) return [[key, value]];
    const others = Object.entries(value).filter(([name]) => name !== ownEntries[key]);
    return others.length > 0 || outline.keys.includes(`/${key}`) ? [[key, Object.fromEntries(others)]] : [];
  });
  if (JSON.stringify(kept) === JSON.stringify(Object.entries(settings))) return [];
  const path = settingsPath(request);
  return [
    kept.length > 0 || outline.existed
      ? { kind: "write", path, content: writeInLayout(Object.fromEntries(kept), outline) }
      : { kind: "remove", path },
  ];
}
