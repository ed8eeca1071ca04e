import { clip, countOf } from "@baton-handoff/core/internal/system";
import type { CaptureOptions, CreateOptions, Saved, SessionSummary } from "@baton-handoff/operations";
import { describeSession } from "@baton-handoff/operations/internal";
import type { Command } from "commander";
import { act, addCommand, type Outcome, wholeNumber } from "../command.js";
import { describeFormats } from "../hosts/of-command.js";
import { prompts, toSource } from "../terminal/input.js";
import { print, printDocument, tell } from "../terminal/output.js";

export function tellSession(session: SessionSummary): void {
  tell(describeSession(session));
  if (session.lastRequest) tell(`  "${clip(session.lastRequest, 100)}"`, "dim");
}

export function describeSaved({ id, path, bytes, redacted }: Saved): string {
  const secrets = redacted.length > 0 ? `removed: ${redacted.join(", ")}` : "no secrets found";
  return `${path ? `Saved ${id ?? path}` : "Not saved"} (${(bytes / 1000).toFixed(1)} kB, ${secrets})`;
}

function report(saved: Saved, session?: SessionSummary): Outcome {
  const show = (): void => {
    if (session) tellSession(session);
    if (saved.text !== undefined) printDocument(saved.text);
    const say = saved.text === undefined ? print : tell;
    say(describeSaved(saved));
    if (saved.id) say(`  ${saved.path}`, "dim");
    if (saved.patch?.files.length)
      say(`  with a patch of ${countOf(saved.patch.files.length, "file")}`, "dim");
    if (saved.teamCopy) say(`  ${saved.teamCopy} (the team copy, for you to commit)`, "dim");
    if (saved.path) say(`Resume with: ${saved.resume}`);
  };
  return { json: saved, show, warnings: saved.warnings };
}

/** A model that fills in a template writes `-` for nothing. */
function isItem(text: string): boolean {
  return text !== "" && text !== "-";
}

/** The values of `--files`, in which commas separate paths too. */
export function splitFiles(lists: readonly string[] | undefined): string[] | undefined {
  return lists?.flatMap((list) => list.split(",").map((path) => path.trim())).filter(isItem);
}

function withSaveOptions(command: Command): Command {
  return command
    .option("--focus <text>", "what the next session should concentrate on")
    .option("--budget <characters>", "the size to stay within (default: 8000)", wholeNumber)
    .option("--patch", "also save the work's uncommitted changes as a patch")
    .option("--all-files", "save a patch of every uncommitted file")
    .option("--to <format>", `print it, or write --out, as one of ${describeFormats(command)}`)
    .option("--out <path>", "write to a new file, a directory or - instead of the store");
}

export function addSaveCommands(program: Command): void {
  const capture = addCommand(
    program,
    "capture [session]",
    "make a handoff from a session's transcript, with no model",
    "baton capture",
    "baton capture c37f4069 --to codex --out packet.md",
  )
    .option("--host <host>", "look only at this host's sessions")
    .option("--files <paths...>", "save a patch, with these files or folders in it too");
  withSaveOptions(capture).action(
    act<CaptureOptions>(async ({ baton, args: [session], options }) => {
      const captured = await baton.capture({
        ...options,
        session,
        files: splitFiles(options.files),
        choose: prompts().choose,
      });
      return report(captured, captured.session);
    }),
  );

  const create = addCommand(
    program,
    "create [file]",
    "make a handoff from a Markdown draft (a file, or -), adding the session's facts",
    'baton create draft.md --focus "finish the coupon codes"',
    'baton create - --status blocked --files src/cart.js --tasks "Add expiry" < draft.md',
  )
    .option("--status <status>", "in_progress, blocked, paused or complete")
    .option("--files <paths...>", "files that this session changed, separated by commas or spaces")
    .option("--tasks <tasks...>", "open tasks")
    .option("--session <id>", "the session to take facts from (default: the calling one)")
    .option("--replace <id>", "put it in the place of a draft that this session saved");
  withSaveOptions(create).action(
    act<CreateOptions>(async ({ baton, args: [file = "-"], options }) => {
      const files = splitFiles(options.files);
      const tasks = options.tasks?.filter(isItem);
      return report(await baton.create({ ...options, draft: await toSource(file), files, tasks }));
    }),
  );
}
