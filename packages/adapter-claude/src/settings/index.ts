import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Env, homeDirectory, type Place } from "@baton-handoff/core/internal/system";

/** The few of Claude Code's settings that change what Baton does. */
export interface ClaudeSettings {
  autoCompactEnabled?: boolean;
  autoCompactWindow?: number;
  disableAllHooks?: boolean;
  enabledPlugins?: Record<string, boolean>;
  model?: string;
  permissions?: { deny?: unknown };
  showClearContextOnPlanAccept?: boolean;
}

export interface SettingsFile {
  scope: "local" | "project" | "user";
  path: string;
  settings: ClaudeSettings;
}

export function configDirectory(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(homeDirectory(env), ".claude");
}

/** The settings files that can be read, strongest first. Claude Code also passes over a broken one. */
export function readSettingsFiles({ cwd, env }: Place): SettingsFile[] {
  const project = join(env.CLAUDE_PROJECT_DIR || cwd, ".claude");
  const files = [
    { scope: "local", path: join(project, "settings.local.json") },
    { scope: "project", path: join(project, "settings.json") },
    { scope: "user", path: join(configDirectory(env), "settings.json") },
  ] as const;
  return files.flatMap((file) => {
    try {
      const text = readFileSync(file.path, "utf8").trim();
      return [{ ...file, settings: { ...JSON.parse(text) } }];
    } catch {
      return [];
    }
  });
}

/** Each top-level key from the strongest file that has it. */
export function readClaudeSettings(place: Place): ClaudeSettings {
  return Object.assign(
    {},
    ...readSettingsFiles(place)
      .map(({ settings }) => settings)
      .reverse(),
  );
}
