import type {
  ArchiveOptions,
  FreshThread,
  FreshThreadOptions,
  SourceOutcome,
} from "@baton-handoff/operations";
import type { Command } from "commander";
import { act, addCommand } from "../command.js";
import { prompts, toSource } from "../terminal/input.js";
import { print, tell } from "../terminal/output.js";
import { addDecisionCommands } from "./codex-decisions.js";
import { sayVerdict } from "./read.js";

function showSource({
  lifecycle_state,
  threadId,
  goal,
  blockers,
  pending,
  undo,
  manual,
}: SourceOutcome): void {
  print(`${lifecycle_state}  source thread ${threadId ?? "unknown"}, Goal: ${goal}`);
  if (pending) print("It will be archived when its turn ends, if that is within 10 minutes.");
  else for (const blocker of blockers) print(`- Not archived: ${blocker}`);
  if (undo) print(`To restore it: ${undo}`);
  if (manual) print(`To archive it yourself: ${manual}`);
}

function showFreshThread(result: FreshThread): void {
  const { verdict, destination, source, packet, problem } = result;
  if (verdict === "HANDOFF MOBILE VISIBILITY UNVERIFIED") print(`${verdict}  ${result.current}`, "yellow");
  else sayVerdict({ ...result, verdict }, print);
  if (destination) {
    const { threadId, hostId, cwd, title, reused, working, open } = destination;
    const listing = title === null ? `in ${cwd}, host id ${hostId}` : `pinned as "${title}"`;
    print(`${reused ? "Earlier" : "New"} thread ${threadId}, ${listing}`);
    print(`${working ? "It has been set working. To watch it" : "To open it"}: ${open}`);
  }
  if (source) showSource(source);
  if (packet) print(`\n${packet}\n`);
  if (problem) tell(`baton: ${problem}`, "red");
  if (verdict !== "HANDOFF VERIFIED" && !source) {
    const advice = packet ? " You can paste the printed packet into a new thread in its own directory." : "";
    tell(`The source is untouched, and the handoff is at ${result.path}.${advice}`);
  }
}

function staysActive({ lifecycle_state, pending }: SourceOutcome): boolean {
  return lifecycle_state !== "SOURCE_ARCHIVED_CONFIRMED" && !pending;
}

function addHandoffCommand(codex: Command): void {
  addCommand(
    codex,
    "handoff [source]",
    "move the work to a verified fresh thread",
    "baton codex handoff",
    "baton codex handoff fix-cart-total --archive",
  )
    .option("--session <id>", "the thread to capture when there is no source")
    .option("--requested", "for agents: the user asked for this")
    .option("--archive", "archive the source thread afterwards")
    .option("--no-archive", "keep the source thread, despite standing authorization")
    .option("--no-carry-on", "leave the new thread waiting once it is verified")
    .option("--another", "make a thread even if this work has one already")
    .option("--now", "do not wait for an edit, test or build in the source")
    .action(
      act<FreshThreadOptions>(async ({ baton, args: [argument], options }) => {
        const source = argument === undefined ? undefined : await toSource(argument);
        const result = await baton.freshThread({ ...options, source, choose: prompts().choose });
        const missedArchival = options.archive && result.source && staysActive(result.source);
        const exitCode = result.verdict === "HANDOFF VERIFIED" && !missedArchival ? 0 : 1;
        return { json: result, show: () => showFreshThread(result), warnings: result.warnings, exitCode };
      }),
    );
}

function addArchiveCommand(codex: Command): void {
  const summary = "archive a thread whose work has gone to a verified fresh one";
  addCommand(codex, "archive [thread]", summary, "baton codex archive 01a2ae4f-8dae-7921-9de8-dcf4c12b9ee2")
    .option("--requested", "for agents: the user asked for this")
    .option("--wait", "wait here for its turn to end, instead of in the background")
    .action(
      act<ArchiveOptions>(async ({ baton, args: [threadId], options }) => {
        const result = await baton.archiveSource({ ...options, threadId });
        const exitCode = staysActive(result) ? 1 : 0;
        return { json: result, show: () => showSource(result), warnings: result.warnings, exitCode };
      }),
    );
}

export function addCodexCommand(program: Command): void {
  const codex = addCommand(
    program,
    "codex",
    "fresh Codex threads, and archiving old ones",
    "baton codex handoff",
  ).addHelpText("after", "\nTo pass another agent's work to Codex: baton pass codex");
  addHandoffCommand(codex);
  addArchiveCommand(codex);
  addDecisionCommands(codex);
}
