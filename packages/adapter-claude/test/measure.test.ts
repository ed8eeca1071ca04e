import { expect, test } from "vitest";
import { session } from "./hook-session.js";

const step = (type, cached) => ({ type, input_tokens: 0, cache_read_input_tokens: cached });

test("usage that is summed over an advisor's call counts as its last own step", async () => {
  const { hook, useTokens } = session();
  const summed = (cached) => ({
    cache_read_input_tokens: 2 * cached,
    iterations: [step("message", cached), step("message", cached), step("advisor_message", 199_000)],
  });
  useTokens(summed(90_000));
  expect(await hook("PostToolUse")).toBe("");
  useTokens(summed(150_000));
  expect(await hook("PostToolUse")).toContain("75% full");
});

test.each([
  [{ input_tokens: 3, output_tokens: 1 }, "90% full"],
  [{ input_tokens: 3, cache_read_input_tokens: 0, output_tokens: 1 }, "90% full"],
  [{ input_tokens: 4000, output_tokens: 200 }, "90% full"],
  [{ input_tokens: 190_000 }, "95% full"],
])("a last record with the usage %j does not hide a full context", async (usage, fill) => {
  const { hook, answer, useTokens } = session();
  answer(180_000);
  useTokens(usage);
  expect(await hook("PostToolUse")).toContain(fill);
});

test.each([
  [1_000_000, {}, 440_000],
  [1_000_000, { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "300000" }, 125_000],
  [200_000, {}, 80_000],
])("a handoff is due before a compaction that was moved to 50%% of %d, %j", async (size, window, due) => {
  const { hook, answer } = session();
  const fields = { context_window: { context_window_size: size } };
  const env = { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "50", ...window };
  answer(due - 1);
  expect(await hook("PostToolUse", fields, env)).toBe("");
  answer(due);
  expect(await hook("PostToolUse", fields, env)).toContain("about to be compacted, so a handoff is due");
});

test("with no reported window, warnings assume the smallest that fits, and say so", async () => {
  const { baton, hook, answer } = session();
  const fill = (tokens, env) => {
    answer(tokens);
    return hook("UserPromptSubmit", { context_window: undefined }, env);
  };
  expect(await baton.assess()).toMatchObject({
    context_ratio: null,
    warnings: [expect.stringContaining("plugin")],
  });
  expect(await fill(180_000, { ANTHROPIC_MODEL: "sonnet[1m]" })).toBe("");
  expect(await fill(180_000)).toMatch(
    /90% full, so a handoff is due\. That assumes a window of 200,000 tokens/,
  );
  expect(await baton.assess()).toMatchObject({
    context_ratio: 0.9,
    warnings: [expect.stringContaining("assumed")],
  });
  expect(await fill(210_000)).toBe("");
  expect(await fill(340_000)).toMatch(
    /85% full, so a handoff is due\. That assumes a window of 400,000 tokens/,
  );
});
