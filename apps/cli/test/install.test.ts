import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@baton-handoff/core/internal/system";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { standInClaude } from "@baton-handoff/test-support/stand-in-claude";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";

test.skipIf(!findProgram("pwsh", process.env))(
  "the skill's PowerShell form saves a draft as it was written",
  async () => {
    const user = scratch();
    const baton = libraryFor(user);
    await baton.install("claude", { out: "my plugin" });
    const next = "Don't expand `$PRICE` or $(date): 数量を掛ける。";
    const script = /```powershell\n(.*?)```/s
      .exec(user.read("my plugin/skills/handoff/SKILL.md"))[1]
      .replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, join(user.cwd, "my plugin"))
      .replace(/^#.*/m, () => `# Cart\n## Next action\n${next}`);
    // Windows PowerShell pipes text as ASCII unless it is told otherwise.
    const file = user.write(
      join(user.temp, "save.ps1"),
      `$OutputEncoding = [Text.Encoding]::ASCII\n${script}`,
    );
    const env = { ...user.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    expect(spawnSync("pwsh", ["-NoProfile", "-File", file], { cwd: user.cwd, env }).status).toBe(0);
    expect(user.read((await baton.list()).hits[0].path)).toContain(next);
  },
);

describe.skipIf(process.platform === "win32")("on a system with sh", () => {
  test("the installed hooks work with no node on PATH, with an old one, and once their own is gone", async () => {
    const user = scratch({ git: false });
    await libraryFor(user).install("claude", { out: "my plugin" });
    const { command } = JSON.parse(user.read("my plugin/hooks/hooks.json")).hooks.PostToolUse[0].hooks[0];
    const transcript = new ClaudeTranscript(user).user("Fix the cart.").say("Started.");
    const PATH = join(user.base, "bin");
    let calls = 0;
    function warning() {
      const payload = {
        hook_event_name: "PostToolUse",
        session_id: `session-${calls++}`,
        transcript_path: transcript.save(),
        cwd: user.cwd,
        context_window: { context_window_size: 100_000 },
      };
      const env = { ...user.env, PATH, CLAUDE_PLUGIN_ROOT: join(user.cwd, "my plugin") };
      const { status, stdout } = spawnSync(command, {
        shell: true,
        env,
        input: JSON.stringify(payload),
        encoding: "utf8",
      });
      return [status, stdout.includes("90% full")];
    }
    expect(warning()).toEqual([0, true]);
    chmodSync(user.write(join(PATH, "node"), '#!/bin/sh\necho v18.20.4\n[ "$1" = --version ]\n'), 0o755);
    expect(warning()).toEqual([0, true]);

    user.write("my plugin/runtime/node-path.txt", "/gone/node\n");
    const managed = join(user.home, ".nvm/versions/node/v22.1.0/bin");
    mkdirSync(managed, { recursive: true });
    symlinkSync(process.execPath, join(managed, "node"));
    expect(warning()).toEqual([0, true]);
  });

  test("with no host, install offers the hosts that it finds, and later refreshes what is installed", () => {
    const user = scratch({ git: false });
    standInClaude(user);
    expect(user.baton(["install"])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/not installed in any host.*\n {2}baton install claude\n$/s),
    });
    user.baton(["install", "claude"]);
    expect(user.baton(["install", "--json"]).json()).toMatchObject({
      refreshed: [{ host: "claude" }],
      available: [],
    });
    expect(user.baton(["install", "--out", "plugin"]).status).toBe(2);
  });
});
