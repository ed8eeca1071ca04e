import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";
import { didYouMean } from "../src/spelling.js";

const hosts = ["claude", "codex", "copilot", "opencode", "pi", "qwen", "gsd"];

test.each([
  ["codx", "codex"],
  ["Cluade", "claude"],
  ["qwne", "qwen"],
  ["claude-code", "claude"],
  ["open-code", "opencode"],
  ["github-copilot", "copilot"],
])("%s is taken for %s", (typed, meant) => {
  expect(didYouMean(typed, hosts)).toBe(`Did you mean ${meant}? `);
});

test.each(["", "to", "aider", "git", "x".repeat(100_000)])("a distant name gets no guess (%#)", (typed) => {
  expect(didYouMean(typed, hosts)).toBe("");
});

test.each([
  ["budgt", "budget"],
  ["autopliot", "autopilot"],
  ["threshold.handoff", "thresholds.handoff"],
  ["args.codx", "args.codex"],
])("the setting %s is taken for %s", async (typed, meant) => {
  await expect(libraryFor(scratch({ git: false })).readConfig(typed)).rejects.toThrow(
    `Did you mean ${meant}?`,
  );
});
