import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";

const assess = (options) => libraryFor(scratch({ git: false })).assess(options);

test.each([
  [
    { usedTokens: 69, contextWindow: 100 },
    { decision: "continue", context_ratio: 0.69, authorized: false },
  ],
  [{ degradationSignals: 1 }, { decision: "checkpoint", context_ratio: null, warnings: [] }],
  [{ compactions: 2 }, { decision: "handoff-needs-authorization" }],
  [
    { compactions: 2, standingAuthorization: true },
    { decision: "handoff-ready", authorized: true },
  ],
  [
    { requested: true, unsafe: ["build", "upload"] },
    { decision: "handoff-deferred", unsafe_reasons: ["build", "upload"] },
  ],
  [{}, { decision: "continue", warnings: [expect.stringContaining("no session here")] }],
])("assess %j", async (options, expected) => expect(await assess(options)).toMatchObject(expected));

test.each([{ usedTokens: 5 }, { contextWindow: 5 }, { usedTokens: 0, contextWindow: 0 }])(
  "assess %j is bad usage",
  (options) => expect(assess(options)).rejects.toMatchObject({ code: "usage" }),
);
