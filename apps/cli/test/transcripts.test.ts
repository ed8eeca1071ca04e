import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { markPrompt } from "@baton-handoff/core/internal/model";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";

const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000);

test.each([
  ["empty", "", "is empty"],
  ["blank", "\n\n", "is blank"],
  ["binary", Buffer.concat([Buffer.from("\u007fELF\u0002\u0001x"), randomBytes(9000)]), "a binary file"],
  ["UTF-16", Buffer.from('\uFEFF{"type":"user"}\n', "utf16le"), "UTF-16"],
  ["foreign", '{"level":"info","message":"started"}\n', "records are of another kind"],
  ["Markdown", "# Notes\n\nFix the cart.\n", "text in another format"],
  ["turnless", '{"type":"session_meta","payload":{"id":"a"}}\n', "holds no turn"],
])("a file that is %s exits 2 with the cause, and saves nothing", (_, content, cause) => {
  const user = scratch({ git: false });
  const run = user.baton(["capture", user.write("session.jsonl", content)]);
  expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect(existsSync(join(user.home, ".local"))).toBe(false);
});

describe.each([
  ["claude", "CLAUDE_CONFIG_DIR"],
  ["codex", "CODEX_HOME"],
] as const)("%s", (host, variable) => {
  test(`sessions are found under ${variable}, with what tells them apart`, () => {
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
    expect(user.baton(["sessions", "--json"]).json()).toEqual([]);
    expect(user.baton(["sessions", "--json"], { env }).json()).toMatchObject([
      {
        host,
        id: session.id,
        cwd: user.cwd,
        branch: "main",
        lastRequest: "Round down",
        ending: "usage-limit",
      },
    ]);
    expect(user.baton(["sessions", "--all", "--json"], { env }).json()).toHaveLength(2);
    expect(user.baton(["capture", "--out", "-"], { env }).stdout).toContain("Fix the cart");
  });

  test("the newest is taken though its last request is megabytes back, or it began from a handoff", () => {
    const user = scratch();
    const session = (number: number, age: number) =>
      startTranscript(host, { ...user, number, startedAt: minutesAgo(age) });
    const taken = () => user.baton(["capture", "--json"]).json().session;
    session(0, 90).user("Older work").say("Done.").save();
    session(1, 60).user("Long work").run("cat log", "a line\n".repeat(400_000)).save();
    expect(user.baton(["sessions", "--json"]).json()[0]).toMatchObject({ lastRequest: "Long work" });
    expect(taken()).toMatchObject({ lastRequest: "Long work" });
    const received = session(2, 30).user(markPrompt("shop/cart", "Carry on.")).edit("a.js").say("Done.");
    received.save();
    expect(taken()).toMatchObject({ id: received.id });
  });

  test("lines of 50 MB are read in under 200 MiB, and keep their ends", () => {
    const user = scratch();
    const output = `${"a line of the log\n".repeat(2_700_000)}Error: expected 409, got 500`;
    const path = startTranscript(host, user)
      .user("Fix it")
      .run("make", output)
      .run("npm test", output, 1)
      .user("Go on")
      .save();
    const probe = user.write(
      "../probe.cjs",
      'process.on("exit", () => console.error(process.resourceUsage().maxRSS));',
    );
    const args = ["--require", probe, builtCli, "capture", path, "--out", "-"];
    // A child of this large process would inherit its peak, so a small one stands between.
    const relay = `require("child_process").spawnSync(process.execPath, ${JSON.stringify(args)}, { stdio: "inherit" })`;
    const { stdout, stderr } = spawnSync(process.execPath, ["-e", relay], { ...user, encoding: "utf8" });
    for (const fact of ["Fix it", "Go on", "expected 409, got 500"]) expect(stdout).toContain(fact);
    expect(stderr).not.toContain("damaged");
    expect(Number(stderr.trim().split("\n").at(-1)) / 1024).toBeLessThan(200);
  });
});

test("a Claude Code session is listed though it opens with hundreds of snapshots", () => {
  const user = scratch();
  const session = startTranscript("claude", user);
  for (let count = 0; count < 500; count++) session.raw({ type: "file-history-snapshot", snapshot: {} });
  session.user("Fix the cart").save();
  expect(user.baton(["sessions"]).stdout).toContain("Fix the cart");
});
