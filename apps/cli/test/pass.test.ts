import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findProgram } from "@baton-handoff/core/internal/system";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { create, draft, fakeToken } from "./drafts.js";

let number = 0;

function session(
  user: Scratch,
  request: string,
  minutesAgo: number,
  options = {},
  host: "claude" | "codex" = "claude",
) {
  const startedAt = new Date(Date.now() - minutesAgo * 60_000);
  return startTranscript(host, { home: user.home, cwd: user.cwd, number: ++number, startedAt, ...options })
    .user(request)
    .say("Working on it.");
}

const print = (user: Scratch, args: string[] = [], options = {}) =>
  user.baton(["pass", "codex", "--print", ...args], options);

/** A PATH with git on it, and a `claude` that only records how it was started. */
function withRecorder(user: Scratch, exitCode = 0) {
  const script = `#!${process.execPath}
    require("fs").writeFileSync(process.env.HOME + "/started.json", JSON.stringify(process.argv.slice(2)));
    console.log("the host's own output"); process.exit(${exitCode});`;
  const program = user.write("../bin/claude", script);
  chmodSync(program, 0o755);
  user.env.PATH = [dirname(program), dirname(findProgram("git", user.env) as string)].join(delimiter);
  return () => JSON.parse(user.read(join(user.home, "started.json"))) as string[];
}

describe("which session pass takes", () => {
  test("the other host's newest, anywhere in the worktree, before a headless one", () => {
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
    expect(print(user).stdout).toContain("Newest work");
  });

  test("the one that just ended at a limit, but not yesterday's", () => {
    const user = scratch();
    session(user, "Limited yesterday", 24 * 60)
      .usageLimit()
      .save();
    session(user, "Quick question", 5).save();
    expect(print(user).stdout).toContain("Quick question");
    session(user, "Limited just now", 15).usageLimit().save();
    expect(print(user).stdout).toContain("Limited just now");
  });

  test("the calling session, when an agent runs it", () => {
    const user = scratch();
    const calling = session(user, "My own work", 90);
    calling.save();
    session(user, "Newer work", 5).save();
    expect(print(user, [], { env: { CLAUDE_CODE_SESSION_ID: calling.id } }).stdout).toContain("My own work");
  });

  test("a script gets the commands to choose from, without secrets, and nothing is saved", () => {
    const user = scratch();
    const both = [session(user, `Use ${fakeToken}`, 10), session(user, "Fix the cart", 10.5)];
    for (const one of both) one.save();
    const run = print(user);
    expect(run.status).toBe(2);
    for (const { id } of both) expect(run.stderr).toContain(`pass codex ${id}`);
    expect(run.stderr + user.baton(["sessions"]).stdout).not.toContain(fakeToken);
    expect(user.baton(["list", "--json"]).json()).toEqual([]);
    expect(print(user, [both[1].id.slice(0, 8)]).stdout).toContain("Fix the cart");
  });

  test("says where it looked when there is none", () => {
    const user = scratch();
    expect(print(user)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`No Claude Code session ran in ${user.cwd}`),
    });
  });

  test("warns of one that is still running, and takes what it has added since", () => {
    const user = scratch();
    const running = session(user, "Fix the cart", 0.2).edit("a.js");
    running.save();
    expect(print(user).stderr).toContain("still running");
    running.user("Also round to cents").save();
    expect(print(user).stdout).toContain("Also round to cents");
  });
});

describe("drift", () => {
  test("another branch stops a session until it is accepted, and the successor is told", () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    user.git("switch", "-qc", "sale");
    expect(print(user)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("--accept-drift"),
    });
    expect(print(user, ["--accept-drift"]).stdout).toContain("Branch: was main, now sale");
  });

  test("a commit since a session is reported, and the pass goes on", () => {
    const user = scratch();
    session(user, "Fix the cart", 5, { commit: user.git("rev-parse", "HEAD") }, "codex").save();
    user.write("late.js", "");
    user.git("add", ".");
    user.git("commit", "-qm", "Later");
    const run = user.baton(["pass", "claude", "--print"]);
    expect(run).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("late.js was changed by a commit"),
    });
  });

  test("a session of another directory that exists stops it", () => {
    const [user, other] = [scratch(), scratch()];
    const run = print(user, [session(other, "Fix the cart", 5).save(), "--json"]);
    expect(run.json()).toMatchObject({ delivered: false, verdict: "HANDOFF NEEDS COMPATIBLE WORKSPACE" });
  });

  test("any drift from a stored handoff stops it", () => {
    const user = scratch();
    const { id } = create(user);
    expect(print(user, [id]).status).toBe(0);
    user.write("README.md", "changed");
    expect(print(user, [id])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("README.md was edited"),
    });
  });
});

describe("delivery", () => {
  test("a long handoff is cut to the budget, and says where the whole is", () => {
    const user = scratch();
    const notes = Array.from({ length: 6000 }, (_, index) => `- Observation number ${index} about carts.`);
    const { id, path } = create(user, draft("Long", `\n## Notes\n${notes.join("\n")}`));
    const { stdout } = print(user, [id]);
    expect(stdout.length).toBeLessThanOrEqual(8000);
    for (const kept of ["upper-case the code", "Do not change the price table", path])
      expect(stdout).toContain(kept);
  });

  test("with no such host it prints the text", () => {
    const user = scratch();
    const run = user.baton(["pass", "codex", "-"], { input: draft(), env: { PATH: "" } });
    expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("upper-case the code") });
    expect(run.stderr).toContain("Codex is not installed");
  });

  test.runIf(process.platform !== "win32")("with no terminal it saves and prints one command", () => {
    const user = scratch();
    withRecorder(user);
    session(user, "Fix the cart", 5, {}, "codex").save();
    const passed = user.baton(["pass", "claude", "--json", "--", "--model", "big one"]).json();
    expect(passed).toMatchObject({ host: "claude", delivered: false });
    expect(passed.command).toContain(`pass claude ${passed.id} --cwd ${user.cwd} -- --model 'big one'`);
    expect(existsSync(join(user.home, "started.json"))).toBe(false);
  });

  test.runIf(process.platform !== "win32")(
    "the host gets its arguments, and its exit code is Baton's",
    () => {
      const user = scratch();
      const started = withRecorder(user, 3);
      session(user, "Fix the cart", 5, {}, "codex").save();
      user.baton(["config", "set", "args.claude", "--", "--model", "usual"]);
      const run = user.baton(["pass", "claude", "--headless", "--json"]);
      expect([run.status, run.json().delivered]).toEqual([3, true]);
      expect(started().slice(0, 3)).toEqual(["-p", "--model", "usual"]);
      expect(started().join()).not.toContain("Fix the cart");
      expect(user.baton(["sessions"]).stdout).toContain("passed to Claude Code");

      user.baton(["pass", "claude", "--headless", "--", "--json", "--help"]);
      expect(started().slice(0, 4)).toEqual(["-p", "--json", "--help", "--"]);
    },
  );

  test("--back says so when the work came from nowhere", () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    expect(print(user, ["--back"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("nothing to go back to"),
    });
  });
});

describe("bad transcripts", () => {
  test.each([
    ["empty", "", /empty/],
    ["binary", Buffer.from([0x89, 0x50, 0, 1, 0xff, 0xfe]), /binary/],
    ["foreign", '{"event":"click"}\n', /not a/],
  ])("a %s file exits 2 with the cause, and saves nothing", (_, content, cause) => {
    const user = scratch();
    const file = user.write("../session.jsonl", content);
    for (const command of [["capture"], ["pass", "codex"]]) {
      expect(user.baton([...command, file])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(cause),
      });
    }
    expect(user.baton(["list", "--json"]).json()).toEqual([]);
  });
});
