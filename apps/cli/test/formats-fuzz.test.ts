import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type Handoff, handoffSchema } from "@baton-handoff/core";
import { readIndex } from "@baton-handoff/core/internal/documents/formats";
import { readLoose } from "@baton-handoff/core/internal/documents/freeform";
import { coldRead } from "@baton-handoff/core/internal/documents/lint";
import { fixtures, propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formats, render } from "./all-formats.js";

/** What the hosts and their models write, which Baton reads and never writes. */
const foreign = [
  "# Work Checkpoint — M001/S01\n\n**Kind:** pause\n**Saved:** 2026-01-31T09:30:00Z\n\n## Confirmed Context\na\n\n## Unresolved\nb\n\n## Evidence\nc\n\n## Next Action\nd",
  "## Resume State\nSource: Work Checkpoint of M001 saved 2026-01-31T09:30:00Z (handoff)\n- Completed: **Title:** a **Goal:** b\n- Evidence: **Handoff details:** - Branch: c\n- Next action: d",
  "---\nmilestone: M001\nslice: S01\nsaved_at: 2026-01-31\n---\n\n## Completed Work\na\n\n## Next Action\nb",
  "# Notes\n\nFocus: a\n\n**Durable references:**\n- docs/a.md\n\n**Suggested next skills:**\n1. `debug` — b",
  "---\nschema: ce-handoff/v1\ntitle: Fix #42\nkeywords:\n  - a\n  - b: c\n---\n<next_action>\nd\n</next_action>",
  "---\nsession_id: s\nproject: /shop\ncreated: 31 Jan 2026\n---\n# Session Handoff\n**Task:** a\n**Next:** b",
  "goal: a\nnow: b # c\ndone:\n  - task: d\n    files: [e.ts]\nnotes: |\n  f",
];

const ours = ["blocked", "hostile-text", "host-metadata"].flatMap((name) => {
  const folder = join(fixtures, "handoffs", name);
  return readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8"));
});

const documents = [...foreign, ...ours].map((text) => text.split("\n"));
const signs = fc.constantFrom(
  ..."\"'`:#*&!?[]{}<>|\\\t\r\0 -",
  "",
  "null",
  "__proto__",
  "constructor",
  "\uD800",
);
const edit = fc.record({
  at: fc.nat(),
  column: fc.nat(30),
  removes: fc.nat(3),
  adds: fc.array(fc.constantFrom(...documents.flat()), { maxLength: 2 }),
  sign: signs,
});

/** A real document with lines lost, lines from other formats put in, and stray signs typed. */
const mangled = fc
  .tuple(fc.constantFrom(...documents), fc.array(edit, { maxLength: 4 }))
  .map(([document, edits]) => {
    const lines = [...document];
    for (const { at, column, removes, adds, sign } of edits) {
      const index = at % Math.max(1, lines.length);
      const line = lines[index] ?? "";
      lines.splice(index, 1 + removes, line.slice(0, column) + sign + line.slice(column), ...adds);
    }
    return lines.join("\n");
  });

function attempt(read: () => Handoff): Handoff | undefined {
  try {
    return handoffSchema.parse(read());
  } catch (error) {
    if (error instanceof BatonError) return undefined;
    throw error;
  }
}

test.each(Object.entries(formats))("%s reads or refuses a mangled document of any kind", (_, format) => {
  fc.assert(
    fc.property(mangled, (text) => {
      expect(format.detect(text)).toBeTypeOf("boolean");
      const { errors } = format.validate(text);
      const handoff = attempt(() => format.parse(text));
      if (!handoff) expect(errors).not.toEqual([]);
      else expect(formats.ce.parse(render(formats.ce, handoff)).sections).toEqual(handoff.sections);
    }),
    propertyRuns(150),
  );
});

test("the tolerant reader, the index and the cold read survive one too", () => {
  const { cwd } = scratch({ git: false });
  fc.assert(
    fc.property(mangled, (text) => {
      expect(readIndex(text)?.keywords ?? []).toBeInstanceOf(Array);
      const handoff = attempt(() => readLoose(text));
      for (const { code } of handoff ? coldRead(handoff, { root: cwd }) : [])
        expect(code).toMatch(/^[a-z-]+$/);
    }),
    propertyRuns(300),
  );
});
