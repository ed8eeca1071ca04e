import type { Diagnosis, Installed, InstallOptions } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand, type Outcome } from "../command.js";
import { hostsOf } from "../hosts/of-command.js";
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
  addCommand(program, "install <host>", `add Baton to ${hosts.join(", ")}`, "baton install claude --dry-run")
    .option("--dry-run", dryRunHelp)
    .option("--skill-only", "install the skill without hooks")
    .option("--out <directory>", "only write the self-contained plugin there")
    .action(
      act<InstallOptions>(async ({ baton, args: [host = ""], options }) =>
        report(await baton.install(host, options)),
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
