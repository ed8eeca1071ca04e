import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { commandsByName } from "./command-tree.js";
import { create, draft, fakeToken } from "./drafts.js";

describe("the command line", () => {
  test("every command's help has an example of it", () => {
    for (const command of [...commandsByName().values()].slice(1)) {
      let help = "";
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      expect(help, command.name()).toMatch(new RegExp(`Examples?:\\n.*baton .*${command.name()}`));
    }
  });

  test("the help groups the commands by task, and leads with pass", () => {
    const { stdout } = scratch({ git: false }).baton(["--help"]);
    expect(stdout.split("\n\n").find((block) => /^.*:\n {2}\w/.test(block))).toMatch(
      /^Move the work.*\n {2}pass /,
    );
    expect(stdout).not.toContain("Commands:");
  });

  test("a mistyped command or flag gets a suggestion and exit 2", () => {
    const user = scratch({ git: false });
    expect(user.baton(["captur"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Did you mean capture?"),
    });
    expect(user.baton(["list", "--limt"]).stderr).toContain("Did you mean --limit?");
    expect(user.baton(["pass", "codx"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("claude, codex"),
    });
  });

  test("no error repeats a secret", () => {
    const user = scratch({ git: false });
    for (const args of [[fakeToken], ["show", fakeToken], ["list", "--limit", fakeToken]]) {
      const { status, stdout, stderr } = user.baton([...args, "--json"]);
      expect(status).toBe(2);
      expect(stdout + stderr).not.toContain(fakeToken);
    }
  });

  test("no command repeats a secret in the name of a file or a branch, or in the settings", () => {
    const user = scratch();
    const { id } = create(user);
    const file = user.write(`${fakeToken}.md`, draft());
    user.git("switch", "-qc", `revoke-${fakeToken}`);
    for (const args of [
      ["verify", id],
      ["resume", file],
      ["list", "--in", "."],
      ["create", file, "--patch", "--files", file],
      ["pass", "codex", file, "--print"],
      ["config", "set", "args.codex", "--", "--api-key", fakeToken],
    ]) {
      const { stdout, stderr } = user.baton(["--json", ...args]);
      expect(stdout, args[0]).toContain("<REDACTED>");
      expect(stdout + stderr, args[0]).not.toContain(fakeToken);
    }
  });

  test("a transcript given as a handoff is named as one", () => {
    const user = scratch();
    expect(user.baton(["resume", user.write("session.jsonl", "{}\n{}\n")])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("baton capture"),
    });
  });

  test("alone, it shows what there is to hand off or resume", () => {
    const user = scratch();
    expect(user.baton([]).stdout).toContain("no agent session to hand off");
    startTranscript("codex", { home: user.home, cwd: user.cwd }).user("Fix the cart").say("Done.").save();
    const { id } = create(user);
    const { stdout } = user.baton(["--cwd", user.cwd], { cwd: user.home });
    for (const shown of ["baton pass claude", "Fix the cart", id]) expect(stdout).toContain(shown);
  });

  test("a closed pipe ends it quietly", async () => {
    const { cwd, env, write } = scratch({ git: false });
    const child = spawn(
      process.execPath,
      [builtCli, "redact", write("big.log", "a line\n".repeat(200_000))],
      { cwd, env },
    );
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect([status, stderr]).toEqual([0, []]);
  });

  test("redact changes the secrets and nothing else", () => {
    const run = scratch({ git: false }).baton(["redact"], { input: `\uFEFFa\r\nuse ${fakeToken}\x1b[0m` });
    expect(run.stdout).toBe("\uFEFFa\r\nuse <REDACTED>\x1b[0m");
  });

  test("redact refuses UTF-16, in which it would see no secret", () => {
    const run = scratch({ git: false }).baton(["redact"], {
      input: Buffer.from(`use ${fakeToken}`, "utf16le"),
    });
    expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("not UTF-8") });
  });

  test.each([
    ["empty", " \n"],
    ["not-utf8", Buffer.from([0x82, 0xa0, 0x82, 0xa2])],
    ["not-utf8", Buffer.from(draft(), "utf16le")],
    ["too-large", "x".repeat(2 ** 20 + 1)],
    ["invalid-yaml", '---\ntitle: "open\nkeywords: [a\n---\ntext'],
    ["executable-frontmatter", "---js\n{a: require('fs').writeFileSync('ran', '')}\n---\ntext"],
  ])("a bad document (%s) exits 2 and saves nothing", (code, content) => {
    const user = scratch({ git: false });
    user.write("bad.md", content);
    for (const args of [["create"], ["convert", "--to", "codex"], ["resume"]]) {
      const run = user.baton([...args, "bad.md", "--json"]);
      expect([run.status, run.json().error.code]).toEqual([2, code]);
    }
    expect([existsSync(join(user.cwd, "ran")), existsSync(join(user.home, ".local"))]).toEqual([
      false,
      false,
    ]);
  });

  test("validate reports each source, and exits by the worst", () => {
    const user = scratch();
    const { id, path } = create(user);
    user.write("leaky.md", `${user.read(path)}\n${fakeToken}\n`);
    expect(user.baton(["validate", id]).status).toBe(0);
    const run = user.baton(["validate", id, "leaky.md", "--json"]);
    expect(run.status).toBe(1);
    expect(run.json()).toMatchObject([
      { source: id, valid: true, errors: [], warnings: [] },
      { source: "leaky.md", valid: false, errors: [{ code: "secret" }] },
    ]);
    expect(run.stdout).not.toContain(fakeToken);
    expect(user.baton(["validate", id, "--format", "codex"]).status).toBe(1);
    expect(user.baton(["validate", id, "gone.md"]).status).toBe(2);
  });
});

describe("config", () => {
  test("sets, reads and unsets, as people type values", () => {
    const user = scratch();
    user.baton(["config", "set", "thresholds.checkpoint", "60%"]);
    user.baton(["config", "team-copy", "ON"]);
    expect(user.baton(["config", "get", "thresholds.checkpoint"]).stdout).toBe("0.6\n");
    expect(user.baton(["config", "--json"]).json().settings).toMatchObject({
      teamCopy: true,
      autopilot: false,
    });
    expect(user.baton(["config", "unset", "teamCopy"]).stdout).toBe("teamCopy = false\n");
  });

  test.each([
    ["autopilot", "maybe"],
    ["thresholds.handoff", "0.5"],
    ["budget", "12"],
    ["colour", "red"],
  ])("refuses %s %s and writes nothing", (key, value) => {
    const user = scratch({ git: false });
    expect(user.baton(["config", "set", key, value]).status).toBe(2);
    expect(existsSync(join(user.home, ".config"))).toBe(false);
  });

  test("a repository cannot switch anything on, and a broken file is named and kept", () => {
    const user = scratch();
    for (const path of [".baton/config.json", ".config/baton/config.json"])
      user.write(path, '{"autopilot":true}');
    expect(user.baton(["config", "autopilot"]).stdout).toBe("false\n");
    const path = user.write(join(user.home, ".config/baton/config.json"), "{oops");
    expect(user.baton(["config", "set", "autopilot", "true"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(path),
    });
    expect(user.read(path)).toBe("{oops");
  });
});
