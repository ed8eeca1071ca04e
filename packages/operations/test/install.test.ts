import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test, vi } from "vitest";
import { adapters } from "../../../apps/cli/src/adapters.js";
import { applyStep } from "../src/install/steps.js";

// No real file system refuses the second of two renames in one directory on demand.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

test("when the new plugin cannot be moved into place, the old one is put back", async () => {
  const user = scratch({ git: false });
  user.write("plugin/a.txt", "old");
  const rename = renameSync.getMockImplementation();
  renameSync.mockImplementationOnce(rename).mockImplementationOnce(() => {
    throw Object.assign(new Error("busy"), { code: "EBUSY" });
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
