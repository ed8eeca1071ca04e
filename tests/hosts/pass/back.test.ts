import { join } from "node:path";
import { expect, test } from "vitest";
import { countIn } from "../claude/plugin.js";
import * as claudeSteps from "../claude/rig/index.js";
import { trustHooks } from "../codex/plugin.js";
import * as codexSteps from "../codex/rig/index.js";
import { openTerminal, until } from "../rig/index.js";
import { request, twoHosts } from "./two-hosts.js";

const laterRule = "Coupon codes must ignore case.";
const passedOn = "this session was passed on";

/** The handoff that came last in a request. */
function latestHandoff(text: string): string {
  return text.slice(text.lastIndexOf("<baton-handoff "), text.lastIndexOf("</baton-handoff>"));
}

/** Work that died in Claude Code, which has the plugin, and went on in Codex. */
async function movedToCodex() {
  const hosts = await twoHosts();
  const { user, codex } = hosts;
  await user.baton(["install", "claude"]);
  const sessionId = await hosts.dieInClaude();
  codex.model.script(codexSteps.addFile("src/coupon.js", "export {};"), codexSteps.say("Coupons are begun."));
  expect(await user.baton(["pass", "codex", "--headless"])).toMatchObject({ status: 0 });
  const threadId = codex.model.requests[0]?.threadId;
  await codex.exec(laterRule, { resume: threadId });
  return { ...hosts, sessionId, threadId };
}

test("pass claude --back resumes the original session, told only what Codex did, and so on back and forth", async () => {
  const { user, claude, codex, sessionId, threadId } = await movedToCodex();
  const write = { file_path: join(user.cwd, "src/tax.js"), content: "export {};\n" };
  claude.model.script(claudeSteps.tool("Write", write));
  const before = claude.model.requests.length;
  const flags = ["--", "--output-format", "json", "--permission-mode", "acceptEdits"];
  const back = await user.baton(["pass", "claude", "--back", "--headless", ...flags]);
  expect([back.status, back.json().session_id]).toEqual([0, sessionId]);
  const { text, raw } = claude.model.requests[before];
  expect(text).toContain(request);
  for (const fact of [laterRule, "src/coupon.js"]) expect(latestHandoff(text)).toContain(fact);
  expect(latestHandoff(text)).not.toContain("keep prices in whole cents");
  expect(raw).not.toContain("SKILL-BODY");

  await claude.run(["-p", "--resume", sessionId, "Tax is 19 percent."]);
  expect(claude.model.last().text).not.toContain(passedOn);

  expect(await user.baton(["pass", "codex", "--back", "--headless"])).toMatchObject({ status: 0 });
  const last = codex.model.requests.at(-1);
  expect(last.threadId).toBe(threadId);
  for (const fact of ["Tax is 19 percent.", "src/tax.js"]) expect(latestHandoff(last.text)).toContain(fact);
  for (const known of [laterRule, "keep prices in whole cents"])
    expect(latestHandoff(last.text)).not.toContain(known);

  // A session that knows nothing yet gets every rule, from whichever host it was given in.
  const { stdout } = await user.baton(["pass", "claude", "--print"]);
  for (const rule of ["keep prices in whole cents", laterRule, "Tax is 19 percent."])
    expect(stdout).toContain(rule);
});

test("a terminal offers the way back", async () => {
  const { user, claude } = await movedToCodex();
  const before = claude.model.requests.length;
  claude.model.script(claudeSteps.say("Back again."));
  const terminal = openTerminal(user, ["baton", "pass", "claude", "--", "--permission-mode", "manual"]);
  await terminal.waitFor("Resume that session");
  terminal.press("y");
  await terminal.waitFor("Back again.");
  const { text } = claude.model.requests[before];
  expect([countIn(text, "<baton-handoff "), latestHandoff(text).includes(laterRule)]).toEqual([1, true]);
  expect(text.slice(0, text.indexOf("<baton-handoff "))).toContain("keep prices in whole cents");
});

test("a session that was passed on is told so once", async () => {
  const { claude, sessionId } = await movedToCodex();
  const session = claude.session(["--resume", sessionId]);
  await session.send("Are you back?");
  expect(claude.model.last().news).toContain(`${passedOn} to Codex`);
  await session.send("Good.");
  expect(countIn(claude.model.last().text, passedOn)).toBe(1);
});

test("pass codex --back resumes the original thread in a terminal, told only what Claude Code did", async () => {
  const { user, claude, codex, dieInCodex } = await twoHosts();
  const threadId = await dieInCodex();
  await user.baton(["pass", "claude", "--headless"]);
  await claude.run(["-p", "--continue", `${laterRule} Leave $deploy alone.`]);
  const before = codex.model.requests.length;
  codex.model.script(codexSteps.say("Back again."));
  const terminal = openTerminal(user, ["baton", "pass", "codex", "--back"]);
  await terminal.waitFor("Back again.");
  const first = codex.model.requests[before];
  expect(first.threadId).toBe(threadId);
  expect(latestHandoff(first.text)).toContain(`${laterRule} Leave $deploy alone.`);
  expect(latestHandoff(first.text)).not.toContain("keep prices in whole cents");
  expect(countIn(first.raw, "SKILL-BODY")).toBe(countIn(codex.model.requests[before - 1].raw, "SKILL-BODY"));
});

test("a Codex thread that was passed on is told so once, and not when the work comes back", async () => {
  const { user, claude, codex, dieInCodex } = await twoHosts();
  await user.baton(["install", "codex"]);
  await trustHooks(user, codex);
  const threadId = await dieInCodex();
  await user.baton(["pass", "claude", "--headless"]);
  expect(await user.baton(["pass", "codex", "--back", "--headless"])).toMatchObject({ status: 0 });
  expect(codex.model.requests.at(-1).text).not.toContain(passedOn);

  await user.baton(["pass", "claude", "--back", "--headless"]);
  expect(claude.model.last().news).toContain("Another agent worked on this after you");
  for (const prompt of ["Are you there?", "Good."]) await codex.exec(prompt, { resume: threadId });
  expect(countIn(codex.model.requests.at(-1).text, `${passedOn} to Claude Code`)).toBe(1);
});

test("coming back works while the original session is still open in another terminal", async () => {
  const { user, claude, codex } = await twoHosts();
  claude.model.script(claudeSteps.say("Begun."), claudeSteps.usageLimit(), claudeSteps.say("Back again."));
  const original = claude.tui([request]);
  await original.waitFor("Begun.");
  await original.submit("Go on", () => claude.model.requests.length > 1);
  await original.waitFor("usage limit");
  await until(async () => (await user.baton(["sessions"])).stdout.includes("usage limit"), "the transcript");
  await user.baton(["pass", "codex", "--headless"]);
  await codex.exec(laterRule, { resume: codex.model.requests[0].threadId });
  const terminal = openTerminal(user, [
    "baton",
    "pass",
    "claude",
    "--back",
    "--",
    "--permission-mode",
    "manual",
  ]);
  await terminal.waitFor("Back again.");
  const { text } = claude.model.last();
  expect([text.includes("Begun."), latestHandoff(text).includes(laterRule)]).toEqual([true, true]);
});
