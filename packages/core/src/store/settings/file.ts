import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type Env, fileError, homeDirectory, systemCode } from "../../system/index.js";
import { batonHome } from "../roots.js";
import { type Settings, settingsSchema } from "./schema.js";

/** The one settings file. It is the user's own: nothing in a repository is read. */
export function settingsPath(env: Env): string {
  if (env.BATON_HOME) return join(batonHome(env), "config.json");
  const platformBase = process.platform === "win32" ? env.APPDATA : undefined;
  const base = env.XDG_CONFIG_HOME || platformBase || join(homeDirectory(env), ".config");
  return join(base, "baton", "config.json");
}

/** What the file holds, unchecked and without defaults. */
export function readSettingsFile(env: Env): unknown {
  const path = settingsPath(env);
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || "{}");
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(cause) ?? "")) return {};
    if (!(cause instanceof SyntaxError)) throw fileError("read", path, cause);
    throw new BatonError("invalid-json", `${path} is not valid JSON. Correct it or delete it.`);
  }
}

export function readSettings(env: Env): Settings {
  const result = settingsSchema.safeParse(readSettingsFile(env));
  if (result.success) return result.data;
  const key = result.error.issues[0]?.path.join(".") || "the top level";
  throw new BatonError(
    "invalid-document",
    `${settingsPath(env)} has an invalid value at ${key}. Correct it, or run: baton config unset KEY`,
  );
}

/** The defaults when the file is damaged, for work that goes on regardless. `doctor` and `config` report the damage. */
export function readUsableSettings(env: Env): Settings {
  try {
    return readSettings(env);
  } catch {
    return settingsSchema.parse({});
  }
}
