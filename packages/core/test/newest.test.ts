import { utimesSync } from "node:fs";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mayBeNewest } from "../src/kit/transcripts/newest.js";

const at = (minute: number) => new Date(Date.UTC(2026, 0, 1, 0, minute));

/** Lists sessions that ended at these minutes, in files that were last written `later` minutes after. */
function list(write, sessions: { minute: number; later: number }[], limit: number) {
  const files = sessions.map(({ minute, later }, index) => {
    const updatedAt = at(minute).toISOString();
    const path = write(`${index}.jsonl`, `${JSON.stringify({ timestamp: updatedAt })}\n`);
    utimesSync(path, at(minute + later), at(minute + later));
    return { path, updatedAt };
  });
  const found = [];
  for (const file of mayBeNewest(files, limit, found)) found.push(file);
  const newest = (some) =>
    some
      .map(({ updatedAt }) => updatedAt)
      .sort()
      .slice(-limit);
  return { read: found.length, got: newest(found), wanted: newest(files) };
}

test("finds the newest sessions however much later their files were written", () => {
  const { write } = scratch({ git: false });
  const session = fc.record({ minute: fc.nat(50), later: fc.constantFrom(0, 0, 1, 999) });
  fc.assert(
    fc.property(fc.array(session, { maxLength: 12 }), fc.integer({ min: 1, max: 4 }), (sessions, limit) => {
      const { got, wanted } = list(write, sessions, limit);
      expect(got).toEqual(wanted);
    }),
    propertyRuns(),
  );
});

test.each([0, 999])("reads only the newest when files are %i minutes newer than their sessions", (later) => {
  const sessions = Array.from({ length: 40 }, (_, minute) => ({ minute, later }));
  expect(list(scratch({ git: false }).write, sessions, 3).read).toBe(3);
});
