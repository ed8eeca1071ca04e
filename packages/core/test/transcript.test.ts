import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines, splitLinesBackwards } from "../src/kit/transcripts/lines.js";
import { LongLine } from "../src/kit/transcripts/long-line.js";

function chunksOf(text: string, size: number) {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
}

function shorten(record: object, chunkSize: number) {
  const line = new LongLine();
  for (const chunk of chunksOf(JSON.stringify(record), chunkSize)) line.push(chunk);
  return JSON.parse(line.finish().toString());
}

test("lines are the same from either end, wherever the chunks fall", () => {
  const line = fc.jsonValue({ stringUnit: "grapheme" }).map((value) => JSON.stringify(value));
  const lineEnd = fc.constantFrom("\n", "\r\n", "\n\n", " \n");
  const property = fc.property(
    fc.array(line),
    lineEnd,
    fc.boolean(),
    fc.integer({ min: 1, max: 99 }),
    (lines, end, bom, size) => {
      const chunks = chunksOf((bom ? "\uFEFF" : "") + lines.join(end), size);
      expect(Array.from(splitLines(chunks), String)).toEqual(lines);
      expect(Array.from(splitLinesBackwards(chunks.toReversed()), String)).toEqual(lines.toReversed());
    },
  );
  fc.assert(property, propertyRuns());
});

test("a huge line stays JSON, and keeps its short fields and the ends of its long ones", () => {
  const filler = fc.string({ unit: fc.constantFrom(...'a \n"\\é😀\u0001n'), minLength: 1 });
  const property = fc.property(filler, fc.integer({ min: 1000, max: 300_000 }), (unit, size) => {
    const output = `first\nline\n${unit.repeat(200_000 / unit.length)}\nlast line`;
    const kept = shorten({ before: unit, output, nested: JSON.stringify({ output }), after: [unit] }, size);
    expect(kept).toMatchObject({ before: unit, after: [unit] });
    for (const text of [kept.output, JSON.parse(kept.nested).output]) {
      expect([text.slice(0, 11), text.slice(-10)]).toEqual(["first\nline\n", "\nlast line"]);
      expect(text).not.toContain("\uFFFD");
      expect(text.length).toBeLessThan(140_000);
    }
  });
  fc.assert(property, {
    ...propertyRuns(30),
    examples: [
      ["\\", 1000],
      ["\naaa", 1000],
    ],
  });
});

test("a long string is cut between its lines, so that no secret is left in half", () => {
  const line = `KEY=${"x".repeat(993)}`;
  const { output } = shorten({ output: Array(500).fill(line).join("\n") }, 4096);
  expect(new Set(output.split("\n"))).toEqual(new Set([line, "[... cut ...]"]));
});
