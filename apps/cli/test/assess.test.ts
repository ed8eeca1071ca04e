import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";

const assess = (flags) => scratch({ git: false }).baton(["assess", ...flags.split(" ")]);

test("every flag reaches the assessment", () => {
  const { status, json } = assess(
    "--json --used-tokens 69 --context-window 100 --compactions 2 --degradation-signals 1 --requested --standing-authorization --unsafe build --unsafe upload",
  );
  expect([status, json()]).toMatchObject([
    0,
    {
      decision: "handoff-deferred",
      context_ratio: 0.69,
      handoff_reasons: ["the session has been compacted 2 times", "a handoff was requested"],
      checkpoint_reasons: ["there is one sign of degradation"],
      unsafe_reasons: ["build", "upload"],
    },
  ]);
});

test("the decision is printed with its reasons", () =>
  expect(assess("--compactions 1").stdout).toMatch(/^checkpoint: the session has been compacted once\n/));

test.each(["--used-tokens 5", "--compactions -1"])("assess %s is bad usage", (flags) =>
  expect(assess(flags).status).toBe(2),
);
