import type { Host } from "@baton-handoff/core";
import type { Command } from "commander";

/** The commands by task, the everyday ones first. */
const tasks: Readonly<Record<string, readonly string[]>> = {
  "Move the work to another agent:": ["pass", "run", "sessions"],
  "Save it, and pick it up later:": [
    "capture",
    "create",
    "resume",
    "list",
    "search",
    "show",
    "recall",
    "verify",
  ],
  "Take it to another machine:": ["push", "pull"],
  "Set up and tidy:": ["install", "uninstall", "doctor", "config", "delete", "prune"],
  "Work on documents:": ["convert", "validate", "redact"],
};
const otherTasks = "For agents and programs:";

const openingHelp = `Move unfinished work from one coding agent to another.

  baton pass codex        after a usage limit, carry on in Codex
  baton run claude codex  work in Claude Code; Codex takes over at the limit
  baton                   see what there is to hand off or resume here`;

function closingHelp(hosts: readonly Host[]): string {
  const records = hosts.map(({ name, records }) => (records ? `${name}:, ` : "")).join("");
  return `
Hosts: ${hosts.map(({ name }) => name).join(", ")}.
A source is a handoff's id, a path, an http(s) URL, ${records}or - for standard input.
Exit 0: done. Exit 1: the answer is no. Exit 2: bad usage or unreadable input.
For a command's flags and examples: baton COMMAND --help`;
}

/** Groups the program's commands by task in its help. Call it once they are all added. */
export function arrangeHelp(program: Command, hosts: readonly Host[]): void {
  const order = Object.values(tasks).flat();
  const rank = (command: Command): number => order.indexOf(command.name()) + 1 || order.length + 1;
  // commander lists groups and commands in the order in which they were added.
  (program.commands as Command[]).sort((a, b) => rank(a) - rank(b));
  for (const command of program.commands) {
    command.helpGroup(
      Object.entries(tasks).find(([, names]) => names.includes(command.name()))?.[0] ?? otherTasks,
    );
  }
  program
    .description(openingHelp)
    .commandsGroup(otherTasks)
    .helpCommand("help [command]", "show a command's help")
    .addHelpText("after", closingHelp(hosts));
}
