import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";

const assess = (flags) =>
  scratch({ git: false }).baton(["assess", "--json", ...flags.split(" ").filter(Boolean)]);

test.each([
  ["--used-tokens 69 --context-window 100", { decision: "continue", context_ratio: 0.69, authorized: false }],
  ["--degradation-signals 1", { decision: "checkpoint", context_ratio: null, warnings: [] }],
  ["--compactions 2", { decision: "handoff-needs-authorization" }],
  ["--compactions 2 --standing-authorization", { decision: "handoff-ready", authorized: true }],
  [
    "--requested --unsafe build --unsafe upload",
    { decision: "handoff-deferred", unsafe_reasons: ["build", "upload"] },
  ],
  ["", { decision: "continue", warnings: [expect.stringContaining("no session here")] }],
])("assess %s", (flags, expected) => {
  const { status, json } = assess(flags);
  expect([status, json()]).toMatchObject([0, expected]);
});

test.each([
  "--used-tokens 5",
  "--context-window 5",
  "--used-tokens 0 --context-window 0",
  "--compactions -1",
])("assess %s is bad usage", (flags) => expect(assess(flags).status).toBe(2));
