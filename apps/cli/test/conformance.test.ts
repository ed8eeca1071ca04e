import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CheckResult } from "@baton-handoff/conformance";
import { builtCli, checkout, fixtures, type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { buildSync } from "esbuild";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { adapters } from "../src/adapters.js";
import { checkConformance } from "../src/conformance/index.js";
import { formats } from "./all-formats.js";

const guide = readFileSync(join(checkout, "docs/writing-an-adapter.md"), "utf8");
const blocks = (language: string) =>
  [...guide.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map((match) => match[1]);
const [sessionHost = "", oneFileHost = "", example = "", exampleProgram = ""] = blocks("js");

/** Gives a module its own copy of Baton's packages, as installing them would. */
function bundle(user: Scratch, source: string, target: string) {
  buildSync({
    entryPoints: [user.write("source.mjs", source)],
    outfile: join(user.cwd, target),
    bundle: true,
    format: "esm",
    platform: "node",
    conditions: ["baton-source"],
    nodePaths: [join(checkout, "apps/cli/node_modules")],
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
}

function userWithFixtures(...paths: string[]) {
  const user = scratch({ git: false });
  for (const path of ["handoffs/minimal", ...paths])
    cpSync(join(fixtures, path), join(user.cwd, "mine", path), { recursive: true });
  return user;
}

function elementsOf(xml: string) {
  const elements: Record<string, string>[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ ...attributes, tag: name }));
  parser.write(xml).close();
  return elements;
}

describe("the shipped fixtures", () => {
  test("are at least twelve cases, each in every format", () => {
    const cases = readdirSync(join(fixtures, "handoffs"));
    expect(cases.length).toBeGreaterThanOrEqual(12);
    for (const name of cases) {
      const files = readdirSync(join(fixtures, "handoffs", name)).map((file) => file.split(".")[0]);
      expect(files.sort(), name).toEqual(Object.keys(formats).sort());
    }
  });

  test("are each valid and detected as their own format alone, and ce keeps them exactly", () => {
    for (const name of readdirSync(join(fixtures, "handoffs"))) {
      const read = (file: string) => readFileSync(join(fixtures, "handoffs", name, file), "utf8");
      expect(formats.ce.parse(read("ce.md")), name).toStrictEqual(JSON.parse(read("json.json")));
      for (const file of readdirSync(join(fixtures, "handoffs", name))) {
        const claimed = Object.entries(formats).filter(([, format]) => format.detect(read(file)));
        const found = claimed.map(([own, format]) => [own, format.validate(read(file)).errors]);
        expect(found, `${name}/${file}`).toEqual([[file.split(".")[0], []]]);
      }
    }
  });

  test("pass on every built-in adapter with nothing skipped, from a copy of the built CLI", () => {
    const user = scratch({ git: false });
    cpSync(dirname(builtCli), join(user.cwd, "dist"), { recursive: true });
    const output = execFileSync(process.execPath, ["dist/baton.mjs", "conformance", "--json"], {
      cwd: user.cwd,
      env: user.env,
    });
    const { results, ...totals } = JSON.parse(String(output)) as { results: CheckResult[] };
    expect(totals).toEqual({ ok: true, passed: results.length, failed: 0, skipped: 0 });
    const names = ["ce", "json", ...adapters.map(({ name }) => name)];
    expect([...new Set(results.map(({ adapter }) => adapter))]).toEqual(names);
    const documented = readFileSync(join(checkout, "docs/conformance.md"), "utf8").match(
      /(?<=^\| `)[a-z][a-z-]+/gm,
    );
    expect([...new Set(results.map(({ check }) => check))].sort()).toEqual(documented?.sort());
    expect(readdirSync(user.temp)).toEqual([]);
  });

  test("stay out of a plugin", () => {
    const user = scratch({ git: false });
    expect(user.baton(["install", "claude", "--out", "plugin"]).status).toBe(0);
    const files = readdirSync(join(user.cwd, "plugin"), { recursive: true });
    expect(files.filter((file) => file.includes("fixtures"))).toEqual([]);
  });
});

test("the guide's session host passes every check, and its session is captured", async () => {
  const user = scratch();
  const [transcript = ""] = blocks("jsonl");
  const [expected = ""] = blocks("json");
  bundle(user, sessionHost, "scribe.mjs");
  for (const id of ["a1", "b2"]) {
    user.write(`mine/sessions/scribe/${id}/${id}.jsonl`, transcript.replaceAll("a1", id));
    user.write(`mine/sessions/scribe/${id}/expected.json`, expected.replaceAll("a1", id));
  }
  const report = await checkConformance(adapters, user.cwd, ["./scribe.mjs"], "mine");
  expect(report.results.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(report.passed).toBe(14);

  const { scribeAdapter } = await import(join(user.cwd, "scribe.mjs"));
  user.write(join(user.home, ".scribe/a1.jsonl"), transcript);
  const captured = await libraryFor(user, { adapters: [scribeAdapter()] }).capture({ session: "a1" });
  expect(JSON.stringify(captured)).toContain("Fix the cart total.");
});

test("the guide's host with two sessions in one file passes, and each is captured by its id", async () => {
  const user = scratch();
  bundle(user, oneFileHost, "diary.mjs");
  const said = { Old: "Fix the cart total.", New: "Restyle the footer." };
  const diary = Object.entries(said).map(([id, text], day) => ({
    id,
    cwd: user.cwd,
    at: `2026-01-1${day}T09:30:00.000Z`,
    turns: [{ by: "user", text }],
  }));
  const [first, other] = Object.entries(said).map(([id, text]) => ({ id, ending: "finished", user: [text] }));
  const expected = { transcript: "diary.json", folder: ".", ...first, others: [other] };
  user.write("mine/sessions/diary/two/diary.json", JSON.stringify(diary));
  user.write("mine/sessions/diary/two/expected.json", JSON.stringify(expected));
  const { results } = await checkConformance(adapters, user.cwd, ["./diary.mjs"], "mine");
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);

  user.write(join(user.home, "diary.json"), JSON.stringify(diary));
  const baton = libraryFor(user, { adapters: [(await import(join(user.cwd, "diary.mjs"))).default] });
  for (const [session, text] of Object.entries(said))
    expect((await baton.capture({ session, out: "-" })).text).toContain(`> ${text}`);
});

describe("the guide's format", () => {
  test("passes, and skips what needs fixtures of its own", async () => {
    const user = scratch({ git: false });
    bundle(user, example, "shift.mjs");
    const { ok, results } = await checkConformance(adapters, user.cwd, ["./shift.mjs"], fixtures);
    const skipped = results.filter(({ status }) => status === "skipped").map(({ check }) => check);
    expect({ ok, skipped }).toEqual({ ok: true, skipped: ["expected-file", "refuses"] });
  });

  test("converts a document through the guide's program", () => {
    const user = scratch({ git: false });
    user.write("shift.mjs", example);
    bundle(user, exampleProgram, "convert.mjs");
    const source = join(fixtures, "handoffs/minimal/ce.md");
    const output = execFileSync(process.execPath, ["convert.mjs", source], { cwd: user.cwd, env: user.env });
    expect(String(output)).toBe(
      "# Shift report\n\n**Subject:** Rename the export command\n\n## Job\nUnrecorded.\n\n" +
        "## Pick up here\nRename `dump` to `export` in `src/cli.ts`.\n",
    );
  });

  test("is found as a package, a folder, a default export, a list and CommonJS", async () => {
    const user = userWithFixtures();
    bundle(user, example, "node_modules/baton-shift/main.js");
    const manifest = { name: "baton-shift", type: "module", exports: { ".": { import: "./main.js" } } };
    user.write("node_modules/baton-shift/package.json", JSON.stringify(manifest));
    const imported = 'import { shiftAdapter } from "baton-shift";';
    user.write("my #1.mjs", `${imported} export default shiftAdapter();`);
    user.write("list.mjs", `${imported} export default async () => [shiftAdapter()];`);
    user.write(
      "old/index.js",
      'exports.adapter = () => import("baton-shift").then((m) => m.shiftAdapter());',
    );
    for (const module of ["./node_modules/baton-shift", "list.mjs"]) {
      const { ok, results } = await checkConformance(adapters, user.cwd, [module], "mine");
      expect([ok, results[0]?.adapter], module).toEqual([true, "shift"]);
    }
    // These depend on Node's own loader, which the test runner replaces.
    for (const module of ["baton-shift", "my #1.mjs", "./old"]) {
      const args = ["conformance", "--cwd", user.cwd, "--adapter", module, "--fixtures", "mine"];
      expect(user.baton(args, { cwd: user.home }), module).toMatchObject({
        status: 0,
        stdout: expect.stringMatching(/^shift: /),
      });
    }
  });

  test("once broken, exits 1 in every kind of report", () => {
    const user = userWithFixtures();
    const message = String.raw`"<b> & \"c\" \u0000\u001b[2J\ud800"`;
    bundle(user, example.replace("return codec.parse(text);", `throw new Error(${message});`), "shift.mjs");
    const run = (...args: string[]) =>
      user.baton(["conformance", "--adapter", "shift.mjs", "--fixtures", "mine", ...args]);

    const text = run();
    expect(text).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("failed round-trip (minimal): "),
    });
    expect(text.stdout).toMatch(
      /^shift: \d+ passed, \d+ failed, 2 skipped\n.* {2}skipped expected-file: .*\n {2}skipped refuses: /s,
    );
    expect(text.stdout).not.toContain("\u001b");
    const json = run("--reporter", "json");
    expect(json).toMatchObject({ status: 1, stdout: run("--json").stdout });
    const { results, failed, skipped } = json.json();

    const junit = run("--reporter", "junit");
    expect(junit).toMatchObject({ status: 1, stderr: text.stdout });
    const elements = elementsOf(junit.stdout);
    const count = (name: string) => elements.filter(({ tag }) => tag === name).length;
    expect(["testcase", "failure", "skipped"].map(count)).toEqual([results.length, failed, skipped]);
    expect(elements.slice(1, 4)).toMatchObject([
      { tag: "testsuite", name: "shift", tests: String(results.length), failures: String(failed) },
      { tag: "testcase", classname: "shift.round-trip", name: "minimal" },
      { tag: "failure", message: expect.stringContaining('threw: <b> & "c"') },
    ]);
  });
});

test("a fixture that a built-in format does not match fails it", async () => {
  const user = userWithFixtures();
  const path = "mine/handoffs/minimal/codex.md";
  user.write(path, user.read(path).replace("status: unknown", "status: active"));
  const { ok, results } = await checkConformance(adapters, user.cwd, ["codex"], "mine");
  expect(results.find(({ status }) => status === "failed")?.message).toContain(
    'should be "- Goal status: active", and is "- Goal status: unknown".',
  );
  expect(ok).toBe(false);
});

test("a module or directory that cannot be loaded gets one line and exit 2", async () => {
  const user = scratch({ git: false });
  user.write("syntax.mjs", "export default {");
  user.write("nothing.mjs", "export const version = 1;");
  user.write("half.mjs", 'export default { name: "half", format: { detect() {} } };');
  user.write("unbuilt/package.json", '{ "name": "unbuilt", "exports": "./dist/index.js" }');
  for (const [module, message] of [
    ["./missing.mjs", "it is no file here, and no installed package"],
    ["nothing.mjs", "exports no adapter"],
    ["half.mjs", "lacks format.parse, format.render, format.validate"],
    ["unbuilt", "build it first"],
  ] as const) {
    await expect(checkConformance(adapters, user.cwd, [module], fixtures)).rejects.toThrow(message);
  }
  for (const [flag, value, message] of [
    ["--adapter", "syntax.mjs", "Cannot load the adapter syntax.mjs"],
    ["--fixtures", "unbuilt", "has no fixtures"],
  ] as const) {
    const { status, stdout, stderr } = user.baton(["conformance", flag, value]);
    expect({ status, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
      status: 2,
      stdout: "",
      lines: [expect.stringContaining(message)],
    });
  }
});
