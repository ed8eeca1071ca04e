import { describe, expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { listProcessesOf, openTerminal } from "../rig/index.js";
import { correction, twoHosts } from "./two-hosts.js";

describe("from Claude Code to Codex", () => {
  test("headless", async () => {
    const { user, codex, dieInClaude, expectHandoff } = await twoHosts();
    await dieInClaude();
    expect(await user.baton(["pass", "codex", "--headless"])).toMatchObject({ status: 0 });
    expectHandoff(codex.model.requests[0]);
  });

  test("in a terminal, where the user lands in Codex", async () => {
    const { user, codex, dieInClaude, expectHandoff } = await twoHosts();
    await dieInClaude();
    codex.model.script(codexSteps.say("Picking it up."), codexSteps.say("Still here."));
    const terminal = openTerminal(user, ["baton", "pass", "codex"]);
    await terminal.waitFor("Picking it up.");
    expectHandoff(codex.model.requests[0]);
    await terminal.submit("Are you there", () => codex.model.requests.length > 1);
    await terminal.waitFor("Still here.");
  });
});

describe("from Codex to Claude Code", () => {
  const routes = [
    { route: "attached", settings: undefined, words: correction },
    {
      route: "piped",
      settings: { permissions: { deny: ["Read(~/.local/**)"] } },
      words: correction.replace("@", "\\@"),
    },
  ];

  test.each(routes)("headless, $route", async ({ settings, words }) => {
    const { user, claude, dieInCodex, expectHandoff } = await twoHosts(settings);
    await dieInCodex();
    expect(await user.baton(["pass", "claude", "--headless"])).toMatchObject({ status: 0 });
    expectHandoff(claude.model.requests[0], words);
  });

  test.each(routes)(
    "in a terminal, where the user lands in Claude Code, $route",
    async ({ settings, words }) => {
      const { user, claude, dieInCodex, expectHandoff } = await twoHosts(settings);
      await dieInCodex();
      claude.model.script(claudeSteps.say("Picking it up."), claudeSteps.say("Still here."));
      const terminal = openTerminal(user, ["baton", "pass", "claude", "--", "--permission-mode", "manual"]);
      await terminal.waitFor("Picking it up.");
      expectHandoff(claude.model.requests[0], words);
      await terminal.submit("Are you there", () => claude.model.requests.length > 1);
      await terminal.waitFor("Still here.");
      await terminal.submit("/exit", () => terminal.shows("[exited"));
      expect(await terminal.exitStatus()).toBe(0);
    },
  );
});

describe("in a terminal", () => {
  test("the user picks between sessions and confirms drift, and the host still gets every key", async () => {
    const { user, claude, codex } = await twoHosts();
    await codex.exec("Fix the cart total.");
    await codex.exec("Write the README.");
    user.git("switch", "-qc", "elsewhere");
    claude.model.script(claudeSteps.say("Picking it up."));
    const terminal = openTerminal(user, ["baton", "pass", "claude", "--", "--permission-mode", "manual"]);
    await terminal.waitFor("Fix the cart total.");
    await terminal.pressUntil("Down", () => terminal.shows(/●.*Fix the cart total/));
    await terminal.pressUntil("Enter", () => terminal.shows("all the same?"));
    terminal.press("y");
    await terminal.waitFor("Picking it up.");
    const [first] = claude.model.requests;
    expect(first.text).toMatch(/Branch: was main, now elsewhere.*Fix the cart total/s);
    expect(first.raw).not.toContain("Write the README");
    await terminal.submit("Every key of this line arrives", () => claude.model.requests.length > 1);
    expect(claude.model.last().news).toContain("Every key of this line arrives");
  });

  test("ending Baton ends the host, and gives the terminal back", async () => {
    const { user, claude, dieInCodex } = await twoHosts();
    await dieInCodex();
    claude.model.script(claudeSteps.say("Picking it up."));
    const terminal = openTerminal(user, ["baton", "pass", "claude", "--", "--permission-mode", "manual"]);
    await terminal.waitFor("Picking it up.");
    const running = (pattern: RegExp) =>
      listProcessesOf(user.home).filter(({ command }) => pattern.test(command));
    const [baton] = running(/^node \S+ pass claude/);
    process.kill(baton.pid, "SIGTERM");
    expect(await terminal.exitStatus()).toBe(143);
    expect(running(/^\S*claude\S* --permission-mode/)).toEqual([]);
    expect(terminal.tmux("display", "-p", "#{alternate_on} #{cursor_flag}").trim()).toBe("0 1");
  });
});
