import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { Passed, PassOptions } from "@baton-handoff/operations";
import type { Command } from "commander";
import { adapters } from "../adapters.js";
import { act, addCommand, wholeNumber } from "../command.js";
import { hasTerminal, prompts, toSource } from "../terminal/input.js";
import { print, tell, warn } from "../terminal/output.js";
import { runHost } from "../terminal/run-host.js";
import { sayVerdict } from "./read.js";
import { describeSaved, tellSession } from "./save.js";

const hostFlags = adapters.flatMap(({ name, deliver }) =>
  deliver?.kind === "save" ? (deliver.options ?? []).map((option) => ({ ...option, host: name })) : [],
);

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
  const hosts = adapters.filter(({ deliver }) => deliver).map(({ name }) => name);
  const command = addCommand(
    program,
    "pass <host> [source] [host-args...]",
    `capture, verify and hand the work to ${hosts.join(", ")}`,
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
  for (const { name, value, description, host } of hostFlags) {
    command.option(`--${name} <${value}>`, `${host}: ${description}`);
  }

  command.action(
    act<PassOptions & Record<string, string>>(async ({ baton, args, options }) => {
      const dashes = process.argv.indexOf("--");
      const hostArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
      const [host = "", source, ...excess] = args.slice(0, args.length - hostArgs.length);
      if (excess.length > 0) command.error("error: too many arguments. Put the host's own after --");
      const { launch, ...passed } = await baton.pass({
        ...options,
        ...prompts(),
        host,
        source: source === undefined ? undefined : await toSource(source),
        terminal: hasTerminal(),
        args: hostArgs,
        hostOptions: Object.fromEntries(hostFlags.map(({ name }) => [name, options[name]])),
      });
      tellProgress(passed);
      const outcome = { json: passed, show: () => showResult(passed) };
      const adapter = adapters.find(({ name }) => name === passed.host);
      if (!launch || !adapter) return { ...outcome, exitCode: passed.stopped ? 1 : 0 };

      tell(`Starting ${labelOf(adapter)}…`);
      const run = { cwd: options.cwd, headless: Boolean(options.headless), quiet: Boolean(options.json) };
      return { ...outcome, exitCode: await runHost(launch, run) };
    }),
  );
}
