import { isAbsolute } from "node:path";
import { asTexts, numberAt, valueAt } from "../kit/json.js";
import { readSettingsFile, type Settings } from "../store/settings/index.js";
import { type Env, pathWithin, realPath } from "../system/index.js";

export type HookSettings = Pick<Settings, "thresholds" | "autopilot" | "freshThread" | "ignore">;

/** Loading the settings' schema would take most of a hook's time. A bad value gives the default, and `doctor` names it. */
export function readHookSettings(env: Env, report: (error: unknown) => void): HookSettings {
  let file: unknown;
  try {
    file = readSettingsFile(env);
  } catch (error) {
    report(error);
  }
  const share = (level: string): number | undefined => {
    const value = numberAt(file, "thresholds", level);
    return value && value <= 1 ? value : undefined;
  };
  return {
    thresholds: { checkpoint: share("checkpoint") ?? 0.7, handoff: share("handoff") ?? 0.85 },
    autopilot: valueAt(file, "autopilot") === true,
    freshThread: valueAt(file, "freshThread") === true,
    ignore: asTexts(valueAt(file, "ignore")).filter((path) => isAbsolute(path)),
  };
}

export function isIgnored({ ignore }: HookSettings, directory: string): boolean {
  return ignore.some((ignored) => pathWithin(realPath(ignored), realPath(directory)) !== undefined);
}
