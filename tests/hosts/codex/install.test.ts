import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtCli } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { type HostUser, hostUser } from "../rig/index.js";
import { notices, saveDraft, trustHooks, userWithPlugin } from "./plugin.js";
import { type Codex, say, setUpCodex, tool } from "./rig/index.js";

async function listedPlugins(codex: Codex) {
  return (await codex.run(["plugin", "list", "--json"])).json().installed;
}

/** What `doctor` says of Codex. */
async function diagnose(user: HostUser) {
  const { checks } = (await user.baton(["doctor", "--json"])).json();
  return checks
    .filter(({ subject }) => subject === "codex")
    .map(({ status, message, fix = "" }) => `${status}: ${message} ${fix}`)
    .join("\n");
}

test("the skill, the hooks and the MCP server run with no other Baton on the machine", async () => {
  const user = hostUser();
  const codex = await setUpCodex(user);
  const download = join(user.base, "download");
  cpSync(dirname(builtCli), download, { recursive: true });
  const folder = join(user.base, "my plugins/baton");
  await user.run("node", [join(download, "baton.mjs"), "install", "codex", "--out", folder]);
  expect(await listedPlugins(codex)).toEqual([]);
  await codex.run(["plugin", "marketplace", "add", folder]);
  await codex.run(["plugin", "add", "baton@baton"]);
  await trustHooks(user, codex);
  for (const path of [download, join(folder, "skills"), join(user.home, "bin/baton")])
    rmSync(path, { recursive: true });

  const server = await codex.appServer();
  const { data } = await server.request("skills/list", { cwds: [user.cwd] });
  expect(data[0].errors).toEqual([]);
  expect(data[0].skills).toContainEqual(
    expect.objectContaining({
      name: "baton:handoff",
      interface: expect.objectContaining({ displayName: "Baton handoff" }),
    }),
  );
  await server.close();

  codex.model.script(saveDraft("Cart total", "Multiply by quantity."), tool("mcp__baton__search", {}));
  await codex.exec("$baton:handoff");
  expect(codex.model.requests.at(-1)?.toolOutput).toContain("Cart total");
  await codex.exec("Something else.");
  expect(notices(codex.model.requests.at(-1))).toEqual([expect.stringContaining("recent handoffs")]);
});

test("installing twice and uninstalling leaves config.toml as before, and keeps handoffs", async () => {
  const user = hostUser();
  const codex = await setUpCodex(user, { tables: "# My own note\n[tui]\nanimations = false" });
  const readConfig = () => readFileSync(codex.config, "utf8");
  const before = readConfig();
  expect((await user.baton(["install", "codex", "--dry-run"])).stdout).toContain("plugin add baton@baton");
  expect([readConfig(), await diagnose(user)]).toEqual([before, expect.stringMatching(/^absent/)]);

  for (const _time of [1, 2]) {
    const { status, stdout } = await user.baton(["install", "codex"]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("/hooks")]);
  }
  const [plugin, ...others] = await listedPlugins(codex);
  expect([plugin.pluginId, plugin.enabled, others]).toEqual(["baton@baton", true, []]);
  expect(readConfig()).not.toContain("trusted_hash");
  const { path } = (
    await user.baton(["create", "-", "--json"], { input: "# Cart\n## Goal\nFix it." })
  ).json();

  expect(await user.baton(["uninstall", "codex"])).toMatchObject({ status: 0 });
  expect((await user.baton(["uninstall", "codex"])).stdout).toContain("nothing to change");
  expect([readConfig(), await listedPlugins(codex)]).toEqual([before, []]);
  const cache = join(codex.home, "plugins/cache/baton");
  expect([cache, plugin.source.path, path].map(existsSync)).toEqual([false, false, true]);
});

test("hooks run only once the user trusts them in Codex, and doctor follows their trust", async () => {
  const user = hostUser();
  const codex = await setUpCodex(user);
  await user.baton(["install", "codex"]);
  await user.baton(["create", "-"], { input: "# Cart\n## Goal\nFix it." });
  expect(await diagnose(user)).toMatch(/^problem: .*8 of 8 hooks: untrusted.*\/hooks/m);
  await codex.exec("Hello.");
  expect(notices(codex.model.requests[0])).toEqual([]);

  codex.model.script(say("Hello again."));
  const terminal = codex.tui(["--no-daemon", "Hello?"]);
  await terminal.waitFor("Trust all and continue");
  await terminal.pressUntil("Down", () => terminal.shows(/›.*Trust all and continue/));
  await terminal.pressUntil("Enter", () => !terminal.shows("Trust all and continue"));
  await terminal.waitFor("Hello again.");
  expect(notices(codex.model.requests[1])).toEqual([expect.stringContaining("recent handoffs")]);
  expect(await user.baton(["doctor"])).toMatchObject({ status: 0 });

  const [{ version }] = await listedPlugins(codex);
  user.write(join(codex.home, "plugins/cache/baton/baton", version, "skills/handoff/SKILL.md"), "Edited");
  expect(await diagnose(user)).toMatch(/differs from this Baton.*\nproblem: .*modified since/);
  await user.baton(["install", "codex"]);
  expect(await diagnose(user)).toMatch(/^ok: .*\nok: All 8 hooks are trusted/);
});

test("doctor finds what is switched off or gone, and installing again mends it", async () => {
  const { user, codex } = await userWithPlugin();
  const editConfig = (from: string, to: string) =>
    user.write(codex.config, user.read(codex.config).replace(from, to));
  editConfig("[features]", "[features]\nhooks = false");
  expect(await diagnose(user)).toContain("problem: Codex loads none of the plugin's hooks");
  editConfig("hooks = false", "");
  editConfig("enabled = true", "enabled = false");
  expect(await diagnose(user)).toMatch(/^problem: The plugin is switched off.*baton install codex/);

  const [{ source }] = await listedPlugins(codex);
  rmSync(source.path, { recursive: true });
  expect(await diagnose(user)).toMatch(/^problem: .*is gone.*baton install codex/);
  const env = { BATON_HOME: join(user.base, "moved") };
  expect(await user.baton(["install", "codex"], { env })).toMatchObject({ status: 0 });
  expect(await diagnose(user)).toMatch(/^ok: .*\nok: /);
});

test("--skill-only takes the hooks away and keeps the skill", async () => {
  const { user, codex, model, stored } = await userWithPlugin();
  await user.baton(["install", "codex", "--skill-only"]);
  expect(await diagnose(user)).toMatch(/^ok: .*without hooks\. $/);
  model.script(saveDraft("Cart total", "Multiply by quantity."));
  await codex.exec("$baton:handoff");
  expect(model.requests.at(-1)?.toolOutput).toContain("$baton:handoff resume");
  expect(await stored()).toHaveLength(1);
  await codex.exec("Something else.");
  expect(notices(model.requests.at(-1))).toEqual([]);
});

test("with the Claude Code plugin loaded too, nothing fires twice", async () => {
  const { user, codex, model } = await userWithPlugin();
  const folder = join(user.base, "claude-plugin");
  await user.baton(["install", "claude", "--out", folder]);
  const listing = join(folder, ".claude-plugin/marketplace.json");
  user.write(listing, JSON.stringify({ ...JSON.parse(user.read(listing)), name: "team" }));
  await codex.run(["plugin", "marketplace", "add", folder]);
  await codex.run(["plugin", "add", "baton@team"]);
  await trustHooks(user, codex);

  const server = await codex.appServer();
  const { data } = await server.request("hooks/list", { cwds: [user.cwd] });
  expect(data[0].hooks).toContainEqual(
    expect.objectContaining({ pluginId: "baton@team", eventName: "sessionStart", trustStatus: "trusted" }),
  );
  const threadId = await server.start();
  await server.turn(threadId, "Keep prices in whole cents.");
  await server.compact(threadId);
  await server.turn(threadId, "Go on.");
  expect(notices(model.requests.at(-1))).toEqual([expect.stringContaining("compacted once")]);
  expect((await user.baton(["doctor"])).stdout).not.toContain("Hooks logged");
});
