import { join } from "node:path";
import { BatonError, type Env, type Place } from "@baton-handoff/core";
import { runProgram } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { quoteCodex } from "../app-server/index.js";
import { codexHome } from "../home.js";
import { marketplace, pluginId } from "./bundle.js";

const pluginShape = z.object({ pluginId: z.string(), version: z.nullish(z.string()), enabled: z.boolean() });
const pluginsShape = z.object({ installed: z.array(pluginShape) });
const marketplacesShape = z.object({
  marketplaces: z.array(z.object({ name: z.string(), root: z.string() })),
});

export const missingHost = "Codex is not on PATH";

/** Codex runs a copy of each plugin, from here. */
export function cacheDirectory(env: Env): string {
  return join(codexHome(env), "plugins", "cache", marketplace);
}

function parseAs<T>(shape: z.ZodMiniType<T>, text: string): T | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export async function findPlugin(
  codex: string,
  place: Place,
): Promise<z.infer<typeof pluginShape> | undefined> {
  const args = ["plugin", "list", "--marketplace", marketplace, "--json"];
  const { stdout, stderr } = await runProgram(codex, args, place);
  const listed = parseAs(pluginsShape, stdout);
  if (listed) return listed.installed.find((plugin) => plugin.pluginId === pluginId);
  const said = quoteCodex(stderr) || "no answer";
  throw new BatonError("host", `\`codex ${args.join(" ")}\` failed (${said}). Mend that, or update Codex.`);
}

/** The folder that Codex knows as Baton's marketplace. Null when there is none, undefined when Codex cannot say. */
export async function findMarketplace(codex: string, place: Place): Promise<string | null | undefined> {
  const { stdout, stderr } = await runProgram(codex, ["plugin", "marketplace", "list", "--json"], place);
  const listed = parseAs(marketplacesShape, stdout);
  if (listed) return listed.marketplaces.find(({ name }) => name === marketplace)?.root ?? null;
  // Codex lists nothing while any marketplace's folder is gone, but names those that are.
  return new RegExp(`^- \`${marketplace}\` at (.+?): `, "m").exec(stderr)?.[1];
}
