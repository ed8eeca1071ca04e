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
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { create, draft } from "./coupon-draft.js";

const posix = process.platform !== "win32";
const storeOf = (user: Scratch) => join(user.home, ".local", "state", "baton");

describe("the store", () => {
  test("names files readably and distinctly, privately, and outside the project", async () => {
    const user = scratch();
    const [first, second] = [await create(user), await create(user)];
    const folder = `shop-${user.git("rev-parse", "HEAD").slice(0, 7)}`;
    expect([first.id, second.id]).toEqual([`${folder}/coupon-codes`, `${folder}/coupon-codes-2`]);
    expect(first).toMatchObject({ path: join(storeOf(user), folder, "coupon-codes.md"), warnings: [] });
    expect(user.git("status", "--porcelain")).toBe("");
    const modes = [first.path, dirname(first.path), storeOf(user)].map((path) => statSync(path).mode & 0o777);
    if (posix) expect(modes).toEqual([0o600, 0o700, 0o700]);
  });

  test("prefers BATON_HOME, then XDG_STATE_HOME", async () => {
    const user = scratch();
    const [BATON_HOME, XDG_STATE_HOME] = [join(user.base, "a"), join(user.base, "b")];
    expect((await create(user, { env: { BATON_HOME, XDG_STATE_HOME } })).path).toContain(BATON_HOME);
    expect((await create(user, { env: { XDG_STATE_HOME } })).path).toContain(join(XDG_STATE_HOME, "baton"));
  });

  test("forty simultaneous saves of one topic give forty whole files", async () => {
    const user = scratch();
    const markers = Array.from({ length: 40 }, (_, index) => `Marker ${index} ends here.`);
    const saved = await Promise.all(
      markers.map((marker) => create(user, { text: draft("Coupon codes", marker) })),
    );
    for (const [index, { path }] of saved.entries()) expect(user.read(path)).toContain(markers[index]);
    expect(readdirSync(dirname(saved[0].path))).toHaveLength(40);
  });

  test.each([
    ["../../escape", "escape"],
    ["--force $(touch pwned) `id`", "force-touch-pwned-id"],
    ["クーポン機能の追加", "クーポン機能の追加"],
    ["CON", "con-handoff"],
    ["🎉 Sale!", "sale"],
  ])("the title %s is saved as %s", async (title, topic) => {
    const user = scratch();
    const { id } = await create(user, { text: draft(title) });
    expect(id.split("/")[1]).toBe(topic);
    expect((await libraryFor(user).show(id)).text).toContain("upper-case the code");
    expect(user.git("status", "--porcelain")).toBe("");
  });

  test("a topic is still enough after the first commit and a new name, and only in that project", async () => {
    const user = scratch({ git: false });
    user.git("init", "-q");
    await create(user);
    user.git("commit", "-q", "--allow-empty", "-m", "First");
    expect((await libraryFor(user).show("coupon-codes")).handoff.title).toBe("Coupon codes");
    await create(user, { text: draft("Gift cards") });
    const cwd = join(user.base, "renamed");
    renameSync(user.cwd, cwd);
    expect((await libraryFor(user, { cwd }).show("gift-cards")).handoff.title).toBe("Gift cards");
    await expect(libraryFor(user, { cwd: user.temp }).show("gift-cards")).rejects.toMatchObject({
      code: "not-found",
    });
  });

  test("a handoff that records no workspace is listed only in the project that stored it", async () => {
    const user = scratch();
    await libraryFor(user).pass({ host: "codex", source: { text: draft() }, print: true });
    expect((await libraryFor(user).list()).hits).toHaveLength(1);
    expect((await libraryFor(user, { cwd: user.temp }).list()).hits).toEqual([]);
  });

  test.runIf(process.platform === "linux")("a place under /proc is unwritable like any other", async () => {
    const user = scratch();
    const env = { BATON_HOME: "/proc/none/baton" };
    const unwritable = { code: "unwritable" };
    expect((await create(user, { env })).warnings.join()).toContain("temporary directory");
    await expect(create(user, { env, out: "/proc/none/handoff.md" })).rejects.toMatchObject(unwritable);
    await expect(libraryFor(user, { env }).changeConfig("autopilot", ["true"])).rejects.toMatchObject(
      unwritable,
    );
  });

  test("falls back to a temporary root, says so, and later keeps the id in the durable one", async () => {
    const user = scratch();
    const blocker = user.write(join(user.home, ".local"), "not a directory");
    const first = await create(user);
    expect(first.path).toContain(user.env.BATON_SYSTEM_TMP);
    expect(first.warnings.join()).toContain("temporary");
    const second = await create(user, { env: { BATON_SYSTEM_TMP: blocker } });
    expect(second.path).toContain(user.temp);

    rmSync(blocker);
    rmSync(second.path);
    expect((await create(user)).id).toBe(`${first.id}-2`);
    rmSync(user.env.BATON_SYSTEM_TMP as string, { recursive: true });
    expect((await libraryFor(user).show(first.id)).handoff.title).toBe("Coupon codes");
  });

  test.runIf(posix)("skips a root that is a link", async () => {
    const user = scratch();
    const target = join(user.base, "elsewhere");
    mkdirSync(target);
    symlinkSync(target, join(user.base, "link"));
    const { warnings } = await create(user, { env: { BATON_HOME: join(user.base, "link") } });
    expect(warnings.join()).toContain("temporary");
    expect(readdirSync(target)).toEqual([]);
  });
});

describe("out", () => {
  test("takes an unexpanded ~ for the home, as do a source, a folder to list and BATON_HOME", async () => {
    const user = scratch();
    const baton = libraryFor(user);
    const { path } = await create(user, { out: "~/notes/" });
    expect(path).toBe(join(user.home, "notes/coupon-codes.md"));
    expect((await baton.show("~/notes/coupon-codes.md")).text).toContain("upper-case the code");
    expect((await baton.list({ in: "~/notes" })).hits).toMatchObject([{ path }]);
    const env = { BATON_HOME: "~/state" };
    expect((await create(user, { env })).path).toContain(join(user.home, "state"));
    expect((await baton.with({ env }).readConfig()).path).toBe(join(user.home, "state/config.json"));
    await expect(baton.show("~/notes")).rejects.toThrow(/is a directory.*baton list --in/);
  });

  test("writes there instead of the store, and never overwrites", async () => {
    const user = scratch();
    expect(await create(user, { out: "notes/h.md" })).toMatchObject({
      id: null,
      path: join(user.cwd, "notes", "h.md"),
    });
    await expect(create(user, { text: draft("Other"), out: "notes/h.md" })).rejects.toThrow("already exists");
    expect(user.read("notes/h.md")).toContain("# Coupon codes");
    expect((await create(user, { out: "notes", to: "json" })).path).toMatch(/coupon-codes\.json$/);
    expect((await create(user, { out: "-" })).text).toMatch(/^---\nartifact_contract/);
    expect(existsSync(storeOf(user))).toBe(false);
  });
});

describe("prune", () => {
  test("deletes only old handoffs that nothing newer descends from, and only on request", async () => {
    const user = scratch();
    const baton = libraryFor(user);
    const [old, parent] = [
      await create(user, { text: draft("Old") }),
      await create(user, { text: draft("Parent") }),
    ];
    const { handoff } = await baton.show("old");
    const child = await create(user, {
      text: JSON.stringify({ ...handoff, title: "Child", parent: parent.id }),
    });
    for (const { path } of [old, parent]) utimesSync(path, 1e9, 1e9);
    expect((await baton.prune({ dryRun: true })).removed).toMatchObject([{ id: old.id }]);
    expect(existsSync(old.path)).toBe(true);
    expect(await baton.prune()).toMatchObject({ removed: [{ id: old.id }], kept: 2 });
    expect(readdirSync(dirname(child.path))).toEqual(["child.md", "parent.md"]);
  });
});
