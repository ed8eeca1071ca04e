import { BatonError } from "@baton-handoff/core";
import type { Baton, Diagnosis, Installed, InstallOptions } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand, type Outcome } from "../command.js";
import { hostsOf } from "../hosts/of-command.js";
import { prompts } from "../terminal/input.js";
import { print } from "../terminal/output.js";

const dryRunHelp = "show the plan and change nothing";
const statusColors = { ok: "green", absent: "dim", warning: "yellow", problem: "red" } as const;

function report(installed: Installed): Outcome {
  const { dryRun, steps, notes } = installed;
  const show = (): void => {
    if (steps.length === 0) print("There is nothing to change.");
    else print(dryRun ? "The plan, of which nothing was done:" : "Done:");
    for (const step of steps) print(`  ${step}`, "dim");
    if (dryRun && steps.length > 0 && notes.length > 0) print("Afterwards:");
    for (const note of notes) print(note);
  };
  return { json: installed, show };
}

/** Refreshes what is installed. When nothing is, it offers each host that it finds. */
async function installWithoutHost(
  baton: Baton,
  options: InstallOptions & { json?: boolean },
): Promise<Outcome> {
  if (options.out !== undefined || options.skillOnly)
    throw new BatonError(
      "usage",
      "--out and --skill-only need a host, as in: baton install claude --skill-only",
    );
  const result = await baton.refreshPlugins(options);
  const isFirst = result.refreshed.length + result.failed.length === 0;
  const confirm = isFirst && !options.json && !options.dryRun ? prompts().confirm : undefined;
  const added: Installed[] = [];
  for (const host of result.available) {
    if (await confirm?.(`Add Baton to ${host}?`)) added.push(await baton.install(host));
  }
  const show = (): void => {
    for (const installed of [...result.refreshed, ...added]) {
      print(`${installed.host}:`, "green");
      report(installed).show();
    }
    if (isFirst && added.length === 0) print("Baton is not installed in any host yet.");
    if (isFirst && result.available.length === 0)
      print("No host was found on PATH. For the list, run: baton install --help");
    const others = result.available.filter((host) => !added.some((installed) => installed.host === host));
    if (others.length > 0) print("To add it to a host that was found here:");
    for (const host of others) print(`  baton install ${host}`);
  };
  return { json: result, show, warnings: result.warnings, exitCode: result.failed.length > 0 ? 1 : 0 };
}

function printDiagnosis({ checks }: Diagnosis): void {
  for (const { subject, status, message, fix } of checks) {
    print(
      `${status.padEnd(8)} ${subject}: ${message.replaceAll("\n", `\n${" ".repeat(9)}`)}`,
      statusColors[status],
    );
    if (fix) print(`${" ".repeat(9)}${fix}`);
  }
}

export function addInstallCommands(program: Command): void {
  const hosts = hostsOf(program)
    .filter(({ install }) => install)
    .map(({ name }) => name);
  const summary = `add Baton to ${hosts.join(", ")}; with no host, refresh every plugin that is installed`;
  addCommand(program, "install [host]", summary, "baton install claude --dry-run", "baton install")
    .option("--dry-run", dryRunHelp)
    .option("--skill-only", "install the skill without hooks")
    .option("--out <directory>", "only write the self-contained plugin there")
    .action(
      act<InstallOptions>(async ({ baton, args: [host], options }) =>
        host === undefined ? installWithoutHost(baton, options) : report(await baton.install(host, options)),
      ),
    );

  addCommand(
    program,
    "uninstall <host>",
    "remove Baton from a host, keeping your handoffs",
    "baton uninstall claude",
  )
    .option("--dry-run", dryRunHelp)
    .action(
      act<InstallOptions>(async ({ baton, args: [host = ""], options }) =>
        report(await baton.uninstall(host, options)),
      ),
    );

  addCommand(
    program,
    "doctor",
    "check each installed host, and say how to fix what is wrong",
    "baton doctor",
  ).action(
    act(async ({ baton }) => {
      const diagnosis = await baton.doctor();
      return { json: diagnosis, show: () => printDiagnosis(diagnosis), exitCode: diagnosis.healthy ? 0 : 1 };
    }),
  );
}
