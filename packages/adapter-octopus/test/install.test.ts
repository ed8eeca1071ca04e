import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { describe, expect, test } from "vitest";

const manifest = "# Ours\nagents:\n  - claude\ncommands: [] # none yet\nworkflow: true";

function octopusProject() {
  const user = scratch();
  user.write(".octopus.yml", manifest);
  user.git("add", ".");
  user.git("commit", "-qm", "Set up Octopus");
  const library = libraryFor(user);
  return { ...user, library, diagnosis: async () => JSON.stringify((await library.doctor()).checks) };
}

test("installs a command and a rule that hold nothing of this machine, and uninstalls without a trace", async () => {
  const { library, read, write, git, cwd, base } = octopusProject();
  await library.install("octopus", { dryRun: true });
  expect(git("status", "--porcelain")).toBe("");

  const result = await library.with({ cwd: dirname(write("src/.keep", "")) }).install("octopus");
  expect(result.notes.join()).toContain("Run `octopus setup`");
  rmSync(join(cwd, "src"), { recursive: true });
  const shared = [".octopus.yml", ".octopus/baton.md", ".octopus/rules/common/baton.local.md"].map(read);
  expect(shared.join()).not.toContain(base);
  expect(shared[2]).toContain("/octopus:baton");

  const run = /run: (.*)/.exec(shared[0])?.[1];
  expect(execSync(run, { cwd, encoding: "utf8" })).toMatch(
    /baton create[\s\S]*doc-spec[\s\S]*baton pass octopus/,
  );

  await library.install("octopus");
  expect(read(".octopus.yml")).toBe(shared[0]);
  await library.uninstall("octopus");
  expect(read(".octopus.yml")).toBe(manifest);
  expect(git("status", "--porcelain")).toBe("");
  expect(existsSync(join(cwd, ".octopus"))).toBe(false);
});

test("uninstalling leaves the folders that hold anything else", async () => {
  const { library, write, cwd } = octopusProject();
  write(".octopus/rules/team.md", "Review in pairs.\n");
  await library.install("octopus");
  await library.uninstall("octopus");
  expect(readdirSync(join(cwd, ".octopus"), { recursive: true })).toEqual([
    "rules",
    join("rules", "team.md"),
  ]);
});

test("a manifest that is missing or unreadable is left alone, with the cause and the fix", async () => {
  const user = scratch();
  const { write, cwd } = user;
  const expectRefusal = async (message: RegExp) => {
    await expect(libraryFor(user).install("octopus")).rejects.toThrow(message);
    expect(existsSync(join(cwd, ".octopus"))).toBe(false);
  };
  await expectRefusal(/no \.octopus\.yml.*octopus setup/);
  write(".octopus.yml", Buffer.from(`\uFEFF${manifest}`, "utf16le"));
  await expectRefusal(/not UTF-8.*Save it as UTF-8/);
  write(".octopus.yml", `${manifest}\n<<<<<<< HEAD\n`);
  await expectRefusal(/Line 6 .*merge conflict/);
  rmSync(join(cwd, ".octopus.yml"));
  mkdirSync(join(cwd, ".octopus.yml"));
  await expectRefusal(/\.octopus\.yml: it is a directory/);
});

test("a user's own file of the same name is neither replaced nor removed", async () => {
  const { library, write, read } = octopusProject();
  const path = write(".octopus/rules/common/baton.local.md", "Pass the baton at stand-up.\n");
  await expect(library.install("octopus")).rejects.toThrow("is not Baton's");
  await library.uninstall("octopus");
  expect([read(path), read(".octopus.yml")]).toEqual(["Pass the baton at stand-up.\n", manifest]);
});

describe("doctor", () => {
  test("notices CRLF line ends, a missing file and a setup that has not been run", async () => {
    const { library, diagnosis, write, cwd } = octopusProject();
    write(".octopus.yml", manifest.replaceAll("\n", "\r\n"));
    write(".claude/commands/octopus:context-handoff.md", "");
    await library.install("octopus");
    rmSync(join(cwd, ".octopus/baton.md"));
    expect(await diagnosis()).toMatch(
      /CRLF[\s\S]*baton\.md is missing[\s\S]*do not have \/octopus:baton yet/,
    );
  });

  test("notices that `octopus setup` has switched off Baton's Claude plugin, until it is switched on again", async () => {
    const { library, diagnosis, write, home, cwd } = octopusProject();
    const plugins = {
      "baton@baton": [{ scope: "project", projectPath: cwd }],
      "other@baton": [{ scope: "user" }],
    };
    write(join(home, ".claude/plugins/installed_plugins.json"), JSON.stringify({ version: 2, plugins }));
    write(".claude/settings.json", JSON.stringify({ permissions: {}, hooks: {} }));
    expect(await diagnosis()).toMatch(
      /baton@baton is installed but switched off[\s\S]*claude plugin enable baton@baton --scope local/,
    );
    expect((await library.doctor()).healthy).toBe(false);
    write(".claude/settings.local.json", JSON.stringify({ enabledPlugins: { "baton@baton": true } }));
    expect(await diagnosis()).not.toContain("switched off");
  });
});
