import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { type HostUser, listProcessesOf, openTerminal, until } from "../rig/index.js";
import { bothHosts, commandsOf, inSeconds, request } from "./both-hosts.js";

/** Runs Baton in a shell that notes the terminal's settings before and after. */
function openRun(user: HostUser, ...args: string[]) {
  const script = 'stty -g > ../before; baton run "$@"; status=$?; stty -g > ../after; exit $status';
  const terminal = openTerminal(user, ["bash", "-c", script, "-", ...args]);
  async function expectSaneExit(status: number) {
    expect(await terminal.exitStatus()).toBe(status);
    expect(user.read("../after")).toBe(user.read("../before"));
    expect(terminal.tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}")).toBe(
      "0 0 1\n",
    );
  }
  async function goNow() {
    await terminal.waitFor("takes over in");
    terminal.press("Enter");
  }
  return { ...terminal, expectSaneExit, goNow };
}

test("Codex takes over from Claude Code, after /clear and beside a second run", async () => {
  const { user, claude, codex } = await bothHosts();
  claude.model.script(claudeSteps.say("First answer."), claudeSteps.say("Other answer."));
  const terminal = openRun(user, "claude", "codex", "--prompt", "Explain the shop.");
  await terminal.waitFor("First answer.");
  const other = openTerminal(user, ["baton", "run", "claude", "codex", "--prompt", "Write the changelog."]);
  await other.waitFor("Other answer.");
  await terminal.submit("/clear", () => !terminal.shows("First answer."));
  claude.model.script(
    claudeSteps.bash("setsid sleep 987 >/dev/null 2>&1 &"),
    claudeSteps.usageLimit(inSeconds(7200)),
  );
  codex.model.script(codexSteps.say("Codex is on it."));
  await terminal.submit(request, () => claude.model.requests.length > 2);

  await terminal.goNow();
  await terminal.waitFor("Codex is on it.");
  const asked = claude.model.requests.length;
  expect(codex.model.requests[0]?.text).toContain(request);
  expect(codex.model.requests[0]?.text).not.toContain("Write the changelog.");
  expect(commandsOf(user)).not.toContain("sleep 987");
  expect(commandsOf(user).match(/claude --session-id.*/g)).toEqual([expect.stringContaining("changelog")]);
  await terminal.submit("And add a test too", () => codex.model.requests.length > 1);
  expect(codex.model.requests[1]?.text).toContain("And add a test too");
  await terminal.waitFor("Done.");
  await terminal.submit("/quit", () => terminal.shows("[exited"));
  await terminal.expectSaneExit(0);
  expect(terminal.screen()).toMatch(/1\. Claude Code, .*usage-limit, handoff .*\n2\. Codex, .*finished/);
  expect(claude.model.requests).toHaveLength(asked);
  expect(other.shows("[exited")).toBe(false);
});

test("Claude Code takes over from Codex after /new, and !baton pass goes back in place", async () => {
  const { user, claude, codex } = await bothHosts();
  codex.model.script(
    codexSteps.say("First answer."),
    codexSteps.shell("sleep 987", { yield_time_ms: 250 }),
    codexSteps.usageLimit(),
    codexSteps.say("Codex is back."),
  );
  claude.model.script(claudeSteps.say("Claude is on it."));
  const terminal = openRun(user, "codex", "claude", "--prompt", "Explain the shop.");
  await terminal.waitFor("First answer.");
  await terminal.submit("/new", () => terminal.shows("Where should the new"));
  await terminal.pressUntil("Enter", () => !terminal.shows("Where should the new"));
  await terminal.submit(request, () => codex.model.requests.length > 1);

  await terminal.goNow();
  await terminal.waitFor("Claude is on it.");
  expect(claude.model.requests[0]?.text).toContain(request);
  expect(commandsOf(user)).not.toMatch(/sleep 987|no-daemon|app-server/);
  await terminal.submit("Keep prices in cents", () => claude.model.requests.length > 1);
  await terminal.waitFor("Done.");
  expect(codex.model.requests).toHaveLength(3);

  terminal.press("!");
  await terminal.submit("baton pass codex", () => !commandsOf(user).includes("claude --session-id"));
  await terminal.waitFor("Codex is back.");
  expect(codex.model.requests[3]).toMatchObject({
    threadId: codex.model.requests[1]?.threadId,
    text: expect.stringContaining("Keep prices in cents"),
  });
  await terminal.submit("/quit", () => terminal.shows("[exited"));
  await terminal.expectSaneExit(0);
});

test("at the countdown, w waits for the reset and resumes the session", async () => {
  const { user, claude, codex } = await bothHosts();
  claude.model.script(
    claudeSteps.bash("npm test"),
    () => claudeSteps.usageLimit(inSeconds(5)),
    claudeSteps.say("Back again."),
  );
  const terminal = openRun(user, "claude", "codex", "--prompt", request);
  await terminal.waitFor("takes over in");
  terminal.press("w");
  await terminal.waitFor("Back again.");
  expect(claude.model.last().text).toContain(request);
  await terminal.submit("/exit", () => terminal.shows("[exited"));
  await terminal.expectSaneExit(0);
  expect(codex.model.requests).toEqual([]);
});

test.each(["SIGTERM", "a closed terminal"])("%s leaves a handoff and no process", async (cause) => {
  const { user, codex } = await bothHosts();
  codex.model.script(codexSteps.shell("sleep 987", { yield_time_ms: 250 }), codexSteps.say("It is running."));
  const terminal = openRun(user, "codex", "--prompt", request);
  await terminal.waitFor("It is running.");
  if (cause === "SIGTERM") {
    process.kill(
      listProcessesOf(user.home).find(({ command }) => command.includes("baton.cjs run"))?.pid as number,
    );
    await terminal.expectSaneExit(143);
  } else terminal.tmux("kill-server");
  await until(
    () => !/codex|sleep 987/.test(commandsOf(user)),
    () => `the end of:\n${commandsOf(user)}`,
  );
  expect((await user.baton(["show", "--latest"])).stdout).toContain(request);
});
