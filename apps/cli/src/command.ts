import type { Host } from "@baton-handoff/core";
import type { Baton } from "@baton-handoff/operations";
import { type Command, InvalidArgumentError } from "commander";
import { hostsOf } from "./hosts/of-command.js";
import { openBaton } from "./open-baton.js";
import { printJson, warn } from "./terminal/output.js";
import { endProgress, startProgress } from "./terminal/progress.js";

/** What a command found, and how to say it. */
export interface Outcome {
  /** What `--json` prints. */
  json: unknown;
  /** Prints it for a person. */
  show(): void;
  warnings?: readonly string[];
  /** Default: 0. */
  exitCode?: number;
}

export interface Call<Options> {
  baton: Baton;
  hosts: readonly Host[];
  /** The positional arguments. */
  args: string[];
  options: Options & { json?: boolean; cwd?: string };
}

/** Adds a command. `examples` are the command lines that its help shows. */
export function addCommand(parent: Command, usage: string, summary: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ${example}`).join("\n");
  return parent
    .command(usage)
    .description(summary)
    .showHelpAfterError(`For example: ${examples[0]}\nFor help, add --help.`)
    .addHelpText("after", `\n${examples.length > 1 ? "Examples" : "Example"}:\n${lines}`);
}

/** Turns a function that returns an outcome into a command's action. */
export function act<Options = object>(
  run: (call: Call<Options>) => Promise<Outcome>,
): (this: Command) => Promise<void> {
  return async function action(this: Command): Promise<void> {
    const options = this.optsWithGlobals() as Call<Options>["options"];
    startProgress();
    const outcome = await run({
      baton: openBaton(this),
      hosts: hostsOf(this),
      args: this.args,
      options,
    }).finally(endProgress);
    if (options.json) printJson(outcome.json);
    else outcome.show();
    warn(outcome.warnings ?? []);
    process.exitCode = outcome.exitCode ?? 0;
  };
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}
