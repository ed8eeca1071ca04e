import { BatonError, type Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { shellLine } from "@baton-handoff/core/internal/system";
import type { Baton, Passed, PassOptions, Successor } from "@baton-handoff/operations";
import { describeApplied, describeLimit } from "@baton-handoff/operations/internal";
import { type Command, Option } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { hostsOf } from "../hosts/of-command.js";
import { waitInForeground } from "../terminal/foreground.js";
import { hasTerminal, latestHelp, pick, prompts, sourceArgument } from "../terminal/input.js";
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

/** A picker of the installed hosts, with those at their limit last. */
async function askForHost(baton: Baton, canAsk: boolean): Promise<string> {
  const installed = (await baton.successors())
    .filter((one) => one.installed)
    .sort((a, b) => Number(a.limited) - Number(b.limited));
  const describe = (one: Successor): string =>
    one.limited ? `${one.label}, ${describeLimit(one)}` : one.label;
  if (canAsk && installed.length > 0)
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

/** The arguments before `--`, and the host's own after it. */
function splitArguments(args: readonly string[]): { own: string[]; hostArgs: string[] } {
  const dashes = process.argv.indexOf("--");
  const hostArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
  return { own: args.slice(0, args.length - hostArgs.length), hostArgs };
}

/** An option that `pass` does not know is most likely the host's. */
function explainUnknownOption(message: string, write: (text: string) => void): void {
  const option = /^error: unknown option '(.+)'$/m.exec(message)?.[1];
  const words = process.argv.slice(2);
  const first = words.indexOf(option ?? "");
  const fixed = [...words.slice(0, first), "--", ...words.slice(first).filter((word) => word !== "--")];
  const hint = `If it is for the host, it needs -- before it: ${shellLine(["baton", ...fixed])}\n`;
  write(option && first !== -1 ? message + hint : message);
}

function tellProgress(passed: Passed): void {
  const { session, saved, supersededBy, directory, patch, patchedFiles: files = [] } = passed;
  // That a newer handoff exists is the first warning, and is said before anything else.
  const warnings = [...passed.warnings];
  if (supersededBy) warn(warnings.splice(0, 1));
  if (session) tellSession(session);
  if (directory) tell(`That session worked in ${directory}, so the work goes on there.`);
  if (patch) tell(describeApplied({ patch, files }));
  if (saved)
    tell(
      passed.reused
        ? `Nothing has changed since ${saved.id} was saved, so it is used again.`
        : describeSaved(saved),
    );
  sayVerdict(passed, tell);
  warn(warnings);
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
    "pass [host] [source] [host-args...]",
    `capture, verify and hand the work to ${hosts.map(({ name }) => name).join(", ")}`,
    "baton pass codex",
    "baton pass claude --back",
    "baton pass --print",
    "baton pass codex --headless -- --model gpt-5.5",
  )
    .usage("[host] [source|session] [options] [-- host args]")
    .configureOutput({ outputError: explainUnknownOption })
    .option("--latest", `${latestHelp}, and not a session`)
    .option("--print", "show the text for the host, or for any agent, and start nothing")
    .option("--headless", "run the host without its interface")
    .option("--accept-drift", "go ahead though the workspace has changed")
    .option("--here", "compare a stored handoff with this checkout, wherever it was made")
    .option("--apply-patch", "first apply the handoff's patch, if it applies cleanly")
    .option("--back", "resume the session that this work came from")
    .option("--focus <text>", "what the next session should concentrate on")
    .option(
      "--budget <characters>",
      "the size to stay within (default: 32000 for a launch, else 8000)",
      wholeNumber,
    )
    .option("-y, --yes", "consent to what the host's adapter would ask");
  const hostFlags = addHostFlags(command, hosts);

  command.action(
    act<PassOptions & { latest?: boolean } & Record<string, string>>(async ({ baton, args, options }) => {
      const { own, hostArgs } = splitArguments(args);
      // With --print, a lone argument that is no host is the source.
      const isHost = hosts.some(({ name }) => name === own[0]?.toLowerCase());
      const [host, source, ...excess] =
        options.print && own.length === 1 && !isHost ? [undefined, ...own] : own;
      if (excess.length > 0) command.error("error: too many arguments. Put the host's own after --");
      const target = host ?? (options.print ? undefined : await askForHost(baton, hasTerminal()));
      const work = await sourceArgument(baton, source, options);
      if (target && !options.print && !options.cwd && typeof work !== "object") {
        const next = await baton.switchRun({ ...options, host: target, source: work, args: hostArgs });
        if (next)
          return { json: { host: target, switched: true }, show: () => print(`Switching to ${next}…`) };
      }
      let exit: Promise<number> | undefined;
      const { launch: _, ...passed } = await baton.pass({
        ...options,
        ...prompts(),
        host: target,
        source: work,
        follow: true,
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
