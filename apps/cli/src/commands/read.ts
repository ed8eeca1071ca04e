import { BatonError } from "@baton-handoff/core";
import { describeAge } from "@baton-handoff/core/internal/system";
import { hasDrifted } from "@baton-handoff/core/internal/workspace";
import type {
  Baton,
  Hit,
  ResumeOptions,
  Shortlist,
  SourceInput,
  Verdict,
  Verification,
} from "@baton-handoff/operations";
import { describeVerification } from "@baton-handoff/operations/internal";
import type { Command } from "commander";
import { act, addCommand, type Outcome, wholeNumber } from "../command.js";
import { hasTerminal, latestHelp, pick, sourceArgument, toSource } from "../terminal/input.js";
import { print, tell } from "../terminal/output.js";
import {
  describeRootHandoff,
  type ListFlags,
  reportShortlist,
  searchOptionsOf,
  withSearchOptions,
} from "./find.js";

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

async function requiredSource(
  baton: Baton,
  argument: string | undefined,
  options: { latest?: boolean },
): Promise<SourceInput> {
  const source = await sourceArgument(baton, argument, options);
  if (source === undefined)
    throw new BatonError("usage", "Name a handoff, or add --latest. See what there is: baton list");
  return source;
}

function chooseHit(hits: Hit[]): Promise<Hit> {
  return pick(
    "Which handoff?",
    hits,
    ({ title, id, createdAt }) => `${title} (${id}, ${describeAge(createdAt)})`,
  );
}

function offerShortlist(shortlist: Shortlist, isSearch: boolean): Outcome {
  const emptyHint = isSearch ? "To look in their bodies too, use: baton search --text" : "";
  const outcome = reportShortlist(shortlist, { emptyExitCode: 1, emptyHint });
  const show = (): void => {
    outcome.show();
    if (shortlist.rootHandoff) tell(describeRootHandoff(shortlist.rootHandoff));
    if (shortlist.hits.length > 0)
      tell("None has been opened. Once one is chosen, resume it by its id or path.");
  };
  return { ...outcome, show };
}

export function addReadCommands(program: Command): void {
  const resume = addCommand(
    program,
    "resume [source-or-keywords...]",
    "brief yourself from a handoff, or shortlist handoffs by keyword",
    "baton resume fix-cart-total",
    "baton resume --latest",
    "baton resume coupon codes",
    "baton resume handoff.md --here --apply-patch",
  )
    .option("--latest", latestHelp)
    .option("--here", hereHelp)
    .option("--apply-patch", "first apply the handoff's patch, if it applies cleanly");
  withSearchOptions(resume).action(
    act<ResumeOptions & ListFlags & { latest?: boolean }>(async ({ baton, args, options }) => {
      if (options.latest && (options.in !== undefined || options.history))
        throw new BatonError(
          "usage",
          "--latest takes this project's newest handoff, so --in and --history cannot go with it.",
        );
      const isSource = options.latest || args.join(" ") === "-";
      const source = isSource ? await sourceArgument(baton, args[0], options) : undefined;
      const choose = hasTerminal() && !options.json ? chooseHit : undefined;
      const resumed = await baton.resume(source ?? args, { ...searchOptionsOf(options), choose });
      if (resumed.kind === "shortlist") return offerShortlist(resumed, args.length > 0);
      const { text, warnings } = resumed;
      return { json: resumed, show: () => print(text), warnings, exitCode: hasDrifted(resumed) ? 1 : 0 };
    }),
  );

  addCommand(
    program,
    "verify [source]",
    "compare a handoff's workspace with this one",
    "baton verify fix-cart-total",
  )
    .option("--latest", latestHelp)
    .option("--here", hereHelp)
    .action(
      act<{ here?: boolean; latest?: boolean }>(async ({ baton, args: [source], options }) => {
        const verification = await baton.verify(await requiredSource(baton, source, options), options);
        const exitCode = verification.verdict === "HANDOFF VERIFIED" ? 0 : 1;
        return { json: verification, show: () => sayVerdict(verification, print), exitCode };
      }),
    );

  addCommand(program, "show [source]", "print a handoff whole", "baton show fix-cart-total")
    .option("--latest", latestHelp)
    .action(
      act<{ latest?: boolean }>(async ({ baton, args: [source], options }) => {
        const { handoff, text, warnings } = await baton.show(await requiredSource(baton, source, options));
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
