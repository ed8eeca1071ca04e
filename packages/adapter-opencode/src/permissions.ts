import { join } from "node:path";
import type { Env } from "@baton-handoff/core";
import {
  flagValue,
  type HostStart,
  hasFlag,
  homeDirectory,
  parseObject,
  readSideFile,
  textAt,
} from "@baton-handoff/core/kit";

export function configDirectory(env: Env): string {
  return join(env.XDG_CONFIG_HOME || join(homeDirectory(env), ".config"), "opencode");
}

/** The rule for all edits in the strongest settings that have one. Those with comments are not read. */
function editRule({ cwd, env }: HostStart): string | undefined {
  const folders = [join(cwd, ".opencode"), cwd, configDirectory(env)];
  const files = folders.flatMap((folder) =>
    ["opencode.jsonc", "opencode.json"].map((name) => readSideFile(join(folder, name))),
  );
  const permissions = [env.OPENCODE_CONFIG_CONTENT ?? "", ...files].map(
    (text) => parseObject(text)?.permission,
  );
  return [parseObject(env.OPENCODE_PERMISSION ?? ""), ...permissions]
    .map(
      (rules) => textAt(rules, "edit") ?? textAt(rules, "edit", "*") ?? textAt(rules, "*") ?? textAt(rules),
    )
    .find(Boolean);
}

/** OpenCode edits unasked by default. Headless, it rejects whatever it would have asked about. */
export function warnOfPermissions(start: HostStart): string[] {
  if (!start.headless) return [];
  const cannot = "A headless OpenCode will not be able to edit files";
  if (flagValue(start.args, "--agent") === "plan") return [`${cannot} with --agent plan.`];
  const rule = editRule(start);
  if (rule === "deny") return [`${cannot}: its settings deny edits.`];
  if (rule !== "ask" || hasFlag(start.args, "--auto", "--dangerously-skip-permissions")) return [];
  return [`${cannot}: its settings ask before each edit. To approve them, add: -- --auto`];
}
