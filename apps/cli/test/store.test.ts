import { execFile } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { builtCli, type Scratch, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { create, draft } from "./drafts.js";

const handoffsIn = (directory: string) => readdirSync(directory).filter((name) => !name.startsWith("."));

/** An environment in which some of Node's file functions behave as the script says. */
function withFaultyDisk(user: Scratch, script: string) {
  const preload = `const fs = require("fs"); const fail = (code) => Object.assign(new Error(code), { code });
    ${script}; require("module").syncBuiltinESMExports();`;
  return { NODE_OPTIONS: `--require ${JSON.stringify(user.write("../faulty-disk.cjs", preload))}` };
}

async function saveAtOnce(user: Scratch, count: number, env = {}) {
  const saves = Array.from({ length: count }, async (_, index) => {
    const file = user.write(`../drafts/${index}.md`, draft("Coupon codes", `Marker ${index} ends here.`));
    const options = { cwd: user.cwd, env: { ...user.env, ...env } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [builtCli, "create", file, "--json"],
      options,
    );
    return JSON.parse(stdout).path;
  });
  const paths = await Promise.all(saves);
  for (const [index, path] of paths.entries())
    expect(user.read(path)).toContain(`Marker ${index} ends here.`);
  expect(readdirSync(dirname(paths[0]))).toHaveLength(count);
}

describe("the store, from several processes", () => {
  test("simultaneous saves of one topic each give a whole file", () => saveAtOnce(scratch(), 6));

  test("simultaneous changes to the settings are all kept, and simultaneous prunes all succeed", async () => {
    const user = scratch();
    const { path } = create(user);
    const text = user.read(path);
    for (let index = 0; index < 600; index++) utimesSync(user.write(`${path}-${index}.md`, text), 1e9, 1e9);
    const keys = ["autopilot", "teamCopy", "freshThread", "archiveSource"];
    const commands = [...keys.map((key) => ["config", "set", key, "true"]), ["prune"], ["prune"], ["prune"]];
    await Promise.all(
      commands.map((args) => promisify(execFile)(process.execPath, [builtCli, ...args], user)),
    );
    expect(user.baton(["config", "--json"]).json().settings).toMatchObject(
      Object.fromEntries(keys.map((key) => [key, true])),
    );
    expect(readdirSync(dirname(path))).toEqual(["coupon-codes.md"]);
  });

  test("works on a file system without hard links", () => {
    const user = scratch();
    return saveAtOnce(user, 6, withFaultyDisk(user, 'fs.linkSync = () => { throw fail("EPERM"); }'));
  });

  test("a full disk leaves no partial file and loses no earlier one", () => {
    const user = scratch();
    const { path } = create(user);
    const before = user.read(path);
    const env = withFaultyDisk(
      user,
      'fs.write = (fd, ...rest) => { fs.writeSync(fd, "---"); rest.at(-1)(fail("ENOSPC")); }',
    );
    const run = user.baton(["create"], { input: draft(), env });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("the disk is full") });
    expect(readdirSync(dirname(path))).toEqual(["coupon-codes.md"]);
    expect(user.read(path)).toBe(before);
  });

  test.each(["write", "fsync", "rename", "linkSync", "fsyncSync", "rmSync"])(
    "a process killed at %s leaves only whole handoffs",
    (step) => {
      const user = scratch();
      const { path } = create(user);
      const env = withFaultyDisk(user, `fs.${step} = () => process.kill(process.pid, "SIGKILL")`);
      expect(user.baton(["create"], { input: draft(), env }).status).not.toBe(0);
      const names = handoffsIn(dirname(path));
      expect(names).toContain("coupon-codes.md");
      for (const name of names) expect(user.read(join(dirname(path), name))).toMatch(/in lookup\(\)\.\n$/);
    },
  );
});

test("the command's exit codes and output for verify, --out, --cwd and prune", () => {
  const user = scratch();
  const { id, path } = create(user);
  expect(user.baton(["verify", id]).status).toBe(0);
  user.write("a.js", "");
  expect(user.baton(["verify", id]).status).toBe(1);
  expect(user.baton(["verify", id, "--cwd", user.temp]).status).toBe(1);
  expect(user.baton(["verify", "-"], { input: draft() }).status).toBe(1);

  const copy = create(user, draft(), ["--out=~/notes/"]).path;
  expect(user.baton(["redact", "--cwd=~/notes", "coupon-codes.md"]).stdout).toBe(user.read(copy));
  expect(user.baton(["create", "--out", copy], { input: draft() }).status).toBe(2);
  expect(user.baton(["create", "--out", "-"], { input: draft() }).stdout).toMatch(/^---\nartifact_contract/);

  utimesSync(path, 1e9, 1e9);
  expect(user.baton(["prune", "--dry-run"]).stdout).toBe(`${id}\n`);
});

test("push needs --yes without a terminal, and push and pull print the way on", () => {
  const user = scratch();
  user.git("clone", "-q", "--bare", ".", "../remote.git");
  user.git("remote", "add", "origin", "../remote.git");
  user.write("a.js", "new\n");
  const { id } = create(user);
  expect(user.baton(["push", id])).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  const pushed = user.baton(["push", id, "--files", "a.js", "--yes", "--json"]);
  expect(pushed.json()).toMatchObject({ id, ref: `refs/baton/${id}`, remote: "origin", files: ["a.js"] });
  expect(pushed.stderr).toMatch(/remote\.git.*1 uncommitted file: a\.js/s);
  expect(user.baton(["pull", id, "--worktree", "../work"]).stdout).toMatch(
    /a\.js\nNext: cd .*work && .* (pass \S+|resume) shop-/,
  );
  expect(user.baton(["push", "--delete", id])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("may keep"),
  });
  expect(user.baton(["pull"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Nothing to pull"),
  });
});
