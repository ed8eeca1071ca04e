import { hasDrifted } from "@baton-handoff/core/internal/workspace";
import type { ResumeOptions, Verdict, Verification } from "@baton-handoff/operations";
import { describeVerification } from "@baton-handoff/operations/internal";
import type { Command } from "commander";
import { act, addCommand, wholeNumber } from "../command.js";
import { toSource } from "../terminal/input.js";
import { print, tell } from "../terminal/output.js";
import { reportShortlist, withSearchOptions } from "./find.js";

const hereHelp = "accept another checkout of the same repository";

const verdictColors = {
  "HANDOFF VERIFIED": "green",
  "HANDOFF UNVERIFIED": "yellow",
  "HANDOFF REGRESSION": "red",
  "HANDOFF NEEDS COMPATIBLE WORKSPACE": "red",
} as const satisfies Record<Verdict, string>;

export function sayVerdict(verification: Verification, say: typeof print): void {
  const [verdict = "", ...details] = describeVerification(verification, 50);
  say(verdict, verdictColors[verification.verdict]);
  for (const detail of details) say(detail);
}

export function addReadCommands(program: Command): void {
  const resume = addCommand(
    program,
    "resume [source-or-keywords...]",
    "brief yourself from a handoff, or shortlist handoffs by keyword",
    "baton resume fix-cart-total",
    "baton resume coupon codes",
    "baton resume handoff.md --here --apply-patch",
  )
    .option("--here", hereHelp)
    .option("--apply-patch", "first apply the handoff's patch, if it applies cleanly");
  withSearchOptions(resume).action(
    act<ResumeOptions>(async ({ baton, args, options }) => {
      const resumed = await baton.resume(args.join(" ") === "-" ? await toSource("-") : args, options);
      if (resumed.kind === "shortlist") return reportShortlist(resumed, { emptyExitCode: 1, asks: true });
      const { text, warnings } = resumed;
      return { json: resumed, show: () => print(text), warnings, exitCode: hasDrifted(resumed) ? 1 : 0 };
    }),
  );

  addCommand(
    program,
    "verify <source>",
    "compare a handoff's workspace with this one",
    "baton verify fix-cart-total",
  )
    .option("--here", hereHelp)
    .action(
      act<{ here?: boolean }>(async ({ baton, args: [source = ""], options }) => {
        const verification = await baton.verify(await toSource(source), options);
        const exitCode = verification.verdict === "HANDOFF VERIFIED" ? 0 : 1;
        return { json: verification, show: () => sayVerdict(verification, print), exitCode };
      }),
    );

  addCommand(program, "show <source>", "print a handoff whole", "baton show fix-cart-total").action(
    act(async ({ baton, args: [source = ""] }) => {
      const { handoff, text, warnings } = await baton.show(await toSource(source));
      return { json: handoff, show: () => print(text), warnings };
    }),
  );

  addCommand(
    program,
    "recall <source> <keywords...>",
    "find what a handoff left out, in the transcripts behind it",
    "baton recall fix-cart-total rounding",
  )
    .option("--limit <count>", "passages for each session (default: 8)", wholeNumber)
    .action(
      act<{ limit?: number }>(async ({ baton, args: [source = "", ...keywords], options }) => {
        const { passages, warnings } = await baton.recall(await toSource(source), keywords, options);
        const show = (): void => {
          if (passages.length === 0) tell("The transcript holds none of those words.");
          for (const { host, turn, from, text } of passages) {
            print(`${host}, turn ${turn}, ${from}:`, "dim");
            print(`${text.replace(/^/gm, "> ")}\n\n`);
          }
        };
        return { json: passages, show, warnings, exitCode: passages.length > 0 ? 0 : 1 };
      }),
    );
}
