import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unrecordedFlag } from "../src/format/decisions.js";

test.each([
  ["Round up.", "the above"],
  ["- Round up.\n- Keep src/scale.ts.", "every decision above"],
  ["1. Round up.\n2. Grams,\n   see docs/adr/007.md\n3. No pounds, defaced or 1234567.", "items 1, 3 above"],
  ["- Grams (ADR-7)\n- Tubes, #41\n- Zones, in 9fceb02\n- Islands: https://example.com/1", undefined],
])("flags the unrecorded decisions of %j", (text, which) => {
  const flag = which ? `\n\n_Unrecorded (no document, issue or commit holds it): ${which}._` : "";
  expect(unrecordedFlag.add(text)).toBe(text + flag);
});

test("reading removes exactly what writing added", () => {
  const parts = fc.constantFrom(
    "- a",
    "- b.md",
    "\n",
    "```",
    unrecordedFlag.add(""),
    unrecordedFlag.add("x").slice(0, -3),
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(parts, fc.string({ maxLength: 4 }))), (pieces) => {
      const text = pieces.join("");
      expect(unrecordedFlag.remove(unrecordedFlag.add(text))).toBe(text);
    }),
    propertyRuns(),
  );
});
