import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readLoose } from "@baton-handoff/core/internal/documents/freeform";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { cart, formats, render } from "./all-formats.js";
import { create, draft, fakeToken } from "./drafts.js";

const names = Object.keys(formats);

test("verify gives the same verdict after a handoff has been through every format", () => {
  const user = scratch();
  user.write("src/cart.js", "one");
  const { path } = create(user);
  const sources = [path];
  for (const name of names.toReversed()) {
    const out = join(user.base, `handoff.${name}`);
    expect(user.baton(["convert", sources.at(-1), "--to", name, "--out", out]).status).toBe(0);
    sources.push(out);
  }
  const verdicts = () =>
    sources.map((source) => {
      const { verdict, differences } = user.baton(["verify", source, "--json"]).json();
      return { verdict, differences };
    });
  expect(verdicts()).toEqual(sources.map(() => ({ verdict: "HANDOFF VERIFIED", differences: [] })));
  user.write("src/cart.js", "two");
  const drift = { verdict: "HANDOFF REGRESSION", differences: [expect.stringContaining("src/cart.js")] };
  expect(verdicts()).toEqual(sources.map(() => drift));
});

describe("bad input", () => {
  const invalid = (path: string) => () => readFileSync(join(fixtures, "invalid", path));
  test.each<[string, () => string | Buffer, RegExp]>([
    ["invalid YAML", invalid("ce/unclosed-quote.md"), /Invalid YAML at line \d+: /],
    ["an alias bomb", invalid("ce/alias-bomb.md"), /aliases \(\*name\) are not accepted/],
    ["Latin-1", invalid("ce/latin-1.md"), /not UTF-8/],
    ["UTF-16", () => Buffer.from("\uFEFF# Goal\nx", "utf16le"), /not UTF-8/],
    ["a file past the limit", () => "x".repeat(2 ** 20 + 1), /larger than the limit of 1 MiB/],
  ])("%s gets one line that names the cause, and nothing is written", (_, content, cause) => {
    const user = scratch({ git: false });
    user.write("in.md", content());
    const { status, stdout, stderr } = user.baton(["convert", "in.md", "--to", "ce", "--out", "out.md"]);
    expect({ status, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
      status: 2,
      stdout: "",
      lines: [expect.stringMatching(cause)],
    });
    expect(() => user.read("out.md")).toThrow(/ENOENT/);
  });

  test("--out never overwrites, not even the source", () => {
    const user = scratch({ git: false });
    user.write("in.md", "Next: run the tests");
    const { status, stderr } = user.baton(["convert", "in.md", "--to", "ce", "--out", "in.md"]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("exists") });
    expect(user.read("in.md")).toBe("Next: run the tests");
  });
});

test("a heading that only names its role is not repeated under the host's name for it", () => {
  const sections = [
    { role: "goal", heading: "Task", text: "Fix it." },
    { role: "next", heading: "Next Steps", text: "Run it." },
    { role: "checks", heading: "Before the deploy", text: "Look." },
  ] as const;
  const packet = render(formats.codex, { ...cart, sections: [...sections] });
  expect(packet).toContain("## Goal\nFix it.\n");
  expect(packet).toContain("## Next action\nRun it.\n");
  expect(packet).toContain("## Destination sentinel\n### Before the deploy\nLook.\n");
});

test.each(["ce", "claude", "codex", "octopus"] as const)("%s is read as a terminal saved it", (name) => {
  const text = render(formats[name], cart);
  const coloured = text.replace(/^#.*/gm, "\u001B[1;32m$&\u001B[0m");
  expect(formats[name].detect(coloured)).toBe(true);
  expect(formats[name].parse(coloured)).toEqual(formats[name].parse(text));
});

test("json takes a status and a role in any letter case", () => {
  const typed = render(formats.json, cart).replace("in_progress", "IN_PROGRESS").replace('"goal"', '"Goal"');
  expect(formats.json.parse(typed)).toEqual(cart);
});

test("GSD's Resume State is read with no-break spaces in its labels", () => {
  const source = "## Resume State\nSource: Work Checkpoint of M001 saved 2026-01-31T09:30:00Z (pause)\n";
  const { sections } = formats.gsd.parse(`${source}-\u00A0Next\u00A0action:\u00A0Run it.`);
  expect(sections).toMatchObject([{ role: "next", text: "Run it." }]);
});

describe("a pasted document loses the margin that all its lines have", () => {
  const pasted: Record<string, (text: string) => string> = {
    "four spaces": (text) => text.replace(/^/gm, "    "),
    "a mail's quotation": (text) => text.replace(/^(?=.)/gm, "> ").replace(/^$/gm, ">"),
    "a terminal's bullet": (text) => `⏺ ${text.replace(/\n(?=.)/g, "\n  ")}`,
    "a selection from the first character": (text) => text.replace(/\n(?=.)/g, "\n  "),
  };
  test.each(Object.entries(pasted))("%s", (_, paste) => {
    const user = scratch({ git: false });
    const read = (input: string) => user.baton(["convert", "-", "--to", "json"], { input }).json();
    for (const text of [`${draft()}- a\n  - b\n> quoted\n`, render(formats.ce, cart)])
      expect(read(paste(text))).toEqual(read(text));
  });

  test("and keeps a quotation or code that is all there is below its heading", () => {
    for (const text of ["> one\n> two", "    one\n    two"])
      expect(readLoose(`## Notes\n${text}`).sections).toEqual([{ role: "other", heading: "Notes", text }]);
  });
});

test("a login in code spans is removed whatever else the document says", () => {
  const input = "## Notes\n- Test user: `ann@shop.test` / `Maple4Otter!`";
  const { stdout } = scratch({ git: false }).baton(["convert", "-", "--to", "codex"], { input });
  expect(stdout).toContain("/ `<REDACTED>`");
});

test("the cold read names a section by its own heading, less any secret", () => {
  const input = `## Still broken with ${fakeToken}\n[TODO: say what]`;
  const { stdout } = scratch({ git: false }).baton(["validate", "-"], { input });
  expect(stdout).toContain('A placeholder is left in "Still broken with <REDACTED>".');
});
