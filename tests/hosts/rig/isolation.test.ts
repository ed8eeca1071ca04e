import { realpathSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { expect, test } from "vitest";
import claudePins from "../claude/programs.json";
import codexPins from "../codex/programs.json";
import { endProcessesOf, hostUser, listProcessesOf, openTerminal, shopFix } from "./index.js";

test("only loopback exists", () => {
  expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
});

test.each([
  ["claude", claudePins["@anthropic-ai/claude-code"]],
  ["codex", codexPins["@openai/codex"]],
])("a login shell finds only the pinned %s", async (program, version) => {
  const user = hostUser();
  const found = await user.run("bash", ["-lc", `type -ap ${program}`]);
  expect(realpathSync(found.stdout.trim())).toMatch(/^\/home\/hosts\//);
  expect((await user.run(program, ["--version"])).stdout).toContain(version);
});

test("the shop's test fails in a terminal, and passes once fixed", async () => {
  const user = hostUser();
  const terminal = openTerminal(user, ["npm", "test"]);
  expect(await terminal.exitStatus()).toBe(1);
  expect(terminal.screen()).toContain("total counts quantity");
  user.write(shopFix.path, user.read(shopFix.path).replace(shopFix.from, shopFix.to));
  expect((await user.run("npm", ["test"])).status).toBe(0);
});

test("a user's detached processes are ended, and another user's are not", async () => {
  const [leaving, staying] = [hostUser(), hostUser()];
  for (const user of [leaving, staying])
    await user.run("bash", ["-c", "setsid sleep infinity &>/dev/null &"]);
  await endProcessesOf(leaving.home);
  expect([leaving, staying].map(({ home }) => listProcessesOf(home).length)).toEqual([0, 1]);
});
