import { statSync } from "node:fs";
import { BatonError } from "@baton-handoff/core";
import { hostName, minBudget } from "@baton-handoff/core/internal/store/settings";
import { typedPath } from "@baton-handoff/core/internal/system";
import { adapterNamed, type Context } from "../context.js";
import { launchingHost } from "../launch/start.js";
import { locateModule } from "./locate-module.js";

export type SettingValue = boolean | number | string[];

const switches: Readonly<Record<string, boolean>> = {
  true: true,
  on: true,
  yes: true,
  false: false,
  off: false,
  no: false,
};

function refuse(key: string, expected: string): never {
  throw new BatonError("usage", `${key} must be ${expected}.`);
}

function parseScalar(key: string, fallback: boolean | number, words: readonly string[]): boolean | number {
  const text = words.join(" ").toLowerCase();
  if (typeof fallback === "boolean")
    return Object.hasOwn(switches, text) ? Boolean(switches[text]) : refuse(key, "true or false");
  const number = Number(text.replace(/%$/, ""));
  if (key === "budget") {
    return Number.isInteger(number) && number >= minBudget
      ? number
      : refuse(key, `a whole number, at least ${minBudget}`);
  }
  const share = text.endsWith("%") || number > 1 ? number / 100 : number;
  return share > 0 && share <= 1 ? share : refuse(key, "a share of the context window, such as 0.7 or 70%");
}

/** Each is resolved once, here, so that no repository can supply a module later. A file may be written afterwards. */
async function modulePaths(context: Context, modules: readonly string[]): Promise<string[]> {
  const isFileName = (module: string): boolean => /\.[cm]?js$/.test(module) && /^[.~/\\]|^\w:/.test(module);
  const paths = modules.map((module) =>
    isFileName(module) ? typedPath(context, module) : locateModule(context, module),
  );
  return [...new Set(await Promise.all(paths))];
}

function parseProfile(
  context: Context,
  name: string,
  words: readonly string[],
): { host: string; folder: string } {
  const hosts = context.adapters.filter(({ profileOf }) => profileOf === undefined);
  if (!hostName.test(name) || hosts.some((host) => host.name === name)) {
    refuse("A profile's name", "made of lower-case letters, digits, - and _, and differ from every host's");
  }
  const [host, typed, ...excess] = words;
  if (!host || !typed || excess.length > 0) {
    const usage = `baton config set profiles.${name} HOST FOLDER. Its arguments go in args.${name}`;
    throw new BatonError("usage", `Write it as: ${usage}`);
  }
  const folder = typedPath(context, typed);
  const base = adapterNamed({ ...context, adapters: hosts }, host, "accountVariable");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    context.warn(
      `${folder} is not a folder yet. Create it, and sign in with ${base.accountVariable} set to it.`,
    );
  }
  return { host: base.name, folder };
}

/** What the settings file holds for the words that the user typed. */
export async function parseSetting(
  context: Context,
  key: string,
  fallback: SettingValue,
  words: readonly string[],
): Promise<unknown> {
  if (!Array.isArray(fallback)) return parseScalar(key, fallback, words);
  if (key === "adapters") return modulePaths(context, words);
  if (key === "ignore") return words.map((directory) => typedPath(context, directory));
  if (key === "run")
    return words
      .flatMap((word) => word.match(/[^\s,]+/g) ?? [])
      .map((name) => launchingHost(context, name).name);
  if (key.startsWith("profiles.")) return parseProfile(context, key.slice("profiles.".length), words);
  return [...words];
}
