import { shellLine } from "@baton-handoff/core/internal/system";
import type { Command } from "commander";
import { hostsOf } from "./hosts/of-command.js";

/** What Baton calls the commands that other tools have. */
const counterparts: ReadonlyMap<string, string> = new Map([
  ["handoff", "baton pass"],
  ["switch", "baton pass"],
  ["continue", "baton resume"],
  ["save", "baton capture"],
  ["status", "baton"],
  ["rm", "baton delete"],
  ["remove", "baton delete"],
  ["init", "baton install"],
  ["setup", "baton install"],
  ["upgrade", "baton install"],
  ["settings", "baton config"],
  ["version", "baton --version"],
]);

function isHost(command: Command, word: string): boolean {
  return hostsOf(command).some(({ name }) => name === word.toLowerCase());
}

function fixCommand(program: Command, typed: string): string | undefined {
  if (isHost(program, typed)) return `To pass the work to it: baton pass ${typed.toLowerCase()}`;
  const counterpart = counterparts.get(typed);
  return counterpart && `Try: ${counterpart}`;
}

/** The command line with `--` before the unknown option, and with Baton's own flags kept in front. */
function withDashes(command: Command, argv: readonly string[], option: string): string {
  // commander has taken out the flags that it knows, so what is left from the unknown one on is the host's.
  const start = command.args.indexOf(option);
  const theirs = command.args.slice(start).filter((word) => word !== "--");
  const lateHost = start === 0 ? theirs.findLastIndex((word) => isHost(command, word)) : -1;
  if (lateHost !== -1) theirs.splice(lateHost, 1);
  const left = [...theirs];
  const ours = argv.filter((word) => word !== "--" && !(word === left[0] && left.shift() !== undefined));
  return shellLine(["baton", ...ours, "--", ...theirs]);
}

function fixOption(command: Command, argv: readonly string[], option: string): string | undefined {
  switch (command.name()) {
    case "pass":
      return `If it is for the host, it needs -- before it: ${withDashes(command, argv, option)}`;
    case "config":
      return `A value that starts with - needs -- before it: ${withDashes(command, argv, option)}`;
    case "run": {
      const args = command.args.slice(command.args.indexOf(option)).filter((word) => !isHost(command, word));
      return `In a run, each host has its own arguments: ${shellLine(["baton", "config", "set", "args.HOST", "--", ...args])}`;
    }
    default:
      return undefined;
  }
}

/** Adds the likely fix to commander's message about an unknown command or option. Call it once all are added. */
export function explainNearMisses(program: Command, argv: readonly string[]): void {
  for (const command of [program, ...program.commands]) {
    command.configureOutput({
      outputError(message, write) {
        const [line, kind, typed = ""] = /^error: unknown (command|option) '(.+)'$/m.exec(message) ?? [];
        const fix = kind === "command" && command === program ? fixCommand(program, typed) : undefined;
        if (fix) return write(`${line}\n${fix}\n`);
        write(message);
        // Of an option, commander's "Did you mean" may be right, or it may be the host's all the same.
        const hint = kind === "option" ? fixOption(command, argv, typed) : undefined;
        if (hint) write(`${hint}\n`);
      },
    });
  }
}
