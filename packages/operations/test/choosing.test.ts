import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";
import { fakeToken, session } from "./support/work.js";

const print = (user, options = {}, library = {}) =>
  libraryFor(user, library).pass({ host: "codex", print: true, ...options });
const textOf = async (user, options = {}, library = {}) => (await print(user, options, library)).text;

describe("which session pass takes", () => {
  test("the other host's newest, anywhere in the worktree, before a headless one", async () => {
    const user = scratch();
    mkdirSync(join(user.cwd, "src"));
    session(user, "Older work", 90).save();
    session(user, "Newest work", 30, { cwd: join(user.cwd, "src") }).save();
    session(user, "Scripted work", 5, { headless: true }).save();
    session(user, "Codex work", 4, {}, "codex").save();
    session(user, "Another project", 3, { cwd: `${user.cwd}-two` }).save();
    const nested = join(user.cwd, ".claude", "worktrees", "other");
    user.git("worktree", "add", "-q", nested);
    session(user, "Another worktree", 2, { cwd: nested }).save();
    expect(await textOf(user)).toContain("Newest work");
  });

  test("the one that just ended at a limit, but not yesterday's", async () => {
    const user = scratch();
    session(user, "Limited yesterday", 24 * 60)
      .usageLimit()
      .save();
    session(user, "Quick question", 5).save();
    expect(await textOf(user)).toContain("Quick question");
    session(user, "Limited just now", 15).usageLimit().save();
    expect(await textOf(user)).toContain("Limited just now");
  });

  test("the calling session, when an agent runs it", async () => {
    const user = scratch();
    const calling = session(user, "My own work", 90);
    calling.save();
    session(user, "Newer work", 5).save();
    expect(await textOf(user, {}, { env: { CLAUDE_CODE_SESSION_ID: calling.id } })).toContain("My own work");
  });

  test("a script gets the commands to choose from, without secrets, and nothing is saved", async () => {
    const user = scratch();
    const both = [session(user, `Use ${fakeToken}`, 10), session(user, "Fix the cart", 10.5)];
    for (const one of both) one.save();
    const { code, message } = await print(user).catch((error) => error);
    expect(code).toBe("ambiguous");
    for (const { id } of both) expect(message).toContain(`pass codex ${id}`);
    expect(message + JSON.stringify(await libraryFor(user).sessions())).not.toContain(fakeToken);
    expect((await libraryFor(user).list()).hits).toEqual([]);
    expect(await textOf(user, { source: both[1].id.slice(0, 8) })).toContain("Fix the cart");
  });

  test("says where it looked when there is none", async () => {
    const user = scratch();
    await expect(print(user)).rejects.toMatchObject({
      code: "nothing-found",
      message: expect.stringContaining(`No Claude Code session ran in ${user.cwd}`),
    });
  });

  test("warns of one that is still running, and takes what it has added since", async () => {
    const user = scratch();
    const running = session(user, "Fix the cart", 0.2).edit("a.js");
    running.save();
    expect((await print(user)).warnings.join()).toContain("still running");
    running.user("Also round to cents").save();
    expect(await textOf(user)).toContain("Also round to cents");
  });
});
