import { randomBytes } from "node:crypto";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { markPrompt } from "@baton-handoff/core/internal/model";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";

const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000);

test.each([
  ["empty", "", "is empty"],
  ["blank", "\n\n", "is blank"],
  ["binary", Buffer.concat([Buffer.from("\u007fELF\u0002\u0001x"), randomBytes(9000)]), "a binary file"],
  ["a database", "SQLite format 3\0\u0010", "a database of another kind"],
  ["UTF-16", Buffer.from('\uFEFF{"type":"user"}\n', "utf16le"), "UTF-16"],
  ["foreign", '{"level":"info","message":"started"}\n', "records are of another kind"],
  ["Markdown", "# Notes\n\nFix the cart.\n", "text in another format"],
  ["turnless", '{"type":"session_meta","payload":{"id":"a"}}\n', "holds no turn"],
])("a file that is %s is refused with the cause, and nothing is saved", async (_, content, cause) => {
  const user = scratch({ git: false });
  const session = user.write("session.jsonl", content);
  await expect(libraryFor(user).capture({ session })).rejects.toThrow(cause);
  expect(existsSync(join(user.home, ".local"))).toBe(false);
});

describe.each([
  ["claude", "CLAUDE_CONFIG_DIR"],
  ["codex", "CODEX_HOME"],
] as const)("%s", (host, variable) => {
  test(`sessions are found under ${variable}, with what tells them apart`, async () => {
    const user = scratch();
    const session = startTranscript(host, user)
      .user("Fix the cart")
      .edit("a.js")
      .user("Round down")
      .usageLimit();
    session.save();
    startTranscript(host, { ...user, cwd: user.temp, number: 1 })
      .user("Another project")
      .save();
    startTranscript(host, { ...user, number: 2 })
      .injected("Nobody spoke")
      .save();
    const env = { [variable]: join(user.base, "másik mappa") };
    renameSync(join(user.home, `.${host}`), env[variable]);
    expect(await libraryFor(user).sessions()).toEqual([]);
    expect(await libraryFor(user, { env }).sessions()).toMatchObject([
      {
        host,
        id: session.id,
        cwd: user.cwd,
        branch: "main",
        lastRequest: "Round down",
        ending: "usage-limit",
      },
    ]);
    expect(await libraryFor(user, { env }).sessions({ all: true })).toHaveLength(2);
    expect((await libraryFor(user, { env }).capture({ out: "-" })).text).toContain("Fix the cart");
  });

  test("the newest is taken though its last request is megabytes back, or it began from a handoff", async () => {
    const user = scratch();
    const session = (number: number, age: number) =>
      startTranscript(host, { ...user, number, startedAt: minutesAgo(age) });
    const taken = async () => (await libraryFor(user).capture()).session;
    session(0, 90).user("Older work").say("Done.").save();
    session(1, 60).user("Long work").run("cat log", "a line\n".repeat(400_000)).save();
    expect((await libraryFor(user).sessions())[0]).toMatchObject({ lastRequest: "Long work" });
    expect(await taken()).toMatchObject({ lastRequest: "Long work" });
    const received = session(2, 30).user(markPrompt("shop/cart", "Carry on.")).edit("a.js").say("Done.");
    received.save();
    expect(await taken()).toMatchObject({ id: received.id });
  });
});

test("a Claude Code session is listed though it opens with hundreds of snapshots", async () => {
  const user = scratch();
  const session = startTranscript("claude", user);
  for (let count = 0; count < 500; count++) session.raw({ type: "file-history-snapshot", snapshot: {} });
  session.user("Fix the cart").save();
  expect(await libraryFor(user).sessions()).toMatchObject([{ lastRequest: "Fix the cart" }]);
});
