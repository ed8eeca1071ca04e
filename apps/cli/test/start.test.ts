import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";

function copyOfCli() {
  const { base, env } = scratch({ git: false });
  const dist = join(base, "dist");
  cpSync(dirname(builtCli), dist, { recursive: true, filter: (path) => !path.endsWith("fixtures") });
  const change = (name, edit) => writeFileSync(join(dist, name), edit(readFileSync(join(dist, name))));
  const run = (...args) =>
    spawnSync(process.execPath, [join(dist, "baton.cjs"), ...args], { env, encoding: "utf8" });
  return { cache: readdirSync(dist).find((name) => name.endsWith(".cache")), change, run };
}

test("a damaged compile cache is not used", () => {
  const { cache, change, run } = copyOfCli();
  change(cache, (bytes) => bytes.fill(0, 8192, bytes.length / 2));
  expect(run("--version")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+/) });
});

test("too old a Node gets one line", () => {
  const { env, write } = scratch({ git: false });
  const pretend = write("old.cjs", 'Object.defineProperty(process.versions, "node", { value: "18.19.0" });');
  const { status, stderr } = spawnSync(process.execPath, ["--require", pretend, builtCli], {
    env,
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^baton: this needs Node 20.12 or later.*\n$/)]);
});

test("an edit of the program that keeps its length is run", () => {
  const { change, run } = copyOfCli();
  change("program.cjs", (bytes) => bytes.toString("latin1").replaceAll("Move unfinished", "Take unfinished"));
  expect(run("--help").stdout).toContain("Take unfinished");
});
