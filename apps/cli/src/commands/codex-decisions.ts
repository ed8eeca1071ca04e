import type { ArchiveConditions, ArchiveDecision, ArchiveObservation } from "@baton-handoff/operations";
import { type Command, Option } from "commander";
import { act, addCommand, type Outcome } from "../command.js";
import { print } from "../terminal/output.js";

const goalStatuses = ["active", "paused", "complete", "blocked", "none", "unknown"];

function withTransferFlags(command: Command): Command {
  return command
    .option("--destination-verified", "the destination is verified")
    .addOption(
      new Option("--destination-regression", "it found a regression").conflicts("destinationVerified"),
    )
    .addOption(
      new Option("--goal-status <status>", "the source's Goal").choices(goalStatuses).makeOptionMandatory(),
    );
}

/** Every decision is an answer, so each exits 0. */
function outcomeOf(result: ArchiveDecision): Outcome {
  const lines = [
    `${result.decision}  ${result.lifecycle_state}`,
    ...result.blockers.map((blocker) => `- ${blocker}`),
  ];
  return { json: result, show: () => print(lines.join("\n")), warnings: result.warnings };
}

/** The archival rules on their own, for an agent that archives with its host's tools. Neither changes anything. */
export function addDecisionCommands(codex: Command): void {
  const plan = "baton codex archive-plan --destination-verified --packet-available --goal-status active";
  withTransferFlags(addCommand(codex, "archive-plan", "decide whether a source thread may be archived", plan))
    .option("--destination-discoverable", "the destination was read back from the pinned list")
    .option("--packet-available", "the packet is kept for recovery")
    .option("--source-thread-id <id>", "the source's real thread id")
    .option("--source-host-id <id>", "the source's real host id")
    .option("--authorized", "the user asked for this archival")
    .option("--standing-preference", "the user allows archival in general")
    .option("--api-available", "there is a way to archive")
    .option("--confirmation-available", "the result can be read back")
    .option("--already-archived", "the source is archived already")
    .option("--unsafe <reason>", "work is under way (repeatable)", (reason, all: string[] = []) => [
      ...all,
      reason,
    ])
    .action(
      act<ArchiveConditions>(async ({ baton, options }) => outcomeOf(await baton.archivePlan(options))),
    );

  const result = "baton codex archive-result --destination-verified --goal-status active --archive-confirmed";
  withTransferFlags(
    addCommand(codex, "archive-result", "judge an attempt to archive a source thread", result),
  )
    .option("--archive-confirmed", "the source was read back as archived")
    .addOption(new Option("--failure <text>", "why it was not").conflicts("archiveConfirmed"))
    .action(
      act<ArchiveObservation>(async ({ baton, options }) => outcomeOf(await baton.archiveResult(options))),
    );
}
