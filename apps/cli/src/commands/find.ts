import { clip, countOf, describeAge } from "@baton-handoff/core/internal/system";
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
import { print, tell } from "../terminal/output.js";

export function printHit({ id, title, reasons }: Hit): void {
  print(title);
  print(`  ${id}`);
  print(`  ${reasons.join("; ")}`, "dim");
}

export function printSession(session: SessionSummary): void {
  const { cwd, branch, headless, lastRequest, passed } = session;
  print(describeSession(session));
  if (lastRequest) print(`  "${clip(lastRequest, 100)}"`);
  const state = passed ? `passed to ${passed.to} ${describeAge(passed.at)}` : "not passed on";
  print(`  ${[cwd, branch, headless && "headless", state].filter(Boolean).join("; ")}`, "dim");
}

export function reportShortlist(
  { hits, more, warnings }: Shortlist,
  { emptyExitCode = 0, asks = false } = {},
): Outcome {
  const show = (): void => {
    hits.forEach(printHit);
    if (hits.length === 0) tell("No handoff was found.");
    if (more > 0) tell(`${countOf(more, "other handoff")} not shown: add --all.`, "dim");
    if (asks && hits.length > 0) tell("None has been opened. Choose one, then resume it by its id or path.");
  };
  return { json: hits, show, warnings, exitCode: hits.length > 0 ? 0 : emptyExitCode };
}

export function withSearchOptions(command: Command): Command {
  return command
    .option("--in <directory>", "look there instead of in the stores")
    .option("--all", "every handoff, other projects' too")
    .option("--limit <count>", "show at most this many (default: 20)", wholeNumber);
}

export function addFindCommands(program: Command): void {
  addCommand(program, "sessions", "list the agent sessions of this worktree", "baton sessions --host codex")
    .option("--host <host>", "only this host's")
    .option("--all", "every project's")
    .option(
      "--limit <count>",
      "show at most this many (default: 20; no limit with --all or --json)",
      wholeNumber,
    )
    .action(
      act<SessionsOptions>(async ({ baton, options }) => {
        const limit = options.limit ?? (options.all || options.json ? undefined : 20);
        const sessions = await baton.sessions({ ...options, limit });
        const show = (): void => {
          sessions.forEach(printSession);
          if (sessions.length === 0)
            tell(options.all ? "No session was found." : "No session ran here. Try --all.");
          if (sessions.length === limit)
            tell(`These are the newest ${limit}. For more, raise --limit.`, "dim");
        };
        return { json: sessions, show };
      }),
    );

  withSearchOptions(addCommand(program, "list", "list this project's handoffs", "baton list --all")).action(
    act<SearchOptions>(async ({ baton, options }) => reportShortlist(await baton.list(options))),
  );

  withSearchOptions(
    addCommand(
      program,
      "search <keywords...>",
      "find handoffs by their frontmatter",
      "baton search coupon codes",
    ),
  ).action(
    act<SearchOptions>(async ({ baton, args, options }) =>
      reportShortlist(await baton.search(args, options), { emptyExitCode: 1 }),
    ),
  );
}
