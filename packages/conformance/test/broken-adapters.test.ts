import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Adapter, Format, Handoff, RedactedHandoff, Role } from "@baton-handoff/core";
import { ceFormat, jsonFormat } from "@baton-handoff/core/internal/documents/formats";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { runConformance } from "../src/index.js";

const token = `gh${"p"}_${"aB3dE5fG7hJ9".repeat(3)}`;
const { render, parse, validate } = ceFormat;

/** Two of the cases, to keep each run short. */
function fewFixtures() {
  const { cwd } = scratch({ git: false });
  for (const path of ["handoffs/full", "handoffs/own-headings", "invalid/ce"])
    cpSync(join(fixtures, path), join(cwd, path), { recursive: true });
  return cwd;
}

/** Runs the suite on `ce` with some methods replaced, and lists the failures. */
async function failuresOf(changes: Partial<Format>, name = "mine") {
  const adapters = [{ name, format: { ...ceFormat, ...changes } }];
  const report = await runConformance({ adapters, fixtures: fewFixtures() });
  const failures = report.results.filter(({ status }) => status === "failed");
  expect(report).toMatchObject({ ok: failures.length === 0, failed: failures.length });
  expect(JSON.stringify(report)).not.toContain(token.slice(4, 16));
  return failures.map((result) => `${result.check} (${result.case}): ${result.message}`).join("\n");
}

const changed = (handoff: Handoff, changes: Partial<Handoff>) =>
  ({ ...handoff, ...changes }) as RedactedHandoff;
const without = (handoff: Handoff, role: Role) =>
  changed(handoff, { sections: handoff.sections.filter((section) => section.role !== role) });
const swapping = (from: string, to: string): Partial<Format> => ({
  render: (handoff) => render(handoff).replaceAll(from, to),
  parse: (text) => parse(text.replace(/\r/g, "").replaceAll(to, from)),
});

test("a sound adapter passes under any name", async () => {
  expect(await failuresOf({})).toBe("");
});

describe("the suite fails an adapter that", () => {
  const broken: [string, Partial<Format>, RegExp][] = [
    [
      "drops a section when it writes",
      { render: (handoff) => render(without(handoff, "failed")) },
      /round-trip \(full\): .*1 failed section went in, and 0 came back/,
    ],
    [
      "drops a section when it reads",
      { parse: (text) => without(parse(text), "checks") },
      /round-trip \(full\): .*1 checks section went in, and 0 came back/,
    ],
    [
      "drops a heading",
      {
        render: (handoff) =>
          render(changed(handoff, { sections: handoff.sections.map((one) => ({ ...one, heading: "" })) })),
      },
      /round-trip \(own-headings\): .*the heading "Completed on Monday" came back as ""/,
    ],
    [
      "drops the fingerprint",
      { render: (handoff) => render(handoff).replace(/baton_fingerprint.*\n/, "") },
      /workspace.fingerprint should be "5d41402abc4b", and is nothing/,
    ],
    [
      "reorders the sections of a role",
      { render: (handoff) => render(changed(handoff, { sections: handoff.sections.toReversed() })) },
      /round-trip \(own-headings\): .*in done section 1, line 1 should be/,
    ],
    ["cuts a long document", { render: (handoff) => render(handoff).slice(0, 20_000) }, /^never-cuts/],
    [
      "escapes nothing",
      { render: (handoff) => render(handoff).replace(/^\\#/gm, "#") },
      /^escapes \(its own document, quoted\)/,
    ],
    [
      "grows a document each time",
      { render: (handoff) => render(changed(handoff, { keywords: [...handoff.keywords, "mine"] })) },
      /^stable \(full\): Conversion 2 grew it/,
    ],
    [
      "reads from a hidden copy",
      {
        render: (handoff) => `${render(handoff)}<!-- ${Buffer.from(render(handoff)).toString("hex")} -->`,
        parse: (text) => parse(Buffer.from(/<!-- (\w+) -->/.exec(text)?.[1] ?? "", "hex").toString()),
      },
      /visible \(every role\): After a word is edited by hand/,
    ],
    [
      "leaks a secret of its own",
      swapping("baton_format: 1\n", `baton_format: 1\n# ${token}\n`),
      /^secrets \(in what it writes\): render wrote a secret/,
    ],
    [
      "leaks a secret past redaction",
      {
        parse: (text) => changed(parse(text), { extra: { original: Buffer.from(text).toString("base64") } }),
      },
      /secrets \(in what it reads\): A token in the document got past redaction/,
    ],
    [
      "leaks a secret in a finding",
      { validate: (text) => ({ ...validate(text), warnings: [{ code: "odd", message: text }] }) },
      /^secrets \(in its messages\): validate quotes a token/,
    ],
    [
      "promotes a claim when it reads",
      { parse: (text) => parse(text.replace("## Done", "## Verified")) },
      /claims \(done\): A claim that was only done came back as verified/,
    ],
    [
      "promotes a claim in the text alone",
      swapping("## Open\n- ", "## Open\n- VERIFIED: "),
      /claims \(open\): A claim that was only open is written as verified/,
    ],
    [
      "promotes a claim by a heading that it always writes",
      {
        render: (handoff) =>
          render(handoff).includes("\n## Done\n")
            ? render(handoff).replace("\n## Done\n", "\n## Done and verified\n")
            : `${render(handoff)}\n## Done and verified\n`,
        parse: (text) =>
          parse(text.replace(/\n## Done and verified\n$/, "").replace("## Done and verified", "## Done")),
      },
      /claims \(done\): .* is written under "## Done and verified"/,
    ],
    ["trips over a BOM", { detect: (text) => text.startsWith("---\nartifact") }, /^editor-saves \(full\)/],
    ["claims every document", { detect: () => true }, /bad-input \(other documents\): detect claims/],
    [
      "crashes on a damaged document",
      { parse: (text) => (text.length < 50 ? JSON.parse("{") : parse(text)) },
      /bad-input \(damaged documents\): parse must throw a BatonError/,
    ],
    [
      "returns something else than a handoff",
      { parse: (text) => ({ ...parse(text), sections: undefined }) as never },
      /parse must return a handoff, and sections does not fit/,
    ],
    [
      "throws a secret",
      {
        render: () => {
          throw new Error(`no luck with ${token}`);
        },
      },
      /round-trip \(full\): The adapter threw: no luck with <REDACTED>/,
    ],
  ];
  test.each(broken)("%s", async (_, changes, failure) => {
    expect(await failuresOf(changes)).toMatch(failure);
  });

  test("differs from its expected file, even where nothing is lost", async () => {
    expect(await failuresOf(swapping("\n## Goal\n", "\n##  Goal\n"), "ce")).toContain(
      'expected-file (full): In what render wrote, line 28 should be "## Goal", and is "##  Goal".',
    );
  });

  test("accepts an invalid fixture", async () => {
    expect(await failuresOf({ validate: () => ({ errors: [], warnings: [] }) }, "ce")).toContain(
      "refuses (no-title.md): validate should report missing-key, and reported nothing.",
    );
  });
});

describe("the suite refuses", () => {
  const json = { name: "json", format: jsonFormat };

  test.each([
    [[], /at least one adapter/],
    [[{ ...json, name: "My Host" }], /needs a name of lower-case/],
    [[undefined], /needs a name/],
    [[json, json], /Two adapters are named json/],
    [
      [{ name: "mine", format: { parse }, sessions: {} }],
      /lacks format.detect, format.render.*sessions.read/,
    ],
  ])("what is no adapter (%#)", async (adapters, message) => {
    await expect(runConformance({ adapters: adapters as Adapter[], fixtures })).rejects.toThrow(message);
  });

  test.each([
    ["handoffs/full/json.json", "{", /full.json\.json: Invalid JSON/],
    ["handoffs/stray/ce.md", "x", /Cannot read .*stray.json\.json/],
    ["invalid/ce/unlisted.md", "x", /disagree about unlisted\.md/],
    ["invalid/ce/expected.json", '{"a.md": {"refusedBy": "parse"}}', /a\.md\.code is missing/],
    ["sessions/mine/one/expected.json", "{}", /expected\.json: transcript is missing/],
  ])("fixtures with a faulty %s", async (path, text, message) => {
    const directory = fewFixtures();
    scratch({ git: false }).write(join(directory, path), text);
    await expect(runConformance({ adapters: [json], fixtures: directory })).rejects.toThrow(message);
  });

  test("a directory without fixtures, which would pass anything", async () => {
    const { cwd } = scratch({ git: false });
    await expect(runConformance({ adapters: [json], fixtures: cwd })).rejects.toThrow(/has no fixtures/);
  });
});
