import { basename } from "node:path";
import { clip, countOf, describeAge, shellLine } from "@baton-handoff/core/internal/system";
import type {
  Hit,
  SearchOptions,
  SessionSummary,
  SessionsOptions,
  Shortlist,
} from "@baton-handoff/operations";
import { describeSession } from "@baton-handoff/operations/internal";
import type { Command } from "commander";
import { act, addCommand, type Outcome, wholeNumber } from "../command.js";
import { prompts } from "../terminal/input.js";
import { print, tell } from "../terminal/output.js";

export type ListFlags = SearchOptions & { history?: boolean; json?: boolean };

export function printHit({ id, title, branch, status, nextAction, supersededBy, reasons }: Hit): void {
  print(title);
  print(`  ${id}`);
  const standing = [branch && `on ${branch}`, status?.replace("_", " "), ...reasons];
  print(`  ${standing.filter(Boolean).join("; ")}`, "dim");
  if (supersededBy) print(`  Superseded by ${supersededBy}`, "dim");
  else if (nextAction) print(`  Next: ${nextAction}`);
}

export function printSession(session: SessionSummary): void {
  const { cwd, branch, headless, automated, open, passed } = session;
  const words = session.match ?? session.lastRequest;
  print(describeSession(session));
  if (words) print(`  "${clip(words, session.match ? 200 : 100)}"`);
  const state = passed ? `passed to ${passed.to} ${describeAge(passed.at)}` : "not passed on";
  const traits = [automated ? "started by a program" : headless && "headless", open && "still open"];
  print(`  ${[cwd, branch, ...traits, state].filter(Boolean).join("; ")}`, "dim");
}

export function describeRootHandoff(path: string): string {
  return `This project has a ${basename(path)} at its root. To resume from it: ${shellLine(["baton", "resume", path])}`;
}

export function reportShortlist(
  { hits, more, earlier, warnings }: Shortlist,
  { emptyExitCode = 0, emptyHint = "" } = {},
): Outcome {
  const show = (): void => {
    hits.forEach(printHit);
    if (hits.length === 0) tell(`No handoff was found.${emptyHint && ` ${emptyHint}`}`);
    if (earlier) tell(`${countOf(earlier, "earlier handoff")} of this work not shown: add --history.`, "dim");
    if (more > 0) tell(`${countOf(more, "other handoff")} not shown: add --all.`, "dim");
  };
  return { json: hits, show, warnings, exitCode: hits.length > 0 ? 0 : emptyExitCode };
}

export function withSearchOptions(command: Command): Command {
  return command
    .option("--in <directory>", "look there instead of in the stores")
    .option("--all", "other projects' handoffs too, and no limit")
    .option("--history", "also the earlier handoffs of each piece of work")
    .option("--limit <count>", "show at most this many (default: 20)", wholeNumber);
}

/** A person is shown one entry for each piece of work, and a program every row. */
export function searchOptionsOf<Flags extends ListFlags>(flags: Flags): Flags {
  return { ...flags, newestOnly: !flags.history && !flags.json };
}

function addSessionsCommand(program: Command): void {
  addCommand(
    program,
    "sessions [keywords...]",
    "list this repository's agent sessions, or find them by your own words",
    "baton sessions --host codex",
    "baton sessions gift cards --all",
  )
    .option("--host <host>", "only this host's")
    .option("--all", "every project's")
    .option(
      "--limit <count>",
      "show at most this many (default: 20; no limit with --all or --json)",
      wholeNumber,
    )
    .action(
      act<SessionsOptions>(async ({ baton, args: keywords, options }) => {
        const limit = options.limit ?? (options.all || options.json ? undefined : 20);
        const sessions = await baton.sessions({ ...options, keywords, limit });
        const isSearch = keywords.length > 0;
        const show = (): void => {
          sessions.forEach(printSession);
          if (sessions.length === limit)
            tell(`These are the newest ${limit}. For more, raise --limit.`, "dim");
          if (sessions.length > 0 || limit === 0) return;
          if (options.all)
            tell(isSearch ? "In no session did you say all of those words." : "No session was found.");
          else
            tell(
              `${isSearch ? "In no session here did you say all of those words" : "No session ran here"}. Try --all.`,
            );
        };
        return { json: sessions, show, exitCode: isSearch && sessions.length === 0 ? 1 : 0 };
      }),
    );
}

export function addFindCommands(program: Command): void {
  addSessionsCommand(program);

  withSearchOptions(addCommand(program, "list", "list this project's handoffs", "baton list --all")).action(
    act<ListFlags>(async ({ baton, options }) => reportShortlist(await baton.list(searchOptionsOf(options)))),
  );

  const search = addCommand(
    program,
    "search <keywords...>",
    "find handoffs by title, summary and keywords",
    "baton search coupon codes",
    "baton search rounding --text",
  ).option("--text", "look in their bodies too");
  withSearchOptions(search).action(
    act<ListFlags>(async ({ baton, args, options }) => {
      const emptyHint = options.text ? "" : "Their bodies were not searched: add --text.";
      return reportShortlist(await baton.search(args, searchOptionsOf(options)), {
        emptyExitCode: 1,
        emptyHint,
      });
    }),
  );

  addCommand(program, "delete <ids...>", "delete handoffs from the store", "baton delete fix-cart-total")
    .option("-y, --yes", "do not ask")
    .action(
      act<{ yes?: boolean }>(async ({ baton, args, options }) => {
        const deleted = await baton.delete(args, { yes: options.yes, confirm: prompts().confirm });
        const show = (): void => {
          for (const { id } of deleted.removed) print(`Deleted ${id}`);
        };
        return { json: deleted, show };
      }),
    );
}
