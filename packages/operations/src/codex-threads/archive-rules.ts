import type { GoalStatus } from "@baton-handoff/core";

export type LifecycleState =
  | "CHECKPOINTED"
  | "DESTINATION_VERIFIED"
  | "SOURCE_ARCHIVE_READY"
  | "SOURCE_ARCHIVED_CONFIRMED"
  | "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE";

interface TransferSigns {
  destinationVerified?: boolean;
  destinationRegression?: boolean;
  goalStatus: GoalStatus;
}

/** The flags of `baton codex archive-plan`. */
export interface ArchiveConditions extends TransferSigns {
  destinationDiscoverable?: boolean;
  packetAvailable?: boolean;
  sourceThreadId?: string;
  sourceHostId?: string;
  authorized?: boolean;
  standingPreference?: boolean;
  apiAvailable?: boolean;
  confirmationAvailable?: boolean;
  alreadyArchived?: boolean;
  /** Work under way that an archival would cut off. */
  unsafe?: readonly string[];
}

/** The flags of `baton codex archive-result`. */
export interface ArchiveObservation extends TransferSigns {
  archiveConfirmed?: boolean;
  failure?: string;
}

const states = {
  "archive-ready": "SOURCE_ARCHIVE_READY",
  "archive-confirmed": "SOURCE_ARCHIVED_CONFIRMED",
  "handoff-verified-source-still-active": "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE",
  "archive-skipped": "DESTINATION_VERIFIED",
  "archive-prohibited": "CHECKPOINTED",
} as const;

/** The keys are those that the two commands print. */
export interface ArchiveDecision {
  decision: keyof typeof states;
  lifecycle_state: LifecycleState;
  blockers: string[];
  /** Whether to archive now. */
  archive: boolean;
  warnings: string[];
}

function mayResumeByItself(goal: GoalStatus): boolean {
  return goal === "active" || goal === "unknown";
}

function goalWarnings(goal: GoalStatus): string[] {
  if (!mayResumeByItself(goal)) return [];
  const risk =
    goal === "active"
      ? "The source has an unfinished Goal, which"
      : "If the source has an unfinished Goal, it";
  return [`${risk} may resume by itself and work on the same files. Pause the Goal or archive the source.`];
}

function destinationBlockers(signs: TransferSigns): string[] {
  if (signs.destinationRegression) return ["the destination found a regression"];
  return signs.destinationVerified ? [] : ["the destination is not verified"];
}

function decide(
  decision: ArchiveDecision["decision"],
  blockers: string[],
  signs: TransferSigns,
): ArchiveDecision {
  return {
    decision,
    lifecycle_state: destinationBlockers(signs).length > 0 ? "CHECKPOINTED" : states[decision],
    blockers,
    archive: decision === "archive-ready",
    warnings: decision === "handoff-verified-source-still-active" ? goalWarnings(signs.goalStatus) : [],
  };
}

/** Whether the source may be archived now. */
export function planArchive(conditions: ArchiveConditions): ArchiveDecision {
  const { alreadyArchived, unsafe = [] } = conditions;
  const needs: [met: unknown, blocker: string][] = [
    [conditions.destinationDiscoverable, "the destination was not found in the pinned list"],
    [conditions.packetAvailable, "there is no packet to recover from"],
    [conditions.sourceThreadId?.trim(), "the source's thread id is unknown"],
    [conditions.sourceHostId?.trim(), "the source's host id is unknown"],
    [alreadyArchived || conditions.authorized || conditions.standingPreference, "archival is not authorized"],
    [alreadyArchived || conditions.apiAvailable, "there is no way to archive from here"],
    [alreadyArchived || conditions.confirmationAvailable, "an archival could not be confirmed from here"],
  ];
  const unverified = destinationBlockers(conditions);
  const blockers = [
    ...unverified,
    ...needs.flatMap(([met, blocker]) => (met ? [] : [blocker])),
    ...unsafe.map((reason) => `unsafe: ${reason}`),
  ];
  if (blockers.length === 0)
    return decide(alreadyArchived ? "archive-confirmed" : "archive-ready", [], conditions);
  const stillActive = unverified.length === 0 && mayResumeByItself(conditions.goalStatus);
  return decide(
    stillActive ? "handoff-verified-source-still-active" : "archive-skipped",
    blockers,
    conditions,
  );
}

/** What an attempt to archive came to. */
export function judgeArchive(observed: ArchiveObservation): ArchiveDecision {
  const unverified = destinationBlockers(observed);
  if (unverified.length > 0) return decide("archive-prohibited", unverified, observed);
  if (observed.archiveConfirmed) return decide("archive-confirmed", [], observed);
  const failure = observed.failure || "the archival was not confirmed";
  return decide("handoff-verified-source-still-active", [failure], observed);
}
