import type { Check, Place } from "@baton-handoff/core";
import { messageOf } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { startPrivateServer, withServer } from "../app-server/index.js";
import { pluginId } from "./bundle.js";

export const howToTrust = "Start Codex and review them when it asks, or type /hooks there.";

const hookShape = z.object({
  pluginId: z.nullish(z.string()),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
const hooksShape = z.object({ data: z.array(z.object({ hooks: z.array(hookShape) })) });

type Hook = z.infer<typeof hookShape>;

const faults: readonly (readonly [applies: (hook: Hook) => boolean, state: string, fix: string])[] = [
  [(hook) => !hook.enabled, "switched off", "Type /hooks in Codex, and switch them on."],
  [(hook) => hook.enabled && hook.trustStatus === "untrusted", "untrusted", howToTrust],
  [(hook) => hook.enabled && hook.trustStatus === "modified", "modified since you trusted them", howToTrust],
];

/** A server of its own reads the files as they are now, where the daemon may have kept them. */
async function listHooks(place: Place): Promise<Hook[]> {
  const { data } = await withServer(await startPrivateServer(place), (server) =>
    server.request("hooks/list", { cwds: [place.cwd] }, hooksShape),
  );
  return data.flatMap(({ hooks }) => hooks).filter((hook) => hook.pluginId === pluginId);
}

function judge(hooks: readonly Hook[]): Check[] {
  if (hooks.length === 0) {
    const fix = "Remove `hooks = false` from [features] in Codex's config.toml, or ask who manages it.";
    return [{ status: "problem", message: "Codex loads none of the plugin's hooks.", fix }];
  }
  const problems = faults.flatMap(([applies, state, fix]): Check[] => {
    const count = hooks.filter(applies).length;
    const message = `Codex skips ${count} of ${hooks.length} hooks: ${state}.`;
    return count > 0 ? [{ status: "problem", message, fix }] : [];
  });
  return problems.length > 0
    ? problems
    : [{ status: "ok", message: `All ${hooks.length} hooks are trusted.` }];
}

/** Whether Codex will run the plugin's hooks. Only the user can trust them. */
export function checkTrust(place: Place): Promise<Check[]> {
  return listHooks(place).then(judge, (error): Check[] => [
    { status: "warning", message: `Could not check that the hooks are trusted. ${messageOf(error)}` },
  ]);
}
