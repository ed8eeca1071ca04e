// Each quick path must give what the general one does.
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeFrontmatter } from "../src/documents/formats/ce-frontmatter.js";
import { readIndex } from "../src/documents/formats/index.js";
import { vocabularies } from "../src/documents/freeform/vocabulary/index.js";
import { termsOf, wordsOf } from "../src/documents/freeform/words.js";
import { fold, mayHoldTest, parseQuery, skimHead } from "../src/store/discovery/index.js";

const pieces = ["Cart", "café", "ＣＡＲＴ", "优惠券", "unrecorded", " ", "\n", '"', "\\", "“", "\u2028", "]"];
const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 4 });

test("a skimmed head has the fields that ranking takes from a parsed one", () => {
  const user = scratch({ git: false });
  const workspace = fc.record(
    { cwd: text, root: text, branch: text, rootCommit: text, head: text },
    { requiredKeys: [] },
  );
  const handoff = fc.record({
    title: text,
    summary: text,
    keywords: fc.array(text),
    createdAt: text,
    focus: fc.option(text, { nil: undefined }),
    workspace,
  });
  const property = fc.property(handoff, (fields) => {
    const source = { host: "toy", sessionId: fields.title, transcript: "/log", kind: "draft" };
    const links = { status: "paused", language: "English", source, parent: fields.focus };
    const head = writeFrontmatter({ version: 1, sections: [], ...links, ...fields }).text;
    const { workspace: { cwd, root, branch, rootCommit, repository } = {}, ...read } = readIndex(head) ?? {};
    const skimmed = skimHead(user.write("head.md", `${head}\n# Body\n`));
    const keys = [
      "createdAt",
      "title",
      "summary",
      "keywords",
      "focus",
      "workspace",
      "status",
      "source",
      "parent",
    ];
    expect(Object.fromEntries(keys.map((key) => [key, skimmed[key]]))).toEqual({
      ...read,
      language: undefined,
      source: { ...read.source, transcript: undefined },
      workspace: { cwd, root, branch, rootCommit, repository },
    });
  });
  fc.assert(property, propertyRuns());
});

test("the test before parsing never drops a head that matches", () => {
  const property = fc.property(text, text, (title, query) => {
    const terms = parseQuery([query]);
    if (!terms.some(({ isIn }) => isIn(fold(title)))) return;
    expect(mayHoldTest(terms)(Buffer.from(JSON.stringify(title)).toString("latin1"), "")).toBe(true);
    expect(mayHoldTest(terms)("", title)).toBe(true);
  });
  fc.assert(property, propertyRuns(500));
});

test("the vocabulary is spelled as the headings that it is compared with", () => {
  const listsIn = (value: object): string[] =>
    Object.values(value).flatMap((one) => (typeof one === "string" ? one : listsIn(one)));
  for (const list of listsIn(vocabularies)) {
    expect(termsOf(list).map((term) => term.replace("=", ""))).toEqual(
      list.split(",").map((term) => wordsOf(term).join(" ")),
    );
  }
});
