import { execSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";

const manifest = "# Ours\nagents:\n  - claude\ncommands: [] # none yet\nworkflow: true";

function octopusProject() {
  const user = scratch();
  user.write(".octopus.yml", manifest);
  user.git("add", ".");
  user.git("commit", "-qm", "Set up Octopus");
  return user;
}

test("installs a command and a rule that hold nothing of this machine, and uninstalls without a trace", () => {
  const { baton, read, write, git, cwd, base } = octopusProject();
  baton(["install", "octopus", "--dry-run"]);
  expect(git("status", "--porcelain")).toBe("");

  const result = baton(["install", "octopus"], { cwd: dirname(write("src/.keep", "")) });
  expect(result.stdout + result.stderr).toContain("Run `octopus setup`");
  rmSync(join(cwd, "src"), { recursive: true });
  const shared = [".octopus.yml", ".octopus/baton.md", ".octopus/rules/common/baton.local.md"].map(read);
  expect(shared.join()).not.toContain(base);
  expect(shared[2]).toContain("/octopus:baton");

  const run = /run: (.*)/.exec(shared[0])?.[1];
  expect(execSync(run, { cwd, encoding: "utf8" })).toMatch(
    /baton create[\s\S]*doc-spec[\s\S]*baton pass octopus/,
  );

  expect(baton(["install", "octopus"]).status).toBe(0);
  expect(read(".octopus.yml")).toBe(shared[0]);
  baton(["uninstall", "octopus"]);
  expect(read(".octopus.yml")).toBe(manifest);
  expect(git("status", "--porcelain")).toBe("");
});

test("a manifest that is missing or unreadable is left alone, with the cause and the fix", () => {
  const { baton, write, cwd } = scratch();
  const expectRefusal = (message: RegExp) => {
    const { status, stderr } = baton(["install", "octopus"]);
    expect(stderr).toMatch(message);
    expect(status).not.toBe(0);
    expect(existsSync(join(cwd, ".octopus"))).toBe(false);
  };
  expectRefusal(/no \.octopus\.yml.*octopus setup/);
  write(".octopus.yml", Buffer.from(`\uFEFF${manifest}`, "utf16le"));
  expectRefusal(/not UTF-8.*Save it as UTF-8/);
  write(".octopus.yml", `${manifest}\n<<<<<<< HEAD\n`);
  expectRefusal(/Line 6 .*merge conflict/);
  rmSync(join(cwd, ".octopus.yml"));
  mkdirSync(join(cwd, ".octopus.yml"));
  expectRefusal(/\.octopus\.yml: it is a directory/);
});

test("a user's own file of the same name is neither replaced nor removed", () => {
  const { baton, write, read } = octopusProject();
  const path = write(".octopus/rules/common/baton.local.md", "Pass the baton at stand-up.\n");
  expect(baton(["install", "octopus"]).stderr).toContain("is not Baton's");
  baton(["uninstall", "octopus"]);
  expect([read(path), read(".octopus.yml")]).toEqual(["Pass the baton at stand-up.\n", manifest]);
});

describe("doctor", () => {
  test("notices CRLF line ends, a missing file and a setup that has not been run", () => {
    const { baton, write, cwd } = octopusProject();
    write(".octopus.yml", manifest.replaceAll("\n", "\r\n"));
    write(".claude/commands/octopus:context-handoff.md", "");
    baton(["install", "octopus"]);
    rmSync(join(cwd, ".octopus/baton.md"));
    expect(baton(["doctor"]).stdout).toMatch(
      /CRLF[\s\S]*baton\.md is missing[\s\S]*do not have \/octopus:baton yet/,
    );
  });

  test("notices that `octopus setup` has switched off Baton's Claude plugin, until it is switched on again", () => {
    const { baton, write, home, cwd } = octopusProject();
    const plugins = {
      "baton@baton": [{ scope: "project", projectPath: cwd }],
      "other@baton": [{ scope: "user" }],
    };
    write(join(home, ".claude/plugins/installed_plugins.json"), JSON.stringify({ version: 2, plugins }));
    write(".claude/settings.json", JSON.stringify({ permissions: {}, hooks: {} }));
    const { stdout, status } = baton(["doctor"]);
    expect(stdout).toMatch(
      /baton@baton is installed but switched off[\s\S]*claude plugin enable baton@baton --scope local/,
    );
    expect(status).toBe(1);
    write(".claude/settings.local.json", JSON.stringify({ enabledPlugins: { "baton@baton": true } }));
    expect(baton(["doctor"]).stdout).not.toContain("switched off");
  });
});
