import fs, { existsSync, readdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { standInClaude } from "@baton-handoff/test-support/stand-in-claude";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { applyStep } from "../src/install/steps.js";

test("when the new plugin cannot be moved into place, the old one is put back", async () => {
  const user = scratch({ git: false });
  user.write("plugin/a.txt", "old");
  // No real file system refuses the second of two renames in one directory on demand.
  const { renameSync } = fs;
  const rename = vi.spyOn(fs, "renameSync");
  rename.mockImplementationOnce(renameSync).mockImplementationOnce(() => {
    throw Object.assign(new Error("busy"), { code: "EBUSY" });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    rename.mockRestore();
    syncBuiltinESMExports();
  });
  const step = {
    kind: "directory",
    path: join(user.cwd, "plugin"),
    files: [{ path: "a.txt", content: "new" }],
  };
  await expect(applyStep(step, user)).rejects.toThrow("Cannot write");
  expect([readdirSync(user.cwd), user.read("plugin/a.txt")]).toEqual([["plugin"], "old"]);
  await applyStep(step, user);
  expect([readdirSync(user.cwd), user.read("plugin/a.txt")]).toEqual([["plugin"], "new"]);
});

test("the skill, the approved commands and the forwarded variables follow from the list of hosts", async () => {
  const user = scratch({ git: false });
  const toy = {
    name: "toy",
    label: "Toy Agent",
    variables: ["TOY_HOME"],
    deliver: { kind: "launch", program: "toy" },
  };
  const baton = libraryFor(user, { adapters: [...adapters, toy] });
  await baton.install("claude", { out: "claude" });
  await baton.install("codex", { out: "codex" });
  expect(user.read("claude/skills/handoff/SKILL.md")).toMatch(/`codex` \(Codex\).*`toy` \(Toy Agent\)/);
  const approved = user.read("claude/hooks/launched-hosts.txt").split("\n");
  expect(["codex", "toy", "gsd"].map((name) => approved.includes(name))).toEqual([true, true, false]);
  expect(JSON.parse(user.read("codex/.mcp.json")).mcpServers.baton.env_vars).toEqual(
    expect.arrayContaining(["BATON_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "TOY_HOME"]),
  );
});

describe.skipIf(process.platform === "win32")("with a stand-in for Claude Code", () => {
  function setUp(version?: string) {
    const user = scratch({ git: false });
    standInClaude(user, version);
    const baton = libraryFor(user);
    const warnings = async () =>
      (await baton.doctor()).checks
        .filter(({ subject, status }) => subject === "claude" && status === "warning")
        .map(({ message }) => message);
    return { user, baton, warnings, plugin: join(user.home, ".local/state/baton/.plugins/claude") };
  }

  test("a refresh brings an installed plugin up to date, without the hooks that were left out", async () => {
    const { user, baton, warnings, plugin } = setUp();
    await baton.install("claude", { skillOnly: true });
    user.write(join(plugin, "skills/handoff/SKILL.md"), "An older text.");
    await baton.refreshPlugins({ dryRun: true });
    expect(await warnings()).toEqual([expect.stringContaining("differs from this Baton")]);
    expect(await baton.refreshPlugins()).toMatchObject({
      refreshed: [{ host: "claude" }],
      failed: [],
      available: [],
    });
    expect([await warnings(), existsSync(join(plugin, "hooks"))]).toEqual([[], false]);
  });

  test("doctor says when the plugin's Node is gone, and does not mind another one", async () => {
    const { user, baton, warnings, plugin } = setUp();
    await baton.install("claude");
    user.write(join(plugin, "runtime/node-path.txt"), `${join(user.base, "bin/node")}\n`);
    expect(await warnings()).toEqual([]);
    user.write(join(plugin, "runtime/node-path.txt"), "/gone/node\n");
    expect(await warnings()).toEqual([
      expect.stringContaining("Node that the plugin was installed with is gone"),
    ]);
  });

  test.each([
    ["2.1.77", [expect.stringMatching(/2\.1\.77 is older than 2\.1\.358.*nothing is saved at a limit/)]],
    ["2.1.358", []],
    ["2.10.0", []],
    ["nightly", []],
  ])("doctor says what is lost with version %s", async (version, expected) =>
    expect(await setUp(version).warnings()).toEqual(expected),
  );

  test("uninstall leaves settings that hold nothing of Baton's byte for byte", async () => {
    const { user, baton } = setUp();
    const text = '{"enabledPlugins":["x@y"],"a":"\\u00e9","n":1.0}\n';
    const settings = user.write(join(user.home, ".claude/settings.json"), text);
    await baton.install("claude");
    await baton.uninstall("claude");
    expect(user.read(settings)).toBe(text);
  });
});
