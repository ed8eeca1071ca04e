import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeAdapter } from "@baton-handoff/adapter-claude";
import { type CheckResult, runConformance } from "@baton-handoff/conformance";
import type { SessionEvent, Sessions } from "@baton-handoff/core";
import { builtCli, checkout, fixtures, type Scratch, scratch } from "@baton-handoff/test-support";
import { buildSync } from "esbuild";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { formats } from "./all-formats.js";

const guide = readFileSync(join(checkout, "docs/writing-an-adapter.md"), "utf8");
const [example = "", exampleProgram = ""] = [...guide.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);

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
    expect([...new Set(results.map(({ adapter }) => adapter))]).toEqual(Object.keys(formats));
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

describe("the guide's adapter", () => {
  test("passes, and skips what needs fixtures of its own", () => {
    const user = scratch({ git: false });
    bundle(user, example, "shift.mjs");
    const { status, stdout } = user.baton(["conformance", "--adapter", "./shift.mjs"]);
    expect(stdout).toMatch(
      /^shift: \d+ passed, 2 skipped\n {2}skipped expected-file: .*\n {2}skipped refuses: /,
    );
    expect(status).toBe(0);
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

  test("is found as a package, a folder, a default export, a list and CommonJS", () => {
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
    for (const module of ["baton-shift", "./node_modules/baton-shift", "my #1.mjs", "list.mjs", "./old"]) {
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

test("a fixture that a built-in format does not match fails it", () => {
  const user = userWithFixtures();
  const path = "mine/handoffs/minimal/codex.md";
  user.write(path, user.read(path).replace("status: unknown", "status: active"));
  const { status, stdout } = user.baton(["conformance", "--adapter", "codex", "--fixtures", "mine"]);
  expect(stdout).toContain('should be "- Goal status: active", and is "- Goal status: unknown".');
  expect(status).toBe(1);
});

test("a module or directory that cannot be loaded gets one line and exit 2", () => {
  const user = scratch({ git: false });
  user.write("syntax.mjs", "export default {");
  user.write("nothing.mjs", "export const version = 1;");
  user.write("half.mjs", 'export default { name: "half", format: { detect() {} } };');
  user.write("unbuilt/package.json", '{ "name": "unbuilt", "exports": "./dist/index.js" }');
  for (const [flag, value, message] of [
    ["--adapter", "./missing.mjs", "it is no file here, and no installed package"],
    ["--adapter", "syntax.mjs", "Cannot load the adapter syntax.mjs"],
    ["--adapter", "nothing.mjs", "exports no adapter"],
    ["--adapter", "half.mjs", "lacks format.parse, format.render, format.validate"],
    ["--adapter", "unbuilt", "build it first"],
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

describe("an adapter's sessions fail when they", () => {
  const claude = claudeAdapter();
  const sound = claude.sessions as Sessions;
  const changing = (change: (event: SessionEvent) => SessionEvent[]): Partial<Sessions> => ({
    read: (path, options) =>
      sound.read(path, { ...options, onEvent: (event) => change(event).forEach(options.onEvent) }),
  });

  test.each<[string, Partial<Sessions>, RegExp]>([
    [
      "miss what the user said",
      changing((event) => (event.type === "user" && event.text.startsWith("Also") ? [] : [event])),
      /session-read: User message 2 should be "Also: .*, and is nothing/,
    ],
    [
      "call a failed command passed",
      changing((event) => [event.type === "command" ? { ...event, outcome: "passed" } : event]),
      /session-read: Command 1 should be \["npm test","failed"\]/,
    ],
    ["miss an edit", changing((event) => (event.type === "file" ? [] : [event])), /Changed file 1 should be/],
    ["list nothing", { list: async () => [] }, /^session-list: .*found 0\.$/],
    ["claim any file", { detect: async (path) => existsSync(path) }, /^session-detect: /],
  ])("%s", async (_, changes, failure) => {
    const user = userWithFixtures("sessions/claude/usage-limit");
    const adapters = [{ ...claude, sessions: { ...sound, ...changes } }];
    const { results } = await runConformance({ adapters, fixtures: join(user.cwd, "mine") });
    const failures = results.filter(({ status }) => status === "failed");
    expect(failures.map(({ check, message }) => `${check}: ${message}`).join("\n")).toMatch(failure);
  });
});
