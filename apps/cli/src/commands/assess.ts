import type { AssessOptions } from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { print, tell } from "../terminal/output.js";

export function addAssessCommand(program: Command): void {
  addCommand(
    program,
    "assess",
    "say whether a session needs a checkpoint or a handoff",
    "baton assess",
    "baton assess --used-tokens 150000 --context-window 200000 --degradation-signals 1",
  )
    .option("--used-tokens <count>", "tokens in the context (default: measure the session)", wholeNumber)
    .option("--context-window <count>", "the size of the window, in tokens", wholeNumber)
    .option("--compactions <count>", "compactions of the root thread", wholeNumber)
    .option(
      "--degradation-signals <count>",
      "forgotten rules, repeated work and contradicted facts",
      wholeNumber,
    )
    .option("--requested", "the user asked for a handoff")
    .option("--standing-authorization", "the user has allowed moving to a fresh thread")
    .option(
      "--unsafe <reason>",
      "work that a transfer would cut off; repeatable",
      (reason, earlier: string[] = []) => [...earlier, reason],
    )
    .action(
      act<AssessOptions>(async ({ baton, options: { json: _json, cwd: _cwd, ...signs } }) => {
        const assessed = await baton.assess(signs);
        const { decision, context_ratio: ratio, session } = assessed;
        const reasons = [...assessed.handoff_reasons, ...assessed.checkpoint_reasons];
        if (decision === "continue" && ratio !== null)
          reasons.push(`the context is ${Math.floor(ratio * 100)}% full`);
        const show = (): void => {
          if (session) tell(`Measured the ${session.host} session ${session.id}`, "dim");
          print(reasons.length > 0 ? `${decision}: ${reasons.join("; ")}` : decision);
          print(assessed.advice);
        };
        return { json: assessed, show, warnings: assessed.warnings };
      }),
    );
}
