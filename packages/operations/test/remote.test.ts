import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { serveRepository } from "@baton-handoff/test-support/git-server";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { create, draft, fakeToken } from "./coupon-draft.js";
import { filesUnder, twoMachines } from "./two-machines.js";

const push = (user: Scratch, source: string, options = {}) =>
  libraryFor(user).push({ source, yes: true, ...options });

function commit(user: Scratch, path: string, content: string | Buffer, message = `Change ${path}`) {
  user.write(path, content);
  user.git("add", path);
  user.git("commit", "-qm", message);
}

describe("push and pull", () => {
  test("a session's handoff, commits and uncommitted work arrive in a worktree, and nothing else moves", async () => {
    const { sender, receiver, onRemote } = twoMachines();
    sender.git("switch", "-qc", "cards");
    commit(sender, "src/cards.js", "one\n", "Start gift cards");
    sender.git("tag", "-am", "Private", "private");
    sender.git("config", "push.followTags", "true");
    sender.write("src/cards.js", "two\n");
    sender.write("mine.txt", "the user's own\n");
    const session = startTranscript("claude", { ...sender, branch: "cards" })
      .user(`Add gift cards, as ${join(sender.home, "specs/cards.md")} says.`)
      .edit("src/cards.js")
      .usageLimit()
      .save();
    let account = "";
    const confirm = async (text: string) => {
      account = text;
      return true;
    };
    const before = onRemote("for-each-ref");
    const pushed = await push(sender, session, { yes: false, confirm });
    expect(account).toMatch(
      /origin \(.*remote\.git\).*src\/cards\.js.*Start gift cards.*mine\.txt.*Anyone who can read/s,
    );
    expect(pushed).toMatchObject({
      ref: `refs/baton/${pushed.id}`,
      remote: "origin",
      files: ["src/cards.js"],
    });
    expect(onRemote("for-each-ref").replace(/^.*refs\/baton\/.*\n/, "")).toBe(before);
    const sent = pushed.ref + onRemote("show", pushed.ref);
    expect(sent).toContain("cards.md");
    for (const local of [sender.base, "specs", "the user's own"]) expect(sent).not.toContain(local);

    receiver.write("README.md", "their own edit\n");
    const checkout = filesUnder(receiver.cwd);
    const pulled = await libraryFor(receiver).pull();
    expect(pulled).toMatchObject({
      handoffs: [{ id: pushed.id, isNew: true }],
      next: expect.stringContaining(`pull ${pushed.id} --worktree`),
    });
    const { worktree, handoffs, next } = await libraryFor(receiver).pull({
      id: basename(pushed.id),
      worktree: "../cards",
    });
    expect(handoffs).toMatchObject([{ id: pushed.id, isNew: false }]);
    expect(worktree).toEqual({
      path: join(receiver.base, "cards"),
      branch: "cards",
      files: ["src/cards.js"],
    });
    expect(next).toMatch(/^cd .*cards && baton (pass \S+|resume) shop-/);
    expect(receiver.git("-C", worktree.path, "status", "--porcelain", "--branch")).toBe(
      "## cards\n M src/cards.js",
    );
    expect([filesUnder(receiver.cwd), receiver.git("branch", "--show-current")]).toEqual([checkout, "main"]);
    const passed = await libraryFor(receiver, { cwd: worktree.path }).pass({ host: "codex", print: true });
    expect(passed).toMatchObject({ id: pushed.id, verdict: "HANDOFF VERIFIED" });
    expect(passed.text).toMatch(/Add gift cards.*Left on the sender's machine: mine\.txt/s);
  });

  test("where the branch's name is taken, the worktree is detached and still verifies", async () => {
    const { sender, receiver } = twoMachines();
    commit(sender, "a.js", "one\n");
    const { id } = await push(sender, (await create(sender)).id);
    const main = receiver.git("rev-parse", "main");
    const { worktree, warnings } = await libraryFor(receiver).pull({ id, worktree: "../work" });
    expect([worktree.branch, receiver.git("rev-parse", "main")]).toEqual([null, main]);
    expect(warnings.join()).toContain("main is not free");
    expect((await libraryFor(receiver, { cwd: worktree.path }).verify(id)).verdict).toBe("HANDOFF VERIFIED");
    await expect(libraryFor(receiver).pull({ id, worktree: "../work" })).rejects.toMatchObject({
      code: "exists",
    });
  });

  test("an id that other content has gets the next number, on the remote and in the store", async () => {
    const { sender, receiver, pushedRefs } = twoMachines();
    const first = await create(sender);
    expect([(await push(sender, first.id)).id, (await push(sender, first.id)).id]).toEqual([
      first.id,
      first.id,
    ]);
    expect((await libraryFor(sender).pull()).handoffs).toMatchObject([{ id: first.id, isNew: false }]);

    const env = { BATON_HOME: join(sender.base, "another") };
    const other = await create(sender, { env, text: draft("Coupon codes", "Another's work.") });
    const another = libraryFor(sender, { env });
    expect((await another.push({ source: other.id, yes: true })).id).toBe(`${first.id}-2`);
    expect(pushedRefs().split("\n")).toHaveLength(2);
    expect((await another.pull({ id: first.id })).handoffs).toMatchObject([{ id: `${first.id}-2` }]);
    expect((await another.show(first.id)).text).toContain("Another's work.");

    const theirs = libraryFor(receiver);
    rmSync((await theirs.pull()).handoffs[0].path);
    expect(await theirs.pull()).toMatchObject({
      handoffs: [{ isNew: false }],
      warnings: [expect.stringContaining("deleted here")],
    });
    expect((await theirs.pull({ id: first.id })).handoffs).toMatchObject([{ id: first.id, isNew: true }]);

    const deleted = await libraryFor(sender).deletePushed(first.id);
    expect(deleted.warnings.join()).toContain("may keep the contents");
    expect(pushedRefs()).toMatch(/^[^\n]*coupon-codes-2$/);
  });

  test("after the tree has changed, a saved patch goes as it was, and otherwise the work as it is", async () => {
    const { sender } = twoMachines();
    sender.write("a.js", "one\n");
    const [patched, bare] = [
      await create(sender, { files: ["a.js"], patch: true }),
      await create(sender, { files: ["a.js"] }),
    ];
    sender.write("a.js", "two\n");
    for (const [{ id }, content, when] of [
      [patched, "one\n", "as it was then"],
      [bare, "two\n", "as it is now"],
    ]) {
      expect((await push(sender, id)).warnings.join()).toContain(when);
      const { worktree, handoffs } = await libraryFor(sender).pull({ id, worktree: `../${basename(id)}` });
      expect(sender.read(join(worktree.path, "a.js"))).toBe(content);
      expect((await libraryFor(sender, { cwd: worktree.path }).verify(handoffs[0].id)).verdict).toBe(
        "HANDOFF VERIFIED",
      );
    }
  });

  test("a pulled handoff names no local file to read, and is no local session's own", async () => {
    const { sender, receiver } = twoMachines();
    const { id } = await push(sender, startTranscript("claude", sender).user("Add gift cards.").save());
    startTranscript("claude", receiver).user("The same session id, here.").save();
    await libraryFor(receiver).pull();
    expect((await libraryFor(receiver).show(id)).handoff.source).toEqual({ host: "claude", kind: "capture" });
  });
});

describe("a push that does not happen", () => {
  test("without consent, or with a secret in any unpushed commit", async () => {
    const { sender, pushedRefs } = twoMachines((user) => user.write("fixture.txt", `${fakeToken}\n`));
    commit(sender, "fixture.txt", `${fakeToken}\nThe remote has that line already.\n`);
    const { id } = await create(sender);
    await expect(push(sender, id, { yes: false })).rejects.toMatchObject({
      code: "declined",
      message: expect.stringMatching(/--yes.*remote\.git/s),
    });
    await expect(push(sender, id, { yes: false, confirm: async () => false })).rejects.toMatchObject({
      code: "declined",
    });

    commit(sender, "deploy/key.bin", Buffer.from(fakeToken, "utf16le"));
    commit(sender, "deploy/key.bin", "removed\n");
    await expect(push(sender, id)).rejects.toMatchObject({
      code: "secret",
      message: expect.stringContaining("deploy/key.bin"),
    });
    sender.git("reset", "-q", "--hard", "HEAD~2");
    commit(sender, "a.js", "", `Use ${fakeToken}`);
    await expect(push(sender, id)).rejects.toThrow(/the message of the unpushed commit \w{7} holds a secret/);
    expect(pushedRefs()).toBe("");
  });

  test("and is tried again, saves its session once", async () => {
    const { sender } = twoMachines();
    const session = startTranscript("claude", sender).user("Add gift cards.").save();
    await expect(push(sender, session, { yes: false })).rejects.toMatchObject({ code: "declined" });
    const { id } = await push(sender, session);
    expect((await libraryFor(sender).list()).hits).toMatchObject([{ id }]);
  });

  test("over the size, for uncommitted work and for commits", async () => {
    const { sender, pushedRefs } = twoMachines();
    const { id } = await create(sender);
    sender.write("video.bin", Buffer.alloc(65 * 2 ** 20));
    await expect(push(sender, id, { allFiles: true })).rejects.toThrow(/16 MiB.*video\.bin/);
    sender.git("-c", "core.compression=1", "add", ".");
    sender.git("commit", "-qm", "Add a video");
    await expect(push(sender, id)).rejects.toThrow(/limit of 64 MiB.*video\.bin/);
    expect(pushedRefs()).toBe("");
  });

  test("with no remote, where a session's handoff is still saved", async () => {
    const user = scratch();
    const session = startTranscript("claude", user).user("Add gift cards.").save();
    await expect(push(user, session)).rejects.toThrow(/no remote.*saved on this machine/s);
    expect((await libraryFor(user).list()).hits).toHaveLength(1);
    await expect(libraryFor(user).pull({ remote: "--upload-pack=x/y" })).rejects.toMatchObject({
      code: "not-found",
    });
  });

  test.runIf(process.platform !== "win32")(
    "when the remote rejects the ref, or lacks a shallow clone's history",
    async () => {
      const { sender, bare, pushedRefs } = twoMachines();
      const shallow = scratch({ git: false });
      shallow.git("clone", "-q", "--depth=1", pathToFileURL(bare).href, ".");
      shallow.git("init", "-q", "--bare", "../empty.git");
      const { id } = await create(shallow);
      await expect(push(shallow, id, { remote: "../empty.git" })).rejects.toThrow("git fetch --unshallow");

      chmodSync(
        sender.write(join(bare, "hooks/pre-receive"), "#!/bin/sh\necho Only branches, please >&2\nexit 1\n"),
        0o755,
      );
      await expect(push(shallow, id)).rejects.toThrow(/rejected, and nothing changed.*Only branches, please/);
      expect(pushedRefs()).toBe("");
      rmSync(join(bare, "hooks/pre-receive"));
      expect((await push(shallow, id)).id).toBe(id);
    },
  );

  test("when git would ask for a password, and no message shows one", async () => {
    const { sender, bare } = twoMachines();
    const { id } = await create(sender);
    const url = await serveRepository(bare, "dev:right-horse");
    await expect(push(sender, id, { remote: url })).rejects.toThrow(/prompts disabled.*credential helper/);
    const remote = url.replace("//", "//dev:right-horse@");
    const declined = await push(sender, id, { remote, yes: false }).catch((error) => error);
    expect(declined.message).toContain(url);
    expect(await push(sender, id, { remote })).toMatchObject({ id, remote: url });
  });
});

test("a ref that is no handoff is named, and nothing of it is stored", async () => {
  const { sender, receiver } = twoMachines();
  const { id } = await push(sender, (await create(sender)).id);
  sender.git("push", "-q", "origin", "HEAD:refs/baton/shop/code", "HEAD:refs/baton/a/b/c");
  const baton = libraryFor(receiver);
  const { handoffs, warnings } = await baton.pull();
  expect(handoffs).toMatchObject([{ id }]);
  expect(warnings).toEqual(
    ["a/b/c", "shop/code"].map((name) => expect.stringContaining(`${name} on origin is not a handoff`)),
  );
  await expect(baton.pull({ id: "shop/code", worktree: "../work" })).rejects.toMatchObject({
    code: "invalid-document",
  });
  await expect(baton.pull({ id: "nothing" })).rejects.toMatchObject({
    code: "not-found",
    message: expect.stringContaining(id),
  });
  expect(existsSync(join(receiver.base, "work"))).toBe(false);
  expect(readdirSync(join(receiver.home, ".local/state/baton"))).toEqual([".state", id.split("/")[0]]);
});
