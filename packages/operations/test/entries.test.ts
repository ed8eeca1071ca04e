import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { draft, session } from "./support/work.js";

function newUser() {
  const user = scratch();
  const baton = libraryFor(user);
  const create = (title: string, extra = "", options = {}) =>
    baton.create({ draft: { text: draft(title, extra) }, ...options });
  const print = (options = {}) => baton.pass({ host: "codex", print: true, ...options });
  const ids = async (options = {}) => (await baton.list(options)).hits.map(({ id }) => id);
  return { user, baton, create, print, ids };
}

/** Two captures of one session, between which the user changed their mind. */
async function changedMind() {
  const made = newUser();
  const one = session(made.user, "Rename the cart", 10);
  const first = await made.baton.capture({ session: one.save() });
  const second = await made.baton.capture({
    session: one.user("Cancel the rename").say("Cancelled.").save(),
  });
  return { ...made, first, second };
}

describe("one entry for one piece of work", () => {
  test("a day of ten passes and checkpoints on two tasks lists as two", async () => {
    const { user, baton, create, print } = newUser();
    const newest = [];
    for (const task of ["Add gift cards", "Fix the feed"]) {
      let source = session(user, task, 50);
      let passed = { id: "", text: "" };
      for (const host of ["codex", "claude", "codex"]) {
        source.save();
        if (host === "codex") await create(`Checkpoint by ${source.id}`, "", { session: source.id });
        passed = await print({ host, source: source.id });
        source = session(user, passed.text, 40, {}, host).user("Go on");
      }
      newest.unshift(passed.id);
    }
    const { hits, earlier, more } = await baton.list({ newestOnly: true });
    expect({ ids: hits.map(({ id }) => id), earlier, more }).toEqual({ ids: newest, earlier: 8, more: 0 });
    const every = (await baton.list()).hits;
    expect(every).toHaveLength(10);
    for (const id of newest) expect(every.filter(({ supersededBy }) => supersededBy === id)).toHaveLength(4);
  });

  test("an entry has its branch, status and next action", async () => {
    const { baton, create } = newUser();
    await create("Coupons", "", { status: "blocked" });
    expect((await baton.list()).hits).toMatchObject([
      {
        branch: "main",
        status: "blocked",
        nextAction: "Run `npm test`, then upper-case the code in lookup().",
      },
    ]);
    expect((await baton.resume(["upper", "coupons"])).hits[0].nextAction).toBeUndefined();
  });

  test("a search that matches only an earlier handoff shows the newest", async () => {
    const { user, baton, create } = newUser();
    const one = session(user, "Fix the cart", 10);
    one.save();
    await create("Zeppelin tickets", "", { session: one.id });
    const { id } = await create("Totals", "", { session: one.id });
    expect((await baton.search(["zeppelin"])).hits).toMatchObject([
      { title: "Zeppelin tickets", supersededBy: id },
    ]);
    const { hits } = await baton.search(["zeppelin"], { newestOnly: true });
    expect(hits).toMatchObject([{ id }]);
    expect(hits[0].reasons[0]).toBe('"zeppelin" in title of an earlier handoff');
  });

  test("other work that takes a deleted handoff's id does not join its successors", async () => {
    const { user, baton, create, print, ids } = newUser();
    const { id } = await create("Coupons");
    await baton.resume(id);
    await baton.capture({
      session: session(user, (await print({ source: id })).text, 5)
        .user("Go on")
        .save(),
    });
    await baton.delete([id], { yes: true });
    expect((await create("Coupons")).id).toBe(id);
    expect(await ids({ newestOnly: true })).toHaveLength(2);
    expect((await baton.list()).hits[0].reasons).toContain("not resumed yet");
  });

  test("resuming a superseded handoff names the newer one first, and does not recommend the old step", async () => {
    const { baton, first, second } = await changedMind();
    const { text, supersededBy, recommendation } = await baton.resume(first.id);
    expect(supersededBy).toBe(second.id);
    expect(text.split("\n")[0]).toContain(`baton resume ${second.id}`);
    expect(recommendation).toContain(second.id);
    expect((await baton.resume(second.id)).supersededBy).toBeUndefined();
  });

  test("passing one tells the user first, and the successor too", async () => {
    const { print, first, second } = await changedMind();
    const { warnings, text } = await print({ source: first.id });
    expect(warnings[0]).toContain(`baton pass codex ${second.id} --print`);
    expect(text).toContain(`may no longer hold: ${second.id}`);
  });
});

describe("passing a session again", () => {
  test("reuses its handoff, with the same keys", async () => {
    const { user, print, ids } = newUser();
    session(user, "Add CSV export", 5).usageLimit().save();
    const [first, again] = [await print(), await print()];
    expect(again).toEqual({ ...first, reused: true });
    expect(await ids()).toEqual([first.id]);
  });

  test("saves a new one when the session, the tree, the focus or the budget differs, or it was changed or deleted", async () => {
    const { user, print } = newUser();
    const one = session(user, "Add CSV export", 5);
    one.save();
    const passes = [await print(), await print({ focus: "quoting" }), await print({ budget: 6000 })];
    user.write("notes.txt", "new");
    passes.push(await print());
    one.say("Still at it.").save();
    passes.push(await print());
    user.write(passes.at(-1).path, "Edited by hand");
    passes.push(await print());
    expect(new Set(passes.map(({ id }) => id)).size).toBe(6);
    rmSync(passes.at(-1).path);
    expect(existsSync((await print()).path)).toBe(true);
  });
});

describe("naming a handoff", () => {
  test("the latest is this project's newest", async () => {
    const { user, baton, create } = newUser();
    await expect(baton.latest()).rejects.toMatchObject({ code: "nothing-found" });
    await create("Coupons");
    const { id } = await create("Refunds");
    await libraryFor(user, { cwd: scratch({ name: "blog" }).cwd }).create({ draft: { text: draft("Feed") } });
    expect(await baton.latest()).toBe(id);
  });

  test("any unambiguous start of an id will do, though words given to resume stay keywords", async () => {
    const { baton, create, print } = newUser();
    const { id } = await create("Coupon codes");
    await create("Coupon expiry");
    for (const start of ["coupon-c", id.slice(0, -3)]) {
      expect((await baton.show(start)).handoff.title).toBe("Coupon codes");
      expect((await print({ source: start })).id).toBe(id);
    }
    await expect(baton.show("coup")).rejects.toMatchObject({
      code: "ambiguous",
      message: expect.stringContaining(id),
    });
    expect((await baton.resume("coupon-c")).kind).toBe("shortlist");
    expect((await baton.resume(id.slice(0, -3))).id).toBe(id);
  });

  test("a topic's start also finds what came from a clone of another name", async () => {
    const { user, baton } = newUser();
    const cwd = join(user.base, "laptop");
    user.git("clone", "-q", user.cwd, cwd);
    await libraryFor(user, { cwd }).create({ draft: { text: draft("Ship the exporter") } });
    expect((await baton.show("ship")).handoff.title).toBe("Ship the exporter");
  });

  test("the start of both a handoff and a session is ambiguous", async () => {
    const { user, create, print } = newUser();
    await create("C1a0 parser");
    session(user, "Fix the cart", 5).save();
    await expect(print({ source: "c1a0" })).rejects.toMatchObject({ code: "ambiguous" });
  });

  test("a shortlist's pick is resumed, and options that wait for one are otherwise a warning", async () => {
    const { baton, create } = newUser();
    const { id } = await create("Coupon codes");
    const choose = async ([hit]) => hit;
    expect(await baton.resume(["coupon"], { here: true, choose })).toMatchObject({ id, warnings: [] });
    expect((await baton.resume(["coupon"], { here: true })).warnings).toEqual([
      expect.stringContaining("--here has no effect"),
    ]);
    expect((await baton.resume(id, { all: true })).warnings).toEqual([
      expect.stringContaining("--all has no effect"),
    ]);
  });
});

test("delete needs a whole id or topic and consent, and is all or nothing", async () => {
  const { baton, create, ids } = newUser();
  const [codes, expiry] = [await create("Coupon codes"), await create("Coupon expiry")];
  await expect(baton.delete([expiry.id, "coupon-c"], { yes: true })).rejects.toMatchObject({
    code: "not-found",
    message: expect.stringContaining(codes.id),
  });
  for (const confirm of [undefined, async () => false])
    await expect(baton.delete([codes.id], { confirm })).rejects.toMatchObject({ code: "declined" });
  expect(await ids()).toHaveLength(2);
  expect(await baton.delete(["coupon-codes", codes.id], { confirm: async () => true })).toEqual({
    removed: [{ id: codes.id, path: codes.path }],
  });
  expect(await ids()).toEqual([expiry.id]);
});

test("a search reads bodies only when asked", async () => {
  const { user, baton, create } = newUser();
  const { id } = await create("Coupons", "\n## Notes\nThe zeppelin rounds down.");
  await create("Refunds");
  expect((await baton.search(["zeppelin"])).hits).toEqual([]);
  const { hits } = await baton.search(["zeppelins"], { text: true });
  expect(hits).toMatchObject([{ id }]);
  expect(hits[0].reasons[0]).toBe('"zeppelins" in text');
  for (const name of ["zeppelin", "blimp"]) user.write(`in/${name.length}.md`, `A ${name}.`);
  expect((await baton.search(["zeppelin"], { text: true, in: "in" })).hits).toMatchObject([{ title: "8" }]);
});

test("a HANDOFF.md at the root is mentioned, from any folder", async () => {
  const user = scratch();
  const path = user.write("HANDOFF.md", draft());
  user.write("src/cart.js", "");
  expect(await libraryFor(user, { cwd: join(user.cwd, "src") }).resume()).toMatchObject({
    rootHandoff: path,
  });
});
