import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { builtCli, type Scratch, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { create, draft } from "./drafts.js";

const posix = process.platform !== "win32";
const storeOf = (user: Scratch) => join(user.home, ".local", "state", "baton");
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

describe("the store", () => {
  test("names files readably and distinctly, privately, and outside the project", () => {
    const user = scratch();
    const [first, second] = [create(user), create(user)];
    const folder = `shop-${user.git("rev-parse", "HEAD").slice(0, 7)}`;
    expect([first.id, second.id]).toEqual([`${folder}/coupon-codes`, `${folder}/coupon-codes-2`]);
    expect(first).toMatchObject({ path: join(storeOf(user), folder, "coupon-codes.md"), warnings: [] });
    expect(user.git("status", "--porcelain")).toBe("");
    const modes = [first.path, dirname(first.path), storeOf(user)].map((path) => statSync(path).mode & 0o777);
    if (posix) expect(modes).toEqual([0o600, 0o700, 0o700]);
  });

  test("prefers BATON_HOME, then XDG_STATE_HOME", () => {
    const user = scratch();
    const [BATON_HOME, XDG_STATE_HOME] = [join(user.base, "a"), join(user.base, "b")];
    expect(create(user, draft(), [], { env: { BATON_HOME, XDG_STATE_HOME } }).path).toContain(BATON_HOME);
    expect(create(user, draft(), [], { env: { XDG_STATE_HOME } }).path).toContain(
      join(XDG_STATE_HOME, "baton"),
    );
  });

  test("forty simultaneous saves of one topic give forty whole files", () => saveAtOnce(scratch(), 40));

  test("works on a file system without hard links", () => {
    const user = scratch();
    return saveAtOnce(user, 8, withFaultyDisk(user, 'fs.linkSync = () => { throw fail("EPERM"); }'));
  });

  test.each([
    ["../../escape", "escape"],
    ["--force $(touch pwned) `id`", "force-touch-pwned-id"],
    ["クーポン機能の追加", "クーポン機能の追加"],
    ["CON", "con-handoff"],
    ["🎉 Sale!", "sale"],
  ])("the title %s is saved as %s", (title, topic) => {
    const user = scratch();
    const { id } = create(user, draft(title));
    expect(id.split("/")[1]).toBe(topic);
    expect(user.baton(["show", id]).stdout).toContain("upper-case the code");
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("a topic is still enough after the first commit and a new name, and only in that project", () => {
    const user = scratch({ git: false });
    user.git("init", "-q");
    create(user);
    user.git("commit", "-q", "--allow-empty", "-m", "First");
    expect(user.baton(["show", "coupon-codes"]).status).toBe(0);
    create(user, draft("Gift cards"));
    const cwd = join(user.base, "renamed");
    renameSync(user.cwd, cwd);
    expect(user.baton(["show", "gift-cards"], { cwd }).status).toBe(0);
    expect(user.baton(["show", "gift-cards"], { cwd: user.temp }).status).toBe(2);
  });

  test("a handoff that records no workspace is listed only in the project that stored it", () => {
    const user = scratch();
    user.baton(["pass", "codex", "-", "--print"], { input: draft() });
    expect(user.baton(["list", "--json"]).json()).toHaveLength(1);
    expect(user.baton(["list", "--json"], { cwd: user.temp }).json()).toEqual([]);
  });

  test.runIf(process.platform === "linux")("a place under /proc is unwritable like any other", () => {
    const user = scratch();
    const env = { BATON_HOME: "/proc/none/baton" };
    expect(create(user, draft(), [], { env }).warnings.join()).toContain("temporary directory");
    for (const args of [
      ["create", "--out", "/proc/none/handoff.md"],
      ["config", "set", "autopilot", "true"],
    ]) {
      expect(user.baton([...args, "--json"], { env, input: draft() }).json().error.code).toBe("unwritable");
    }
  });

  test("falls back to a temporary root, says so, and later keeps the id in the durable one", () => {
    const user = scratch();
    const blocker = user.write(join(user.home, ".local"), "not a directory");
    const first = create(user);
    expect(first.path).toContain(user.env.BATON_SYSTEM_TMP);
    expect(first.warnings.join()).toContain("temporary");
    const second = create(user, draft(), [], { env: { BATON_SYSTEM_TMP: blocker } });
    expect(second.path).toContain(user.temp);

    rmSync(blocker);
    rmSync(second.path);
    expect(create(user).id).toBe(`${first.id}-2`);
    rmSync(user.env.BATON_SYSTEM_TMP as string, { recursive: true });
    expect(user.baton(["show", first.id]).status).toBe(0);
  });

  test.runIf(posix)("skips a root that is a link", () => {
    const user = scratch();
    const target = join(user.base, "elsewhere");
    mkdirSync(target);
    symlinkSync(target, join(user.base, "link"));
    expect(
      create(user, draft(), [], { env: { BATON_HOME: join(user.base, "link") } }).warnings.join(),
    ).toContain("temporary");
    expect(readdirSync(target)).toEqual([]);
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

describe("--out", () => {
  test("takes an unexpanded ~ for the home, as do a source, --in, --cwd and BATON_HOME", () => {
    const user = scratch();
    const { path } = create(user, draft(), ["--out=~/notes/"]);
    expect(path).toBe(join(user.home, "notes/coupon-codes.md"));
    expect(user.baton(["show", "~/notes/coupon-codes.md"]).stdout).toContain("upper-case the code");
    expect(user.baton(["list", "--in", "~/notes", "--json"]).json()).toMatchObject([{ path }]);
    expect(user.baton(["redact", "--cwd=~/notes", "coupon-codes.md"]).stdout).toBe(user.read(path));
    const env = { BATON_HOME: "~/state" };
    expect(create(user, draft(), [], { env }).path).toContain(join(user.home, "state"));
    expect(user.baton(["config", "--json"], { env }).json().path).toBe(join(user.home, "state/config.json"));
    expect(user.baton(["show", "~/notes"]).stderr).toMatch(/is a directory.*baton list --in/);
  });

  test("writes there instead of the store, and never overwrites", () => {
    const user = scratch();
    expect(create(user, draft(), ["--out", "notes/h.md"])).toMatchObject({
      id: null,
      path: join(user.cwd, "notes", "h.md"),
    });
    const again = user.baton(["create", "--out", "notes/h.md"], { input: draft("Other") });
    expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
    expect(user.read("notes/h.md")).toContain("# Coupon codes");
    expect(create(user, draft(), ["--out", "notes", "--to", "json"]).path).toMatch(/coupon-codes\.json$/);
    expect(user.baton(["create", "--out", "-"], { input: draft() }).stdout).toMatch(
      /^---\nartifact_contract/,
    );
    expect(existsSync(storeOf(user))).toBe(false);
  });
});

describe("prune", () => {
  test("deletes only old handoffs that nothing newer descends from, and only on request", () => {
    const user = scratch();
    const [old, parent] = [create(user, draft("Old")), create(user, draft("Parent"))];
    const child = create(
      user,
      JSON.stringify({ ...user.baton(["show", "old", "--json"]).json(), title: "Child", parent: parent.id }),
    );
    for (const { path } of [old, parent]) utimesSync(path, 1e9, 1e9);
    expect(user.baton(["prune", "--dry-run"]).stdout).toBe(`${old.id}\n`);
    expect(existsSync(old.path)).toBe(true);
    expect(user.baton(["prune", "--json"]).json()).toMatchObject({ removed: [{ id: old.id }], kept: 2 });
    expect(handoffsIn(dirname(child.path))).toEqual(["child.md", "parent.md"]);
  });
});
