import { BatonError, type Host } from "@baton-handoff/core";
import { shellLine } from "@baton-handoff/core/internal/system";
import type { Baton, Successor } from "@baton-handoff/operations";
import { describeLimit } from "@baton-handoff/operations/internal";
import { type Command, Option } from "commander";
import { hostsOf } from "../hosts/of-command.js";
import { hasTerminal, pick } from "../terminal/input.js";

/** Adds the flags that hosts declare. Gives each one's name and the key under which its value arrives. */
export function addHostFlags(command: Command, hosts: readonly Host[]): [name: string, key: string][] {
  const added: [string, string][] = [];
  for (const { name: host, deliver } of hosts) {
    for (const { name, value, description } of deliver?.kind === "save" ? (deliver.options ?? []) : []) {
      if (command.options.some(({ long }) => long === `--${name}`)) continue;
      const option = new Option(`--${name} <${value}>`, `${host}: ${description}`);
      command.addOption(option);
      added.push([name, option.attributeName()]);
    }
  }
  return added;
}

/** A picker of the installed hosts, with those at their limit last. A script gets their commands as an error. */
export async function askForHost(baton: Baton): Promise<string> {
  const installed = (await baton.successors())
    .filter((one) => one.installed)
    .sort((a, b) => Number(a.limited) - Number(b.limited));
  const describe = (one: Successor): string =>
    one.limited ? `${one.label}, ${describeLimit(one)}` : one.label;
  if (hasTerminal() && installed.length > 0)
    return (await pick("Pass the work to which agent?", installed, describe)).name;
  const lines = installed.map((one) =>
    one.limited ? `  (${describe(one)})` : `  ${shellLine(["baton", "pass", one.name])}`,
  );
  const opening =
    installed.length > 0
      ? "Name the host to pass the work to:"
      : "No host that Baton can start is installed.";
  throw new BatonError(
    "usage",
    [opening, ...lines, "For text to paste into any agent: baton pass --print"].join("\n"),
  );
}

/** The host, the source, and the host's own arguments after `--`. */
export function readArguments(
  command: Command,
  print = false,
): { host?: string; source?: string; hostArgs: string[] } {
  const dashes = process.argv.indexOf("--");
  const hostArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
  const [first, second, ...excess] = command.args.slice(0, command.args.length - hostArgs.length);
  if (excess.length > 0) command.error("error: too many arguments. Put the host's own after --");
  // With --print, a lone argument that is no host is the source.
  const isHost = hostsOf(command).some(({ name }) => name === first?.toLowerCase());
  return print && second === undefined && !isHost
    ? { source: first, hostArgs }
    : { host: first, source: second, hostArgs };
}

/** A lone argument that names no session or handoff may have been meant as a host. */
export function orMistypedHost(error: unknown, hosts: readonly Host[]): unknown {
  if (!(error instanceof BatonError) || error.code !== "not-found") return error;
  const names = hosts.map(({ name }) => name).join(", ");
  return new BatonError("usage", `${error.message}\nNor is it a host. The host must be one of: ${names}.`);
}
