import matter from "gray-matter";
import { describe, expect, test } from "vitest";
import { createMarkdownCodec } from "../src/documents/codec/index.js";
import { ceFormat, jsonFormat, readIndex, renderBody } from "../src/documents/formats/index.js";
import type { Handoff, RedactedHandoff, Role } from "../src/index.js";

const handoff: Handoff = {
  version: 1,
  title: "Fix the cart",
  summary: "",
  keywords: ["cart"],
  createdAt: "2026-01-31T09:30:00Z",
  workspace: { cwd: "/shop", head: "0123456", files: { "a.ts": "9e10" } },
  sections: [
    { role: "other", heading: "", text: "Captured without a model." },
    { role: "open", heading: "Zebra", text: "```\n## in code\n```\n## in prose" },
    { role: "next", heading: "Next action", text: "Run the tests." },
  ],
};

const stored = `---
artifact_contract: "ce-handoff/v1"
baton_format: 1
created_at: "2026-01-31T09:30:00Z"
title: "Fix the cart"
summary: "unrecorded"
keywords: ["cart"]
cwd: "/shop"
head: "0123456"
baton_files: "a.ts (9e10)"
baton_roles: ["open: Zebra"]
---

# Fix the cart

Captured without a model.

## Zebra
\`\`\`
## in code
\`\`\`
\\## in prose

## Next action
Run the tests.
`;

const render = (one: Handoff) => ceFormat.render(one as RedactedHandoff);
const rolesOf = (text: string) => ceFormat.parse(text).sections.map(({ role }) => role);
const codesOf = (text: string) => ceFormat.validate(text).errors.map(({ code }) => code);

describe("ce", () => {
  test("is written as documented", () => {
    expect(render(handoff)).toBe(stored);
    expect(ceFormat.parse(stored)).toStrictEqual(handoff);
  });

  test("keeps its roles when a person adds, removes or renames a section", () => {
    expect(rolesOf(stored.replace("## Zebra", "## Key decisions\nCents.\n\n## Zebra"))).toEqual([
      "other",
      "decisions",
      "open",
      "next",
    ]);
    expect(rolesOf(stored.replace(/## Zebra.*(?=## Next)/s, ""))).toEqual(["other", "next"]);
    expect(rolesOf(stored.replace("## Next action", "## Open questions"))).toEqual([
      "other",
      "open",
      "questions",
    ]);
    expect(rolesOf(stored.replace("Captured", "```\nCaptured").replace(/```\n## in code\n```/, ""))).toEqual([
      "other",
      "open",
      "next",
    ]);
  });

  test("opens with the roles it was stored with, whatever the vocabulary has learned since", () => {
    // As if "Next steps" had been unknown when the file was written.
    const older = stored.replace("open: Zebra", "other: Next steps").replace("## Zebra", "## NEXT STEPS");
    expect(rolesOf(older)).toEqual(["other", "other", "next"]);
  });

  test("records every role that a usual heading does not give, in the heading if it must", () => {
    const text = (...sections: [Role, string][]) =>
      render({ ...handoff, sections: sections.map(([role, heading]) => ({ role, heading, text: "x" })) });
    const twice = text(["next", "Next steps"], ["other", "Zebra"], ["open", "zebra"]);
    expect(twice).toContain('baton_roles: ["next: Next steps", "other: Zebra"]\n');
    expect(twice).toContain("## Next steps\nx\n\n## Zebra\nx\n\n## zebra (role: open)\n");
    const tooMany = text(["next", "Next steps"], ["other", "Zebra"], ["other", "z".repeat(17_000)]);
    expect(tooMany).not.toContain("baton_roles");
    expect(tooMany).toContain("## Next steps (role: next)\nx\n\n## Zebra (role: other)\n");
  });

  test("survives a title above the frontmatter, a comment in it and keys in capitals", () => {
    const edited = `My notes\n\n${stored.replace('head: "0123456"', "# checked\nHEAD: 0123456")}`;
    expect(ceFormat.detect(edited)).toBe(true);
    const notes = { role: "other", heading: "", text: "My notes" };
    expect(ceFormat.parse(edited)).toEqual({ ...handoff, sections: [notes, ...handoff.sections] });
  });

  test("closes its frontmatter within 64 lines and 16 KiB, whatever the metadata", () => {
    const large: Handoff = {
      ...handoff,
      title: "題".repeat(9000),
      summary: "\u0001".repeat(9000),
      focus: "f".repeat(20_000),
      keywords: Array.from({ length: 900 }, (_, index) => `word${index}`),
      extra: Object.fromEntries(
        Array.from({ length: 90 }, (_, index) => [`key${index}`, index % 9 ? index : { a: 1 }]),
      ),
    };
    const text = render(large);
    const block = text.slice(0, text.indexOf("\n---\n") + 5);
    expect(block.trimEnd().split("\n").length).toBeLessThanOrEqual(64);
    expect(Buffer.byteLength(block)).toBeLessThanOrEqual(16 * 1024);
    expect(ceFormat.parse(text)).toEqual(large);
    expect(codesOf(text)).toEqual([]);
  });

  test("means the same to another YAML parser", () => {
    const title = 'a: "b" #c \u007f\u0085\u2028 😀\n---';
    expect(matter(render({ ...handoff, title }), {}).data).toMatchObject({ title, head: "0123456" });
  });

  test("refuses a newer version and a script, and names broken YAML", () => {
    expect(() => ceFormat.parse(stored.replace("format: 1", "format: 2"))).toThrow(
      /baton_format 2.*Update Baton/,
    );
    expect(codesOf(stored.replace("handoff/v1", "handoff/v2"))).toEqual(["unsupported-version"]);
    expect(codesOf(stored.replace("---", "---js"))).toEqual(["executable-frontmatter"]);
    const broken = stored.replace('cwd: "/shop"', 'cwd: "C:\\shop"');
    expect(ceFormat.detect(broken)).toBe(true);
    expect(() => ceFormat.parse(broken)).toThrow(/line 8: a backslash/);
  });

  test("validates the contract's keys", () => {
    expect(codesOf(stored.replace(/cwd.*\n/, ""))).toEqual(["missing-key"]);
    expect(codesOf(stored.replace("01-31", "02-31"))).toEqual(["invalid-value"]);
    expect(codesOf(stored.replace("head:", "nested: {a: 1}\nhead:"))).toEqual(["invalid-value"]);
    expect(codesOf(stored.replace("head:", `${"# note\n".repeat(60)}head:`))).toEqual([
      "frontmatter-too-long",
    ]);
  });

  test("reads another tool's file", () => {
    const foreign =
      "---\nschema: ce-handoff/v1\ncreated_at: 2026-01-31T10:00:00+01:00\ntitle: Cart: totals\nresume_focus: Round once\nticket: 42\n---\n## Key decisions\nCents.";
    const read = ceFormat.parse(foreign);
    expect(read).toMatchObject({
      title: "Cart: totals",
      createdAt: "2026-01-31T09:00:00Z",
      focus: "Round once",
    });
    expect(read.extra).toEqual({ ticket: 42 });
    expect(read.sections).toContainEqual({ role: "decisions", heading: "Key decisions", text: "Cents." });
    expect(read.sections).toContainEqual(expect.objectContaining({ role: "next", text: "Round once" }));
  });
});

describe("readIndex", () => {
  test("reads a head that stops in the body", () => {
    const { version: _version, sections: _sections, ...metadata } = handoff;
    expect(readIndex(stored.slice(0, stored.indexOf("Captured")))).toStrictEqual(metadata);
  });

  test("reads another tool's YAML", () => {
    const head =
      "\uFEFF---\r\nartifact_contract: ce-handoff/v1\r\ntitle: Cart\r\nkeywords:\r\n  - 240\r\n---\r\n";
    expect(readIndex(head)).toStrictEqual({ title: "Cart", summary: "", keywords: ["240"], createdAt: "" });
  });

  test.each([stored.slice(0, 100), "# Notes", "---\ntitle: A post\n---\n", stored.replace('"/shop"', "[")])(
    "has nothing for a head that it cannot use (%#)",
    (head) => expect(readIndex(head)).toBeUndefined(),
  );
});

describe("json", () => {
  const parse = (changes: object) => () => jsonFormat.parse(JSON.stringify({ ...handoff, ...changes }));

  test("keeps unknown keys", () => expect(parse({ ticket: 42 })().extra).toEqual({ ticket: 42 }));

  test("says what is wrong, without quoting it", () => {
    expect(parse({ version: 2 })).toThrow(/version 2.*Update Baton/);
    expect(parse({ sections: [{ role: "hunter2", heading: "", text: "" }] })).toThrow(
      /^(?!.*hunter2).*sections\[0\]\.role must be goal/,
    );
    expect(() => jsonFormat.parse(`${"[".repeat(20_000)}${"]".repeat(20_000)}`)).toThrow(/nested/);
  });
});

test("renderBody has no metadata, and text cannot forge a section", () => {
  expect(renderBody({ ...handoff, summary: "Totals are off.", focus: "Rounding" })).toBe(
    "# Fix the cart\n\nTotals are off.\n\nFocus: Rounding\n\nCaptured without a model.\n\n" +
      "## Zebra\n```\n## in code\n```\n\\## in prose\n\n## Next action\nRun the tests.\n",
  );
});

test("a codec with three slots keeps every other role too", () => {
  const codec = createMarkdownCodec({
    banner: "Shift report",
    slots: [
      { holds: "title", label: "Subject", filler: "Unrecorded." },
      { holds: "next", heading: "Pick up here", filler: "Unrecorded." },
      { holds: "details" },
    ],
  });
  const text = codec.render(handoff);
  expect(text).toMatch(
    /^# Shift report\n\n\*\*Subject:\*\* Fix the cart\n\n## Pick up here\nRun the tests\.\n/,
  );
  const [introduction, open, next] = handoff.sections;
  expect(codec.parse(text)).toEqual({
    ...handoff,
    sections: [next, open, { ...introduction, heading: "Notes" }],
  });
});
