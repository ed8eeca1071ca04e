// What programs may rely on. `vitest --update` adds lines to these records, and nothing removes one.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createBaton } from "@baton-handoff/operations";
import { checkout, fixtures, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { hour, limit, toyModule, withToys } from "../../../packages/operations/test/run/toys.js";
import { commandsByName } from "./command-tree.js";
import { draft } from "./drafts.js";

/** A signature is met by a wider one: a required argument may become optional, and optional ones may follow. */
function meets(line: string, recorded: string) {
  const [words, wanted] = [line.split(" "), recorded.split(" ")];
  const isArgument = (word) => /^[<[][\w-]+[>\]]$/.test(word);
  return (
    wanted.every(
      (word, at) => words[at] === word || (isArgument(word) && words[at] === `[${word.slice(1, -1)}]`),
    ) && words.slice(wanted.length).every((word) => isArgument(word) && word.startsWith("["))
  );
}

function expectRecord(name: string, lines: string[]) {
  const path = join(fixtures, "contract", name);
  const recorded = readFileSync(path, "utf8").split("\n").filter(Boolean);
  const unmet = recorded.filter(
    (wanted) => !lines.includes(wanted) && !lines.some((line) => meets(line, wanted)),
  );
  expect(unmet, "These were released, and must keep working").toEqual([]);
  return expect(`${[...new Set([...recorded, ...lines])].sort().join("\n")}\n`).toMatchFileSnapshot(path);
}

test.each([
  ["baton pass [host] [source]", "baton pass <host> [source]", true],
  ["baton sessions [keywords]", "baton sessions", true],
  ["baton sessions <keywords>", "baton sessions", false],
  ["baton show <source>", "baton show [source]", false],
  ["baton list --all", "baton list", false],
])("%s meets %s: %s", (line, recorded, isMet) => {
  expect(meets(line, recorded)).toBe(isMet);
});

test("a program written against the released types compiles", () => {
  const tsc = join(checkout, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", join(import.meta.dirname, "released")], {
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

/** Types too, which leave no trace at run time. */
function exportedNames(path: string): string[] {
  const source = readFileSync(path, "utf8");
  const matches = (pattern: RegExp) => [...source.matchAll(pattern)].map((match) => match[1]);
  return [
    ...matches(/^export (?:async )?(?:function|const|class|interface|type) (\w+)/gm),
    ...matches(/^export (?:type )?\{([^}]+)\}/gm).flatMap((list) => list.match(/\w+(?=\s*(?:,|$))/g)),
    ...matches(/^export (?:type )?\* from "(.+)\.js"/gm).flatMap((file) =>
      exportedNames(join(dirname(path), `${file}.ts`)),
    ),
  ];
}

test("the public exports", async () => {
  const folders = [...readdirSync(join(checkout, "packages")).map((name) => `packages/${name}`), "apps/mcp"];
  const lines = folders.flatMap((folder) => {
    const { name, exports } = JSON.parse(readFileSync(join(checkout, folder, "package.json"), "utf8"));
    return Object.entries(exports)
      .filter(([subpath]) => !subpath.includes("internal"))
      .flatMap(([subpath, target]) => {
        const entry = name + subpath.slice(1);
        if (typeof target === "string") return entry;
        return exportedNames(join(checkout, folder, target["baton-source"])).map((it) => `${entry} ${it}`);
      });
  });
  const operations = Object.keys(createBaton({ adapters: [] }));
  await expectRecord("exports.txt", [...lines, ...operations.map((name) => `createBaton().${name}`)]);
});

test("the commands and their flags", async () => {
  const lines = [...commandsByName()].flatMap(([name, command]) => [
    [
      name,
      ...command.registeredArguments.map((it) => (it.required ? `<${it.name()}>` : `[${it.name()}]`)),
    ].join(" "),
    ...command.options.map(({ flags }) => `${name} ${flags}`),
  ]);
  await expectRecord("commands.txt", lines);
});

/** One line for each leaf, such as `.sections[].role: string`. */
function shapeOf(value: unknown, path: string): string[] {
  // Which warnings a command gives is no promise, so an empty list of them has the same shape as any other.
  if (path.endsWith("$.warnings") && Array.isArray(value) && value.length === 0) return shapeOf([""], path);
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value === null || typeof value !== "object")
    return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, member]) => shapeOf(member, `${path}.${key}`));
}

test("the JSON of each command", async () => {
  const user = scratch();
  user.git("clone", "-q", "--bare", ".", "../remote.git");
  user.git("remote", "add", "origin", join(user.base, "remote.git"));
  user.write("cart.js", "export {};\n");
  const source = user.write("../draft.md", draft("Coupon codes", "\n## References\nSee docs/gone.md.\n"));
  const invalid = user.write("../invalid.md", "---\ntitle: [\n---\n");
  const session = startTranscript("claude", user);
  session.user("Round every price.").edit("cart.js").run("npm test", "not ok 1", 1).usageLimit().save();

  const calls: Record<string, string[]> = {
    sessions: ["sessions"],
    capture: ["capture", "--focus", "cents"],
    "capture --out -": ["capture", "--out", "-"],
    create: ["create", source, "--status", "blocked"],
    pass: ["pass", "codex", "--print"],
    "pass octopus": ["pass", "octopus", "coupon-codes"],
    baton: [],
    list: ["list"],
    search: ["search", "coupon"],
    "resume KEYWORDS": ["resume", "coupon"],
    "resume SOURCE": ["resume", "coupon-codes"],
    verify: ["verify", source],
    show: ["show", "round-every-price"],
    recall: ["recall", "round-every-price", "price"],
    convert: ["convert", source, "--to", "codex"],
    validate: ["validate", "coupon-codes", invalid],
    redact: ["redact", source],
    assess: ["assess", "--used-tokens", "180000", "--context-window", "200000"],
    "codex archive-plan": ["codex", "archive-plan", "--goal-status", "active"],
    "codex archive-result": ["codex", "archive-result", "--goal-status", "active"],
    install: ["install", "gsd", "--dry-run"],
    uninstall: ["uninstall", "gsd"],
    doctor: ["doctor"],
    config: ["config"],
    conformance: ["conformance", "--adapter", "gemini"],
    push: ["push", "round-every-price", "--yes"],
    pull: ["pull", "round-every-price", "--worktree", "../pulled"],
    "push --delete": ["push", "--delete", "round-every-price"],
    delete: ["delete", "coupon-codes", "--yes"],
    prune: ["prune", "--older-than", "0", "--dry-run"],
    "any failure": ["show", "nothing"],
  };
  const lines = Object.entries(calls).flatMap(([name, args]) => {
    const { stdout, stderr, json } = user.baton([...args, "--json"]);
    expect(stdout, stderr).not.toBe("");
    expect("error" in json(), `${name}: ${stderr}`).toBe(name === "any failure");
    return shapeOf(json(), `${name} $`);
  });
  await expectRecord("json.txt", lines);
});

// The toy hosts are shell scripts.
test.skipIf(process.platform === "win32")("the JSON of a run", async () => {
  const { user, baton } = withToys({ one: [limit("Hm.", hour)] });
  await baton.changeConfig("adapters", [toyModule]);
  const ran = user.baton(["run", "one", "--headless", "--no-wait", "--prompt", "Add gift cards.", "--json"]);
  expect(ran.json().reason, ran.stderr).toBe("limited");
  await expectRecord("json-run.txt", shapeOf(ran.json(), "run $"));
});
