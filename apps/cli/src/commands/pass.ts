import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import type { Baton, Passed, PassOptions, PassRequest } from "@baton-handoff/operations";
import { describeApplied } from "@baton-handoff/operations/internal";
import type { Command } from "commander";
import { act, addCommand, type Outcome, wholeNumber } from "../command.js";
import { hostsOf } from "../hosts/of-command.js";
import { waitInForeground } from "../terminal/foreground.js";
import { hasTerminal, latestHelp, prompts, sourceArgument } from "../terminal/input.js";
import { print, tell, warn } from "../terminal/output.js";
import { addHostFlags, askForHost, orMistypedHost, readArguments } from "./pass-arguments.js";
import { sayVerdict } from "./read.js";
import { describeSaved, tellSession } from "./save.js";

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

/** Passes the work on, and stays in the foreground for as long as the host runs. */
async function passAndWait(
  baton: Baton,
  hosts: readonly Host[],
  request: PassRequest & { json?: boolean },
): Promise<Outcome> {
  const { headless, json } = request;
  let exit: Promise<number> | undefined;
  const start: PassOptions["start"] = async (launch, ready) => {
    const { host } = ready;
    tellProgress(ready);
    tell(`Starting ${labelOf(hosts.find(({ name }) => name === host) ?? { name: host })}…`);
    const running = await baton.start({
      host,
      launch,
      headless,
      output: json && headless ? "stderr" : "inherit",
    });
    // Signals must reach the host from now on, also while the pass is being recorded.
    exit = waitInForeground(running);
  };
  const { launch: _, ...passed } = await baton.pass({
    ...request,
    ...prompts(),
    follow: true,
    terminal: hasTerminal(),
    start,
  });
  if (!exit) tellProgress(passed);
  return { json: passed, show: () => showResult(passed), exitCode: (await exit) ?? (passed.stopped ? 1 : 0) };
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
    act<PassOptions & { latest?: boolean } & Record<string, string>>(async ({ baton, options }) => {
      const given = readArguments(command, options.print);
      const source = await sourceArgument(baton, given.source, options);
      const host = given.host ?? (options.print ? undefined : await askForHost(baton));
      const args = given.hostArgs;
      if (host && !options.print && !options.cwd && typeof source !== "object") {
        const next = await baton.switchRun({ ...options, host, source, args });
        if (next) return { json: { host, switched: true }, show: () => print(`Switching to ${next}…`) };
      }
      const hostOptions = Object.fromEntries(hostFlags.map(([name, key]) => [name, options[key]]));
      return passAndWait(baton, hosts, { ...options, host, source, args, hostOptions }).catch((error) => {
        throw host === undefined && given.source !== undefined ? orMistypedHost(error, hosts) : error;
      });
    }),
  );
}
