import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { outline, parseJson, parseYaml, readFrontmatter } from "../src/documents/markdown/index.js";
import { BatonError } from "../src/system/index.js";

const failure = (code: string, words = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(words) });

describe("outline", () => {
  test("skips headings in fences, lists and quotations", () => {
    const text = "# A\n```\n## no\n```\n> ## no\n\n- x\n  ## no\n\n<tag>\n## B ##\nC\n===";
    expect(outline(text)).toEqual([
      { level: 1, text: "A", line: 0, end: 1 },
      { level: 2, text: "B", line: 10, end: 11 },
      { level: 1, text: "C", line: 11, end: 13 },
    ]);
  });
});

describe("parseYaml", () => {
  test.each(["0123456", "1234e56", "12:30", "2026-02-31", "2026-01-01T10:00:00+02:00", "no", "1.10", "0x1f"])(
    "keeps %s as written",
    (value) => expect(parseYaml(`a: ${value}\r\n`)).toEqual({ a: value }),
  );

  test("types only what prints back the same", () => {
    expect(parseYaml('a: [1, true, null, "2"]\nb:')).toEqual({ a: [1, true, null, "2"], b: null });
  });

  test("refuses aliases and repeated keys, by line", () => {
    expect(() => parseYaml("a: &x [1]\nb: [*x, *x]")).toThrow(failure("invalid-yaml", "line 2: aliases"));
    expect(() => parseYaml("a: 1\na: 2")).toThrow(failure("invalid-yaml", "line 2: a key appears twice"));
  });

  test("refuses a mapping as a key", () => {
    expect(() => parseYaml("a: 1\n? b:")).toThrow(failure("invalid-yaml", "line 2"));
  });

  test("refuses deep nesting", () => {
    expect(() => parseYaml("[".repeat(20_000))).toThrow(failure("invalid-yaml"));
  });
});

describe("readFrontmatter", () => {
  test.each(["---js", "---javascript", "--- JS", "\uFEFF\n---js"])("never runs %j", (opening) => {
    const text = `${opening}\n{ a: (globalThis.ran = true) }\n---\n`;
    expect(() => readFrontmatter(text)).toThrow(failure("executable-frontmatter"));
    expect(globalThis).not.toHaveProperty("ran");
  });

  test("ignores a BOM, CRLF and blank lines on top", () => {
    expect(readFrontmatter("\uFEFF\r\n\r\n---\r\na: b\r\n---\r\nx\r\n")).toEqual({
      data: { a: "b" },
      body: "x\n",
    });
  });

  test("reads JSON, and an unquoted value with a colon", () => {
    expect(readFrontmatter('---\n{"a": 1.5}\n---\n')?.data).toEqual({ a: 1.5 });
    expect(readFrontmatter("---\na: Fix: cart\nb: 1234e56\n---\n")?.data).toEqual({
      a: "Fix: cart",
      b: "1234e56",
    });
  });

  test("takes an issue number for text, and a comment for a comment", () => {
    expect(readFrontmatter("---\na: Fix #42 now\nb: main # note\n---\n")?.data).toEqual({
      a: "Fix #42 now",
      b: "main",
    });
  });

  test.each([
    ...["Fix #42", "#42 is back", "Tag it #urgent", "Issue # 42", "Port to C # and F #", "Fix: the cart"],
    ...[
      "[WIP] Fix the cart",
      '"Cart" is wrong',
      "'It's broken'",
      "!important rule",
      "&copy sign",
      "**Bold** move",
    ],
    ...["> quoted", "- dash", "`npm test` fails", "@team asked", "100% done", "{{name}}"],
  ])("keeps all of the hand-typed value %s, wherever it stands", (value) => {
    const text = `---\ntitle: ${value}\nnext step: ${value}\nmore:\n  目標: ${value}\n---\n`;
    expect(readFrontmatter(text)?.data).toEqual({ title: value, "next step": value, more: { 目標: value } });
  });

  test("keeps a # in list items, wrapped values and block text", () => {
    const source = `title: Sharp # handling
summary: Close the
  bug #42 today
tasks: # in order
  - Fix #42
  - id: Review #43
    by: me
notes: |
  a: b #44
  - c #45
tags: [a, b] # two`;
    expect(readFrontmatter(`---\n${source}\n---\n`)?.data).toEqual({
      title: "Sharp # handling",
      summary: "Close the bug #42 today",
      tasks: ["Fix #42", { id: "Review #43", by: "me" }],
      notes: "a: b #44\n- c #45\n",
      tags: ["a", "b"],
    });
  });

  test("keeps every word of any typed title, or refuses it", () => {
    const sign = fc.constantFrom(..."#:&*!|>-?[]{}'\"`@%, ", " #", " # ", ": ", " ", "W", "W", "W", "\n  W");
    fc.assert(
      fc.property(fc.array(sign, { maxLength: 8 }), (signs) => {
        const words: string[] = [];
        const title = signs.join("").replace(/W/g, () => `w${words.push(`w${words.length + 1}x`)}x`);
        let kept: string;
        try {
          kept = JSON.stringify(readFrontmatter(`---\ntitle: ${title}\n---\n`));
        } catch (error) {
          return void expect(error).toBeInstanceOf(BatonError);
        }
        // After a closing quote, a bracket, the sign of block text or a nested key, a comment is plainly one.
        fc.pre(!/["'\]}|>-]\s+#|\n.*:\s.*#|\n\s*#/s.test(title));
        expect(words.filter((word) => !kept.includes(word))).toEqual([]);
      }),
      propertyRuns(1000),
    );
  });

  test("reads past a million blank lines", () => {
    expect(readFrontmatter(`---\na: b${"\n".repeat(1e6)}c: d\n---\n`)?.data).toEqual({ a: "b", c: "d" });
  });

  test("takes an opening rule for no frontmatter", () => {
    expect(readFrontmatter("---\n# Title\n\nSome prose.\n---\nMore")).toBeUndefined();
    expect(readFrontmatter("---\nSome prose.")).toBeUndefined();
  });

  test("names the line of a fault, each time, and never quotes it", () => {
    const text = '\n---\na: 1\nb: "hunter2\\q"\n---\n';
    expect(() => readFrontmatter(text)).toThrow(failure("invalid-yaml", "line 4"));
    expect(() => readFrontmatter(text)).toThrow(/^(?!.*hunter2)/);
    expect(() => readFrontmatter("---\na: 1\n---oops\nbody")).toThrow(
      failure("invalid-yaml", "never closed"),
    );
    expect(() => parseJson('{\n"a": 1\n"hunter2"}')).toThrow(failure("invalid-json", "line 3"));
  });

  test("fails only with its own errors", () => {
    const piece = fc.constantFrom(
      "---",
      "\n",
      "a: ",
      "- ",
      "[",
      "{",
      '"',
      "*x",
      "&x ",
      "  ",
      "\t",
      "? ",
      "!!x ",
      "b",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
        try {
          readFrontmatter(`---\nk: ${pieces.join("")}\n---\n`);
        } catch (error) {
          expect(error).toBeInstanceOf(BatonError);
        }
      }),
      propertyRuns(),
    );
  });
});
