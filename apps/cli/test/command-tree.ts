import type { Command } from "commander";
import { adapters } from "../src/adapters.js";
import { createProgram } from "../src/program.js";

/** Every command by the words that run it, such as `baton codex handoff`. */
export function commandsByName(
  command: Command = createProgram([], adapters),
  name = "baton",
): Map<string, Command> {
  const below = command.commands.flatMap((child) => [...commandsByName(child, `${name} ${child.name()}`)]);
  return new Map([[name, command], ...below]);
}
