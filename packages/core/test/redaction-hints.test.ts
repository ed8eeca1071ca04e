import { secretCorpus } from "@baton-handoff/test-support/secret-corpus";
import { expect, test } from "vitest";
import { matchRules, openingFinder } from "../src/redaction/matching.js";
import { openingsOf } from "../src/redaction/openings.js";
import { rules } from "../src/redaction/rules/index.js";
import { secretsIn } from "../src/workspace/index.js";

const spellings = [
  (text: string) => text,
  (text: string) => text.toUpperCase(),
  (text: string) => text.toLowerCase(),
  (text: string) => text.replaceAll(" ", "  "),
  (text: string) => text.replaceAll(" ", "\t"),
  (text: string) => text.replace(/["']/g, "`"),
  (text: string) => JSON.stringify(text),
];

test("a rule's hint never hides what its pattern would find", () => {
  const samples = (["common", "wider", "pasted"] as const).flatMap((set) => secretCorpus(set, 1).secrets);
  const texts = [...new Map(samples.map(({ template, text }) => [template, text])).values()];
  const hidden = rules.flatMap((rule) => {
    const unhinted = [{ ...rule, hint: undefined }];
    return texts
      .flatMap((text) => spellings.map((spell) => spell(text)))
      .filter((text) => rule.hint && !rule.hint.test(text) && matchRules(unhinted, text).length > 0)
      .slice(0, 2)
      .map((text) => `${rule.hint} hides ${JSON.stringify(text.slice(0, 90))}`);
  });
  expect(hidden).toEqual([]);
});

test("a rule's starts and openings find what a search of the whole text would", () => {
  const samples = (["common", "wider", "pasted"] as const).flatMap((set) => secretCorpus(set, 2).secrets);
  const texts = [...new Map(samples.map(({ template, text }) => [template, text])).values()];
  const everywhere = rules.map((rule) => ({ ...rule, starts: undefined }));
  const finder = openingFinder(rules);
  for (const spell of [...spellings, encodeURIComponent]) {
    const text = texts.map((one) => spell(one)).join("\n");
    const spans = matchRules(everywhere, text);
    expect(matchRules(rules, text)).toEqual(spans);
    expect(matchRules(rules, text, finder.find(text))).toEqual(spans);
  }
});

test.each([
  [String.raw`\b(?:Log|sign) ?in\s`, ["login", "log in", "signin", "sign i"]],
  [String.raw`(?<![a-z])(?<name>ab{0,2}c|[xy]\.\x20+z)`, ["ac", "ab", "x. ", "y. "]],
  [String.raw`key|\w+=`, undefined],
  ["(?:key)?", undefined],
])("the openings of %s", (pattern, openings) => {
  expect(openingsOf(pattern)).toEqual(openings);
});

test("a word of ten million characters does not hide the token after it", () => {
  const content = Buffer.from(`\0${"a".repeat(10_000_000)} ghp_${"aB3dE6gH9".repeat(4)}`);
  expect(secretsIn(content)).toEqual(["github-token"]);
});
