import { BatonError } from "@baton-handoff/core";
import {
  readSettings,
  readSettingsFile,
  settingsPath,
  settingsSchema,
} from "@baton-handoff/core/internal/store/settings";
import { redactText } from "@baton-handoff/core/redaction";
import { adaptersWith, type Context } from "../context.js";
import { changeFile } from "../saving/locked.js";
import { didYouMean } from "../spelling.js";
import { parseSetting, type SettingValue } from "./values.js";

export interface Config {
  path: string;
  /** Every setting by its dotted key, with defaults filled in. */
  settings: Record<string, SettingValue>;
}

type Tree = Record<string, unknown>;

/** The user may have saved a key for a host, which gets it as it was typed. */
function shownArguments(words: string[]): string[] {
  const { text, kinds } = redactText(words.join(" "));
  return kinds.length > 0 ? text.split(" ") : words;
}

function flatten(
  context: Context,
  { thresholds, args, profiles, ...rest }: ReturnType<typeof readSettings>,
): Config["settings"] {
  const launched = adaptersWith(context, "deliver").filter(({ deliver }) => deliver.kind === "launch");
  return {
    "thresholds.checkpoint": thresholds.checkpoint,
    "thresholds.handoff": thresholds.handoff,
    ...rest,
    ...Object.fromEntries(
      Object.entries(profiles).map(([name, { host, folder }]) => [`profiles.${name}`, [host, folder]]),
    ),
    ...Object.fromEntries(launched.map(({ name }) => [`args.${name}`, shownArguments(args[name] ?? [])])),
  };
}

/** A key as it is spelled in the file, with its default, for any letter case and for `team-copy`. */
function findSetting(context: Context, key: string): [key: string, fallback: SettingValue] {
  if (/^profiles?\.[^.]+$/i.test(key)) return [key.toLowerCase().replace(/^\w+/, "profiles"), []];
  const defaults = Object.entries(flatten(context, settingsSchema.parse({})));
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const found = defaults.find(([known]) => plain(known) === plain(key));
  if (found) return found;
  const keys = defaults.map(([known]) => known);
  throw new BatonError(
    "usage",
    `There is no such setting. ${didYouMean(key, keys)}The settings are: ${keys.join(", ")}, profiles.NAME.`,
  );
}

function asTree(value: unknown): Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? { ...value } : {};
}

/** Every setting, or the named one. */
export async function readConfig(context: Context, name?: string): Promise<Config> {
  const [key, fallback] = name === undefined ? [] : findSetting(context, name);
  const all = flatten(context, readSettings(context.env));
  const settings = key === undefined ? all : { [key]: all[key] ?? fallback ?? [] };
  return { path: settingsPath(context.env), settings };
}

/** The text of the settings file as it is now, with one key changed. */
function withSetting({ env }: Context, key: string, value: unknown): string {
  const file = asTree(readSettingsFile(env));
  const [group = key, member] = key.split(".");
  file[group] = member ? { ...asTree(file[group]), [member]: value } : value;
  const text = `${JSON.stringify(file, null, 2)}\n`;
  const thresholds = settingsSchema.safeParse(JSON.parse(text)).data?.thresholds;
  if (!thresholds || thresholds.checkpoint < thresholds.handoff) return text;
  throw new BatonError(
    "usage",
    "thresholds.checkpoint must be below thresholds.handoff. Change the other one first.",
  );
}

/** Sets one key from the words that the user typed, or without them returns it to its default. */
export async function changeConfig(
  context: Context,
  name: string,
  words?: readonly string[],
): Promise<Config> {
  const [key, fallback] = findSetting(context, name);
  const value = words && (await parseSetting(context, key, fallback, words));
  // A value that is refused leaves no folder behind, so it is tried before the lock is taken.
  withSetting(context, key, value);
  await changeFile(settingsPath(context.env), () => withSetting(context, key, value));
  return readConfig(context, key);
}
