import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { recordsFromEnd } from "../src/kit/transcripts/index.js";

test("gives the marked records, last first, wherever the chunks fall", () => {
  const { write } = scratch({ git: false });
  const record = fc.record({
    text: fc.string({ unit: "grapheme" }),
    padding: fc.nat(70_000),
    marked: fc.boolean(),
  });
  const ending = fc.constantFrom("", "\n", '\n{"mark":"cut in ha');
  fc.assert(
    fc.property(
      fc.array(record, { maxLength: 6 }),
      fc.constantFrom("\n", "\r\n", "\n\n"),
      ending,
      (items, between, end) => {
        const records = items.map(({ text, padding, marked }) => ({
          [marked ? "mark" : "other"]: `é${text}`,
          pad: "é".repeat(padding),
        }));
        const path = write("t.jsonl", records.map((item) => JSON.stringify(item)).join(between) + end);
        expect([...recordsFromEnd(path, ['"mark":'])]).toEqual(
          records.filter((item) => "mark" in item).reverse(),
        );
      },
    ),
    propertyRuns(60),
  );
});

test("passes over a huge line, and finds nothing in a file that is not there yet", () => {
  const { write } = scratch({ git: false });
  const path = write("t.jsonl", `{"mark":1}\n${JSON.stringify({ mark: "x".repeat(5 * 2 ** 20) })}\n`);
  expect([...recordsFromEnd(path, ["mark"])]).toEqual([{ mark: 1 }]);
  expect([...recordsFromEnd(`${path}.missing`, ["mark"])]).toEqual([]);
});
