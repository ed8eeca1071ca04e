import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLayout, writeInLayout } from "../src/install/json-layout.js";

const indent = fc.constantFrom("", "\t", "    ");

test("an unchanged value is written as it was, and a changed one loses nothing", () => {
  fc.assert(
    fc.property(fc.json(), fc.json(), indent, (before, after, space) => {
      const text = JSON.stringify(JSON.parse(before), null, space);
      const layout = readLayout(text, JSON.parse(text));
      expect(writeInLayout(JSON.parse(text), layout)).toBe(text);
      expect(JSON.parse(writeInLayout(JSON.parse(after), layout))).toEqual(JSON.parse(after));
    }),
    propertyRuns(),
  );
});

test("a layout holds no value", () => {
  const text = '{ "env": { "PASSWORD": "hunter2 \\" two", "PIN": 4711 } }';
  expect(JSON.stringify(readLayout(text, JSON.parse(text)))).not.toMatch(/hunter2|two|4711/);
});
