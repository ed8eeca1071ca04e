import { BatonError } from "@baton-handoff/core";
import { countOf } from "@baton-handoff/core/internal/system";
import type { Baton, Config } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { loadHosts } from "../hosts/registry.js";
import { print, tell } from "../terminal/output.js";

/** `get` and `set` may be left out, as with `git config`. */
function runConfig(baton: Baton, words: readonly string[]): Promise<Config> {
  const verb = ["get", "set", "unset", "list", "show"].find((known) => known === words[0]);
  const [key, ...values] = verb ? words.slice(1) : words;
  if (verb === "unset" && key) return baton.changeConfig(key);
  if (verb !== "get" && key && values.length > 0) return baton.changeConfig(key, values);
  if (verb === "set" || verb === "unset") {
    throw new BatonError("usage", "Write it as: baton config set KEY VALUE, or baton config unset KEY");
  }
  return baton.readConfig(key);
}

export function addUpkeepCommands(program: Command): void {
  addCommand(
    program,
    "config [words...]",
    "read or change your settings",
    "baton config",
    "baton config set autopilot true",
    "baton config set args.codex -- --model gpt-5.5",
    "baton config set profiles.work claude ~/.claude-work",
    "baton config set adapters -- ./my-host.mjs",
    "baton config unset thresholds.handoff",
  )
    .usage("[get KEY | set KEY VALUE | unset KEY]")
    .action(
      act(async ({ baton, args }) => {
        const config = await runConfig(baton, args);
        const show = (): void => {
          const settings = Object.entries(config.settings);
          if (settings.length > 1) tell(config.path, "dim");
          const isLookup = settings.length === 1 && (args[0] === "get" || args.length === 1);
          for (const [key, value] of settings)
            print(`${isLookup ? "" : `${key} = `}${JSON.stringify(value)}`);
        };
        const isChanged =
          "adapters" in config.settings && args.length > 1 && !["get", "unset"].includes(args[0] ?? "");
        return { json: config, show, warnings: isChanged ? (await loadHosts(process.env)).warnings : [] };
      }),
    );

  addCommand(
    program,
    "prune",
    "delete old handoffs from Baton's store",
    "baton prune --older-than 90 --dry-run",
  )
    .option("--older-than <days>", "how old (default: 30)", (text) => wholeNumber(text.replace(/d$/, "")))
    .option("--dry-run", "list them and delete nothing")
    .action(
      act<{ olderThan?: number; dryRun?: boolean }>(async ({ baton, options: { olderThan, dryRun } }) => {
        const pruned = await baton.prune({ olderThanDays: olderThan, dryRun });
        const show = (): void => {
          for (const { id } of pruned.removed) print(id);
          tell(
            `${dryRun ? "Would delete" : "Deleted"} ${countOf(pruned.removed.length, "handoff")}; ${pruned.kept} kept.`,
          );
        };
        return { json: pruned, show };
      }),
    );
}
