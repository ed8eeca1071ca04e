import { dirname } from "node:path";
import { BatonError } from "@baton-handoff/core";
import {
  minBudget,
  readSettings,
  readSettingsFile,
  settingsPath,
  settingsSchema,
} from "@baton-handoff/core/internal/store/settings";
import { fileError, makeDirectory, replaceFile, typedPath } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { adaptersWith, type Context } from "../context.js";
import { locateModule } from "./locate-module.js";

export type SettingValue = boolean | number | string[];

export interface Config {
  path: string;
  /** Every setting by its dotted key, with defaults filled in. */
  settings: Record<string, SettingValue>;
}

type Tree = Record<string, unknown>;

const switches: Readonly<Record<string, boolean>> = {
  true: true,
  on: true,
  yes: true,
  false: false,
  off: false,
  no: false,
};

/** The user may have saved a key for a host, which gets it as it was typed. */
function shownArguments(words: string[]): string[] {
  const { text, kinds } = redactText(words.join(" "));
  return kinds.length > 0 ? text.split(" ") : words;
}

function flatten(
  context: Context,
  { thresholds, args, ...rest }: ReturnType<typeof readSettings>,
): Config["settings"] {
  const launched = adaptersWith(context, "deliver").filter(({ deliver }) => deliver.kind === "launch");
  return {
    "thresholds.checkpoint": thresholds.checkpoint,
    "thresholds.handoff": thresholds.handoff,
    ...rest,
    ...Object.fromEntries(launched.map(({ name }) => [`args.${name}`, shownArguments(args[name] ?? [])])),
  };
}

/** A key as it is spelled in the file, with its default, for any letter case and for `team-copy`. */
function findSetting(context: Context, key: string): [key: string, fallback: SettingValue] {
  const defaults = Object.entries(flatten(context, settingsSchema.parse({})));
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const found = defaults.find(([known]) => plain(known) === plain(key));
  if (found) return found;
  throw new BatonError(
    "usage",
    `There is no such setting. The settings are: ${defaults.map(([known]) => known).join(", ")}.`,
  );
}

function parseValue(key: string, fallback: SettingValue, words: readonly string[]): SettingValue {
  if (Array.isArray(fallback)) return [...words];
  const text = words.join(" ").toLowerCase();
  const refuse = (expected: string): never => {
    throw new BatonError("usage", `${key} must be ${expected}.`);
  };
  if (typeof fallback === "boolean")
    return Object.hasOwn(switches, text) ? Boolean(switches[text]) : refuse("true or false");
  const number = Number(text.replace(/%$/, ""));
  if (key === "budget")
    return Number.isInteger(number) && number >= minBudget
      ? number
      : refuse(`a whole number, at least ${minBudget}`);
  const share = text.endsWith("%") || number > 1 ? number / 100 : number;
  return share > 0 && share <= 1 ? share : refuse("a share of the context window, such as 0.7 or 70%");
}

/** Each is resolved once, here, so that no repository can supply a module later. A file may be written afterwards. */
async function modulePaths(context: Context, modules: readonly string[]): Promise<string[]> {
  const isFileName = (module: string): boolean => /\.[cm]?js$/.test(module) && /^[.~/\\]|^\w:/.test(module);
  const paths = modules.map((module) =>
    isFileName(module) ? typedPath(context, module) : locateModule(context, module),
  );
  return [...new Set(await Promise.all(paths))];
}

function asTree(value: unknown): Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : {};
}

/** Every setting, or the named one. */
export async function readConfig(context: Context, name?: string): Promise<Config> {
  const [wanted] = name === undefined ? [] : findSetting(context, name);
  const all = Object.entries(flatten(context, readSettings(context.env)));
  const settings = Object.fromEntries(all.filter(([key]) => wanted === undefined || key === wanted));
  return { path: settingsPath(context.env), settings };
}

/** Sets one key from the words that the user typed, or without them returns it to its default. */
export async function changeConfig(
  context: Context,
  name: string,
  words?: readonly string[],
): Promise<Config> {
  const [key, fallback] = findSetting(context, name);
  const value =
    words && (key === "adapters" ? await modulePaths(context, words) : parseValue(key, fallback, words));
  const file = asTree(readSettingsFile(context.env));
  const [group = key, member] = key.split(".");
  file[group] = member ? { ...asTree(file[group]), [member]: value } : value;

  const text = `${JSON.stringify(file, null, 2)}\n`;
  const thresholds = settingsSchema.safeParse(JSON.parse(text)).data?.thresholds;
  if (thresholds && thresholds.checkpoint >= thresholds.handoff) {
    throw new BatonError(
      "usage",
      "thresholds.checkpoint must be below thresholds.handoff. Change the other one first.",
    );
  }
  const path = settingsPath(context.env);
  try {
    makeDirectory(dirname(path), 0o700);
    await replaceFile(path, text);
  } catch (cause) {
    throw fileError("write", path, cause);
  }
  return readConfig(context, key);
}
