import { expect, test } from "vitest";
import { judgeArchive, planArchive } from "../src/codex-threads/archive-rules.js";

const stillActive = {
  decision: "handoff-verified-source-still-active",
  lifecycle_state: "HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE",
  archive: false,
};
const confirmed = {
  decision: "archive-confirmed",
  lifecycle_state: "SOURCE_ARCHIVED_CONFIRMED",
  archive: false,
  blockers: [],
  warnings: [],
};

/** Every condition is met. Each test takes something away. */
const ready = {
  destinationVerified: true,
  destinationDiscoverable: true,
  packetAvailable: true,
  sourceThreadId: "thread",
  sourceHostId: "host",
  authorized: true,
  apiAvailable: true,
  confirmationAvailable: true,
  goalStatus: "active",
};
const unverified = [
  [{ destinationVerified: false }, "the destination is not verified"],
  [{ destinationRegression: true }, "the destination found a regression"],
];
const unsafe = [
  [{ destinationDiscoverable: false }, "the destination was not found in the pinned list"],
  [{ packetAvailable: false }, "there is no packet to recover from"],
  [{ sourceThreadId: undefined }, "the source's thread id is unknown"],
  [{ sourceHostId: undefined }, "the source's host id is unknown"],
  [{ unsafe: ["a build"] }, "unsafe: a build"],
];
const unable = [
  [{ authorized: false }, "archival is not authorized"],
  [{ apiAvailable: false }, "there is no way to archive from here"],
  [{ confirmationAvailable: false }, "an archival could not be confirmed from here"],
];

test.each([{}, { authorized: false, standingPreference: true }, { goalStatus: "none" }])(
  "the source is ready to archive: %j",
  (change) =>
    expect(planArchive({ ...ready, ...change })).toEqual({
      decision: "archive-ready",
      lifecycle_state: "SOURCE_ARCHIVE_READY",
      archive: true,
      blockers: [],
      warnings: [],
    }),
);

test.each(unverified)("nothing goes past the checkpoint with %j", (change, blocker) => {
  const stopped = { lifecycle_state: "CHECKPOINTED", archive: false, blockers: [blocker], warnings: [] };
  for (const done of [false, true]) {
    const signs = { ...ready, ...change, alreadyArchived: done, archiveConfirmed: done };
    expect(planArchive(signs)).toEqual({ ...stopped, decision: "archive-skipped" });
    expect(judgeArchive(signs)).toEqual({ ...stopped, decision: "archive-prohibited" });
  }
});

test.each([...unsafe, ...unable])(
  "%j blocks the archival, with a warning if the Goal may resume",
  (change, blocker) => {
    const plan = (goalStatus) => planArchive({ ...ready, ...change, goalStatus });
    for (const goal of ["active", "unknown"])
      expect(plan(goal)).toEqual({
        ...stillActive,
        blockers: [blocker],
        warnings: [expect.stringContaining("Goal")],
      });
    for (const goal of ["paused", "complete", "blocked", "none"]) {
      expect(plan(goal)).toEqual({
        decision: "archive-skipped",
        lifecycle_state: "DESTINATION_VERIFIED",
        archive: false,
        blockers: [blocker],
        warnings: [],
      });
    }
  },
);

test("a source that is archived already needs no means to archive, but must still be safe", () => {
  const plan = (change) => planArchive({ ...ready, ...change, alreadyArchived: true });
  for (const [change] of [[{}], ...unable]) expect(plan(change)).toEqual(confirmed);
  for (const [change, blocker] of unsafe)
    expect(plan(change)).toMatchObject({ ...stillActive, blockers: [blocker] });
});

test.each(["active", "complete", "blocked", "none", "unknown"])(
  "with the Goal %s, only a confirmed archival counts",
  (goalStatus) => {
    const judge = (observed) => judgeArchive({ destinationVerified: true, goalStatus, ...observed });
    expect(judge({ archiveConfirmed: true })).toEqual(confirmed);
    expect(judge({ archiveConfirmed: true, failure: "busy" })).toEqual(confirmed);
    expect(judge({ failure: "busy" })).toMatchObject({ ...stillActive, blockers: ["busy"] });
    expect(judge({})).toMatchObject({ ...stillActive, blockers: ["the archival was not confirmed"] });
  },
);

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
