// `octopus setup` rewrites an assistant's settings.json from a template, which drops `enabledPlugins`.
// Baton's plugin stays installed, and silently does nothing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check, InstallRequest } from "@baton-handoff/core";
import { homeDirectory } from "@baton-handoff/core/internal/system";
import { manifestName } from "../project.js";

/** `root` is the Octopus project, if there is one here. */
export async function checkOtherPlugins(root: string | undefined, request: InstallRequest): Promise<Check[]> {
  const { env, hosts = [] } = request;
  const config = env.XDG_CONFIG_HOME || join(homeDirectory(env), ".config");
  if (!root && !existsSync(join(config, "octopus", manifestName))) return [];
  const lasting = root
    ? "Octopus leaves that scope's file alone."
    : "Repeat that after each `octopus setup --scope=user`.";
  const checks = hosts.map(async ({ label, findUnlistedPlugins }) =>
    ((await findUnlistedPlugins?.(env, root)) ?? []).map(
      ({ id, enable }): Check => ({
        status: "problem",
        message: `${label}'s plugin ${id} is installed but switched off: \`octopus setup\` drops enabledPlugins from settings.json.`,
        fix: `Run \`${enable}\`. ${lasting}`,
      }),
    ),
  );
  return (await Promise.all(checks)).flat();
}
