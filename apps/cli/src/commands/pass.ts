import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { Passed, PassOptions } from "@baton-handoff/operations";
import { type Command, Option } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { hostsOf } from "../hosts/of-command.js";
import { waitInForeground } from "../terminal/foreground.js";
import { hasTerminal, prompts, toSource } from "../terminal/input.js";
import { print, tell, warn } from "../terminal/output.js";
import { sayVerdict } from "./read.js";
import { describeSaved, tellSession } from "./save.js";

/** Adds the flags that hosts declare. Gives each one's name and the key under which its value arrives. */
function addHostFlags(command: Command, hosts: readonly Host[]): [name: string, key: string][] {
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

function tellProgress(passed: Passed): void {
  if (passed.session) tellSession(passed.session);
  if (passed.saved) tell(describeSaved(passed.saved));
  sayVerdict(passed, tell);
  warn(passed.warnings);
  if (passed.stopped) tell("Nothing was passed on. To go ahead all the same, add --accept-drift.");
}

function showResult({ text, command, receipt }: Passed): void {
  if (text) print(text);
  if (receipt) print(receipt.message);
  if (!command) return;
  tell("There is no terminal here to start it in. Paste this into one, or add --headless:");
  print(command);
}

export function addPassCommand(program: Command): void {
  const hosts = hostsOf(program);
  const command = addCommand(
    program,
    "pass <host> [source] [host-args...]",
    `capture, verify and hand the work to ${hosts.map(({ name }) => name).join(", ")}`,
    "baton pass codex",
    "baton pass claude --back",
    "baton pass codex --headless -- --model gpt-5.5",
  )
    .usage("<host> [source|session] [options] [-- host args]")
    .option("--print", "show what the host would receive, and start nothing")
    .option("--headless", "run the host without its interface")
    .option("--accept-drift", "go ahead though the workspace has changed")
    .option("--here", "compare a stored handoff with this checkout, wherever it was made")
    .option("--back", "resume the session that this work came from")
    .option("--focus <text>", "what the next session should concentrate on")
    .option("--budget <characters>", "the size to stay within (default: 8000)", wholeNumber)
    .option("-y, --yes", "consent to what the host's adapter would ask");
  const hostFlags = addHostFlags(command, hosts);

  command.action(
    act<PassOptions & Record<string, string>>(async ({ baton, args, options }) => {
      const dashes = process.argv.indexOf("--");
      const hostArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
      const [host = "", source, ...excess] = args.slice(0, args.length - hostArgs.length);
      if (excess.length > 0) command.error("error: too many arguments. Put the host's own after --");
      let exit: Promise<number> | undefined;
      const { launch: _, ...passed } = await baton.pass({
        ...options,
        ...prompts(),
        host,
        source: source === undefined ? undefined : await toSource(source),
        terminal: hasTerminal(),
        args: hostArgs,
        hostOptions: Object.fromEntries(hostFlags.map(([name, key]) => [name, options[key]])),
        async start(launch, ready) {
          tellProgress(ready);
          tell(`Starting ${labelOf(hosts.find(({ name }) => name === ready.host) ?? { name: ready.host })}…`);
          const output = options.json && options.headless ? "stderr" : "inherit";
          const running = await baton.start({ host: ready.host, launch, headless: options.headless, output });
          // Signals must reach the host from now on, also while the pass is being recorded.
          exit = waitInForeground(running);
        },
      });
      if (!exit) tellProgress(passed);
      return {
        json: passed,
        show: () => showResult(passed),
        exitCode: (await exit) ?? (passed.stopped ? 1 : 0),
      };
    }),
  );
}
