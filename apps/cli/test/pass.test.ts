import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { draft, installHosts, session } from "../../../packages/operations/test/support/work.js";

const print = (user: Scratch, ...args: string[]) => user.baton(["pass", "codex", "--print", ...args]);

describe("exit codes", () => {
  test("1 when there is no session, or nothing to go back to, and 2 for a choice or a bad file", () => {
    const user = scratch();
    expect(print(user).status).toBe(1);
    session(user, "Fix the cart", 10).save();
    expect(print(user, "--back").status).toBe(1);
    session(user, "Fix the feed", 10.5).save();
    expect(print(user).status).toBe(2);
    expect(print(user, user.write("../session.jsonl", "")).status).toBe(2);
  });

  test("1 for drift, with the flag that accepts it", () => {
    const user = scratch();
    session(user, "Fix the cart", 5).save();
    user.git("switch", "-qc", "sale");
    expect(print(user)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/Branch: was main[\s\S]*--accept-drift/),
    });
    expect(print(user, "--accept-drift")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Fix the cart"),
    });
  });
});

test("with no such host it prints the text, and warns of another host's flag", () => {
  const user = scratch();
  const run = user.baton(["pass", "codex", "-", "--unit", "M001"], { input: draft(), env: { PATH: "" } });
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("upper-case the code") });
  expect(run.stderr).toContain("Codex is not installed");
  expect(run.stderr).toContain("warning: --unit has no effect on Codex");
});

test("--print needs no host, and a host's own option is told to follow --", () => {
  const user = scratch();
  const path = session(user, "Fix the cart", 30).save();
  session(user, "Fix the feed", 10).save();
  expect(user.baton(["pass", "--print"]).stdout).toContain("Fix the feed");
  expect(user.baton(["pass", "--print", path]).stdout).toContain("Fix the cart");
  expect(user.baton(["pass", "codx", "--print"]).stderr).toContain("must be one of: claude");
  expect(user.baton(["pass", "codex", "--model", "x"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("baton pass codex -- --model x"),
  });
});

describe.runIf(process.platform !== "win32")("starting the host", () => {
  function ready(exitCode = 0) {
    const user = scratch();
    session(user, "Fix the cart", 5, {}, "codex").save();
    return { user, started: installHosts(user, ["claude"], exitCode) };
  }

  test("with no terminal it saves and prints one command", () => {
    const { user } = ready();
    const passed = user.baton(["pass", "claude", "--json", "--", "--model", "big one"]).json();
    expect(passed).toMatchObject({ host: "claude", delivered: false });
    expect(passed.command).toContain(`pass claude ${passed.id} --cwd ${user.cwd} -- --model 'big one'`);
    expect(existsSync(join(user.home, "started.json"))).toBe(false);
  });

  test("the host gets its arguments, and its exit code is Baton's", () => {
    const { user, started } = ready(3);
    user.baton(["config", "set", "args.claude", "--", "--model", "usual"]);
    const run = user.baton(["pass", "claude", "--headless", "--json"]);
    expect([run.status, run.json().delivered]).toEqual([3, true]);
    expect(started().args.slice(0, 3)).toEqual(["-p", "--model", "usual"]);
    expect(started().args.join()).not.toContain("Fix the cart");
    expect(user.baton(["sessions"]).stdout).toContain("passed to Claude Code");

    user.baton(["pass", "claude", "--headless", "--", "--json", "--help"]);
    expect(started().args.slice(0, 4)).toEqual(["-p", "--json", "--help", "--"]);
  });

  test("it starts in the directory that --cwd names, also with a ~", () => {
    const { user, started } = ready();
    expect(user.baton(["pass", "claude", "--headless", "--cwd=~/../shop"], { cwd: user.temp }).status).toBe(
      0,
    );
    expect(started().cwd).toBe(user.cwd);
  });

  test("it starts in the session's worktree, and says so", () => {
    const { user, started } = ready();
    const cwd = join(user.base, "cards");
    user.git("worktree", "add", "-qb", "cards", cwd);
    session(user, "Gift cards", 3, { cwd, branch: "cards" }, "codex").usageLimit().save();
    expect(user.baton(["pass", "claude", "--headless"]).stderr).toContain(`worked in ${cwd}`);
    expect(started().cwd).toBe(cwd);
  });

  test("advice names installed hosts, and none that is at its limit", () => {
    const { user } = ready();
    installHosts(user, ["codex"]);
    expect(user.baton([]).stdout).toContain("To hand off: baton pass claude");
    session(user, "Elsewhere", 3, { cwd: user.temp }).usageLimit().save();
    expect(user.baton([]).stdout).toMatch(/baton pass codex\nClaude Code is at its limit/);
    expect(user.baton(["pass"])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/baton pass codex\n.*Claude Code, at its limit/),
    });
  });

  test("a session whose successor could not start does not count as passed on", () => {
    const { user } = ready();
    user.write("../bin/claude", "#!/no/such/interpreter\n");
    expect(user.baton(["pass", "claude", "--headless"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Cannot start"),
    });
    expect(user.baton(["sessions"]).stdout).toContain("not passed on");
  });
});
