import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtCli } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { hostUser } from "../rig/index.js";
import { saveDraft, userWithPlugin } from "./plugin.js";
import { type Claude, setUpClaude } from "./rig/index.js";

async function listedPlugin(claude: Claude) {
  const plugins = (await claude.run(["plugin", "list", "--json"])).json();
  return plugins.find(({ id }: { id: string }) => id === "baton@baton");
}

test("the plugin is valid, and its cached copy runs with no other Baton on the machine", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  const download = join(user.base, "download");
  cpSync(dirname(builtCli), download, { recursive: true });
  expect(await user.run("node", [join(download, "baton.mjs"), "install", "claude"])).toMatchObject({
    status: 0,
  });
  const { installPath, readFromFolder } = await listedPlugin(claude);
  for (const target of [installPath, join(installPath, ".claude-plugin/plugin.json")]) {
    expect(await claude.run(["plugin", "validate", "--strict", target])).toMatchObject({ status: 0 });
  }

  // Claude Code runs a local marketplace's plugin in place, so that folder goes too.
  const copy = join(user.base, "cached copy");
  cpSync(installPath, copy, { recursive: true });
  await claude.run(["plugin", "marketplace", "remove", "baton"]);
  for (const path of [download, readFromFolder, join(user.home, "bin/baton")])
    rmSync(path, { recursive: true });
  const session = claude.session(["--plugin-dir", copy]);
  await session.send("/baton:handoff", saveDraft("Cart total", "Multiply by quantity."));
  await session.send("/clear");
  await session.send("Go on.");
  expect(claude.model.last().text).toContain("Multiply by quantity.");
  expect(session.denials()).toEqual([]);
});

test("with the checkout deleted and no baton on PATH, the plugin works and can remove itself", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  user.env.BATON_HOME = join(user.home, "my état");
  const download = join(user.base, "download");
  cpSync(dirname(builtCli), download, { recursive: true });
  await user.run("node", [join(download, "baton.mjs"), "install", "claude"]);
  for (const path of [download, join(user.home, "bin/baton")]) rmSync(path, { recursive: true });

  const session = claude.session();
  await session.send("/baton:handoff", saveDraft("Cart total", "Multiply by quantity."));
  await session.send("/clear");
  await session.send("Go on.");
  expect(claude.model.last().text).toContain("Multiply by quantity.");
  expect(session.denials()).toEqual([]);
  await session.end();

  const own = join((await listedPlugin(claude)).readFromFolder, "runtime/baton.mjs");
  expect(await user.run("node", [own, "doctor"])).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining("warning"),
  });
  expect(await user.run("node", [own, "uninstall", "claude"])).toMatchObject({ status: 0 });
  expect([await listedPlugin(claude), existsSync(claude.settingsFile)]).toEqual([undefined, false]);
});

test.each([
  ["no settings file", undefined],
  ["settings of the user's own", '{"theme":"dark","enabledPlugins":{},"model":"opus","env":{"A":"1"}}'],
  [
    "settings laid out by hand",
    '{\r\n\t"permissions": { "deny": ["Bash(rm *)"], "allow": ["Edit", "Bash(ls)"] },\r\n\r\n\t"model": "opus"\r\n}\r\n',
  ],
])("installing twice and uninstalling leaves %s as before, and keeps handoffs", async (_, settings) => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  if (settings) user.write(claude.settingsFile, settings);
  const readSettings = () => existsSync(claude.settingsFile) && readFileSync(claude.settingsFile, "utf8");
  const before = readSettings();

  expect((await user.baton(["install", "claude", "--dry-run"])).stdout).toContain(
    "plugin install baton@baton",
  );
  expect([readSettings(), await listedPlugin(claude)]).toEqual([before, undefined]);
  for (const _time of [1, 2]) expect(await user.baton(["install", "claude"])).toMatchObject({ status: 0 });
  const { installPath, readFromFolder } = await listedPlugin(claude);
  const { path } = (
    await user.baton(["create", "-", "--json"], { input: "# Cart\n## Goal\nFix it." })
  ).json();

  for (const _time of [1, 2]) expect(await user.baton(["uninstall", "claude"])).toMatchObject({ status: 0 });
  expect([readSettings(), await listedPlugin(claude)]).toEqual([before, undefined]);
  expect([installPath, readFromFolder, path].map(existsSync)).toEqual([false, false, true]);
});

test("uninstalling keeps what the user changed since, in their own configuration directory", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  user.env.CLAUDE_CONFIG_DIR = join(user.base, "work config");
  const layOut = (settings: object) => `${JSON.stringify(settings, null, 4)}\n`;
  const file = user.write(join(user.env.CLAUDE_CONFIG_DIR, "settings.json"), layOut({ model: "opus" }));
  await user.baton(["install", "claude"]);
  expect(await listedPlugin(claude)).toMatchObject({ enabled: true });
  user.write(file, JSON.stringify({ theme: "light", ...JSON.parse(user.read(file)) }));
  await user.baton(["uninstall", "claude"]);
  expect([user.read(file), existsSync(claude.settingsFile)]).toEqual([
    layOut({ model: "opus", theme: "light" }),
    false,
  ]);
});

test("installing over an older version upgrades it", async () => {
  const { user, claude } = await userWithPlugin();
  const { version, readFromFolder } = await listedPlugin(claude);
  const manifest = join(readFromFolder, ".claude-plugin/plugin.json");
  user.write(manifest, JSON.stringify({ ...JSON.parse(user.read(manifest)), version: "0.0.0-old" }));
  const leftover = user.write(join(readFromFolder, "runtime/old.mjs"), "");
  await claude.run(["plugin", "update", "baton@baton"]);
  expect(await listedPlugin(claude)).toMatchObject({ version: "0.0.0-old" });
  expect((await user.baton(["doctor"])).stdout).toMatch(/differs from this Baton.*baton install claude/s);

  await user.baton(["install", "claude"]);
  expect(await listedPlugin(claude)).toMatchObject({ version, enabled: true });
  expect(existsSync(leftover)).toBe(false);
});

test("doctor finds a plugin that the project switches off, and its fix works", async () => {
  const { user, claude } = await userWithPlugin();
  expect(await user.baton(["doctor"])).toMatchObject({ status: 0 });
  const file = user.write(
    ".claude/settings.json",
    JSON.stringify({ enabledPlugins: { "baton@baton": false } }),
  );
  const { status, stdout } = await user.baton(["doctor"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(`switched off in ${file}`)]);

  const fix = /Run: claude (.*)/.exec(stdout)?.[1] ?? "";
  expect(await claude.run(fix.split(" "))).toMatchObject({ status: 0 });
  expect(await user.baton(["doctor"])).toMatchObject({ status: 0 });
  await claude.session().send("/baton:handoff");
  expect(claude.model.last().text).toContain("Every step runs Baton");
});
