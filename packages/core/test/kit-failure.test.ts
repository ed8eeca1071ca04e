import { expect, test } from "vitest";
import { failureEnding } from "../src/kit/index.js";

const at = "2026-12-31T23:00:00.000Z";

test.each([
  ["Your quota will reset after 1h30m.", 429, "usage-limit", "2027-01-01T00:30:00.000Z"],
  ["Try again in 2 days, 1 hour and 5 minutes", 429, "usage-limit", "2027-01-03T00:05:00.000Z"],
  ["Quota exhausted. It will reset at 01-02 09:25:00 UTC.", 429, "usage-limit", "2027-01-02T09:25:00.000Z"],
  [
    "Usage limit reached. It resets at 2027-01-01 08:00:00 +08:00",
    429,
    "usage-limit",
    "2027-01-01T00:00:00.000Z",
  ],
  ["Usage limit reached. It resets at 2027-01-01 08:00:00", 429, "usage-limit", undefined],
  ["Quota exceeded. Please retry in 950.5ms.", 429, "error", undefined],
  ["Quota exceeded for requests per minute.", 429, "error", undefined],
  ["Too many requests.", 429, "error", undefined],
  ["The prompt is too long.", 400, "context-full", undefined],
])("%s", (message, status, ending, resetsAt) => {
  expect(failureEnding({ message, status, at })).toEqual({ ending, resetsAt });
});

test("the provider's own wait decides between throttling and a limit", () => {
  const endingAfter = (waitMs: number) =>
    failureEnding({ message: "Slow down.", status: 429, at, waitMs }).ending;
  expect([60_000, 3_600_000].map(endingAfter)).toEqual(["error", "usage-limit"]);
});
