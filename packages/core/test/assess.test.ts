import { expect, test } from "vitest";
import { assessContext } from "../src/lifecycle/index.js";

const thresholds = { checkpoint: 0.7, handoff: 0.85 };

/** Each value with the level that it alone calls for: 0 nothing, 1 a checkpoint, 2 a handoff. */
const axes = {
  usedTokens: [
    [undefined, 0],
    [0, 0],
    [139_999, 0],
    [140_000, 1],
    [169_999, 1],
    [170_000, 2],
    [250_000, 2],
  ],
  compactions: [
    [0, 0],
    [1, 1],
    [2, 2],
    [3, 2],
  ],
  degradationSignals: [
    [0, 0],
    [1, 1],
    [2, 2],
    [3, 2],
  ],
  requested: [
    [false, 0],
    [true, 2],
  ],
  standingAuthorization: [
    [false, 0],
    [true, 0],
  ],
  unsafe: [
    [[], 0],
    [["a build", "an upload"], 0],
  ],
};

const cases = Object.entries(axes).reduce(
  (partial, [key, values]) =>
    partial.flatMap(({ signs, levels }) =>
      values.map(([value, level]) => ({ signs: { ...signs, [key]: value }, levels: [...levels, level] })),
    ),
  [{ signs: { contextWindow: 200_000 }, levels: [] }],
);

test("every combination of signs gives the documented decision", () => {
  expect(cases).toHaveLength(896);
  for (const { signs, levels } of cases) {
    const authorized = signs.requested || signs.standingAuthorization;
    const handoff = authorized ? "handoff-ready" : "handoff-needs-authorization";
    const decisions = ["continue", "checkpoint", signs.unsafe.length > 0 ? "handoff-deferred" : handoff];
    const result = assessContext(signs, thresholds);
    expect(result, JSON.stringify(signs)).toMatchObject({
      decision: decisions[Math.max(...levels)],
      authorized,
      context_ratio: signs.usedTokens === undefined ? null : signs.usedTokens / 200_000,
      unsafe_reasons: signs.unsafe,
    });
    expect(result.handoff_reasons).toHaveLength(levels.filter((level) => level === 2).length);
    expect(result.checkpoint_reasons).toHaveLength(levels.filter((level) => level === 1).length);
  }
});

test("a handoff comes early when the host would compact before the threshold", () => {
  const at = (usedTokens) =>
    assessContext({ usedTokens, contextWindow: 200_000, compactsAt: 167_000 }, thresholds);
  expect(at(156_999).decision).toBe("checkpoint");
  expect(at(157_000).handoff_reasons).toEqual(["the context is 78% full and about to be compacted"]);
});
