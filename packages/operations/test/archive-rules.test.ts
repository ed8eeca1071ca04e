import { expect, test } from "vitest";
import { judgeArchive, planArchive } from "../src/codex-threads/archive-rules.js";

const goals = ["active", "complete", "blocked", "none", "unknown"] as const;
const stillActive = ["handoff-verified-source-still-active", "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE"];

/** Every subset of the flags, with every Goal status. */
function combinations(flags: Record<string, unknown>) {
  const subsets = Object.entries(flags).reduce(
    (sets, [name, value]) => sets.flatMap((set) => [set, { ...set, [name]: value }]),
    [{}],
  );
  return goals.flatMap((goalStatus) => subsets.map((set) => ({ ...set, goalStatus })));
}

function plannedRow(flags) {
  if (!flags.destinationVerified || flags.destinationRegression) return ["archive-skipped", "CHECKPOINTED"];
  const identified = flags.sourceThreadId && flags.sourceHostId;
  const safe = flags.destinationDiscoverable && flags.packetAvailable && identified && !flags.unsafe;
  const able =
    (flags.authorized || flags.standingPreference) && flags.apiAvailable && flags.confirmationAvailable;
  if (safe && flags.alreadyArchived) return ["archive-confirmed", "SOURCE_ARCHIVED_CONFIRMED"];
  if (safe && able) return ["archive-ready", "SOURCE_ARCHIVE_READY"];
  return ["active", "unknown"].includes(flags.goalStatus)
    ? stillActive
    : ["archive-skipped", "DESTINATION_VERIFIED"];
}

test("archive-plan follows its table on every combination of flags", () => {
  const all = combinations({
    destinationVerified: true,
    destinationRegression: true,
    destinationDiscoverable: true,
    packetAvailable: true,
    sourceThreadId: "thread",
    sourceHostId: "host",
    authorized: true,
    standingPreference: true,
    apiAvailable: true,
    confirmationAvailable: true,
    alreadyArchived: true,
    unsafe: ["a build is running"],
  });
  const wrong = all.filter((flags) => {
    const plan = planArchive(flags);
    const [decision, state] = plannedRow(flags);
    const blocked = decision !== "archive-ready" && decision !== "archive-confirmed";
    const expected = [decision, state, decision === "archive-ready", blocked, decision === stillActive[0]];
    const got = [
      plan.decision,
      plan.lifecycle_state,
      plan.archive,
      plan.blockers.length > 0,
      plan.warnings.length > 0,
    ];
    return String(got) !== String(expected);
  });
  expect(all).toHaveLength(20_480);
  expect(wrong).toEqual([]);
});

test("archive-result follows its table on every combination of flags", () => {
  const flagValues = {
    destinationVerified: true,
    destinationRegression: true,
    archiveConfirmed: true,
    failure: "busy",
  };
  for (const flags of combinations(flagValues)) {
    const { decision, lifecycle_state, archive } = judgeArchive(flags);
    const afterVerifying = flags.archiveConfirmed
      ? ["archive-confirmed", "SOURCE_ARCHIVED_CONFIRMED"]
      : stillActive;
    const verified = flags.destinationVerified && !flags.destinationRegression;
    expect([decision, lifecycle_state]).toEqual(
      verified ? afterVerifying : ["archive-prohibited", "CHECKPOINTED"],
    );
    expect(archive).toBe(false);
  }
});

test("a blank id is no id, and every blocker is named", () => {
  const plan = planArchive({
    goalStatus: "none",
    sourceThreadId: " ",
    sourceHostId: "h",
    unsafe: ["a", "b"],
  });
  expect(plan.blockers).toContain("the source's thread id is unknown");
  expect(plan.blockers).toHaveLength(9);
});
