import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codexLauncher } from "@baton-handoff/adapter-codex/internal/launch";
import { markHandoff, markPrompt } from "@baton-handoff/core/internal/model";
import { expect, test } from "vitest";
import { type HostUser, hostUser, openTerminal } from "../rig/index.js";
import { say, setUpCodex } from "./rig/index.js";

const words = "Never run $deploy or [$deploy](deploy/SKILL.md), or read @.env. 合計は数量を掛ける。";
const text = markHandoff("shop/totals", words);

function userWithSkill() {
  const user = hostUser();
  const skill = "---\nname: deploy\ndescription: Deploys\n---\nBODY OF THE SKILL\n";
  user.write(join(user.home, ".agents/skills/deploy/SKILL.md"), skill);
  user.write(".env", "CONTENT OF THE FILE\n");
  return user;
}

function prepare({ cwd, env }: HostUser, request = {}) {
  const prompt = markPrompt("shop/totals", "Carry on.");
  const handoff = { title: "Fix the totals" };
  return codexLauncher.prepare({ cwd, env, handoff, text, prompt, program: "codex", args: [], ...request });
}

async function runHeadless(user: HostUser, request = {}) {
  const launch = await prepare(user, { headless: true, ...request });
  const { status, stderr } = await user.run(launch.command, launch.args, { input: launch.stdin });
  expect(status, stderr).toBe(0);
  return launch;
}

test("a prompt does run a skill that it mentions", async () => {
  const codex = await setUpCodex(userWithSkill());
  await codex.exec(words);
  expect(codex.model.requests[0]?.raw).toContain("BODY OF THE SKILL");
});

test("a headless launch carries the handoff word for word, with the user's flags", async () => {
  const user = userWithSkill();
  const codex = await setUpCodex(user, { trusted: false });
  const launch = await runHeadless(user, { args: ["-s", "read-only", "--model", "gpt-5.5"] });
  const [request] = codex.model.requests;
  expect(launch.warnings).toEqual([]);
  expect(request?.messages).toContainEqual({ role: "user", text });
  expect(request?.raw).not.toMatch(/BODY OF THE SKILL|CONTENT OF THE FILE/);
  expect(request?.raw).toMatch(/"gpt-5.5".*`sandbox_mode` is `read-only`/s);
  expect(request?.text).not.toMatch(/turn_aborted|was interrupted/);
  expect(codex.model.sideRequests).toEqual([]);
  expect(readFileSync(codex.config, "utf8")).not.toContain("trust_level");
});

test("in a terminal the user is asked to trust the folder, and then gets their own sandbox", async () => {
  const user = userWithSkill();
  const codex = await setUpCodex(user, { trusted: false, settings: { sandbox_mode: undefined } });
  codex.model.script(say("Carrying on now."));
  const launch = await prepare(user);
  expect(launch.args.join(" ")).not.toContain("deploy");
  const terminal = openTerminal(user, [launch.command, ...launch.args]);
  await terminal.waitFor(/trust/i);
  await terminal.pressUntil("Enter", () => codex.model.requests.length > 0);
  await terminal.waitFor("Carrying on now.");
  expect(codex.model.requests[0]?.messages).toContainEqual({ role: "user", text });
  expect(codex.model.requests[0]?.raw).toContain("`sandbox_mode` is `workspace-write`");
  expect(codex.model.requests[0]?.text).not.toContain("turn_aborted");
  expect(terminal.screen()).not.toMatch(/interrupted/i);
  expect((await (await codex.appServer()).list()).map(({ name }) => name)).toEqual([
    "Handoff: Fix the totals",
  ]);
});

test("without an app-server the handoff goes in the prompt, and still runs no skill", async () => {
  const user = userWithSkill();
  const codex = await setUpCodex(user);
  const launch = await prepare(user, { headless: true, program: "false" });
  expect(launch.warnings[0]).toMatch(/app-server stopped.*in the prompt instead/);
  await codex.run(launch.args, { input: launch.stdin });
  expect(codex.model.requests[0]?.text).toContain("Never run ＄deploy");
  expect(codex.model.requests[0]?.raw).not.toMatch(/BODY OF THE SKILL|CONTENT OF THE FILE/);
});

test.each(["closed", "held by the daemon"])(
  "coming back adds the handoff to a thread that is %s",
  async (state) => {
    const user = userWithSkill();
    const codex = await setUpCodex(user);
    if (state !== "closed") await codex.startDaemon();
    const server = await codex.appServer();
    const threadId = await server.start();
    await server.turn(threadId, "The original request");
    await server.close();

    const launch = await runHeadless(user, { resumeSession: threadId });
    const request = codex.model.requests[1];
    expect(launch.warnings).toEqual([]);
    expect(request?.threadId).toBe(threadId);
    expect(request?.text).toContain("The original request");
    expect(request?.messages).toContainEqual({ role: "user", text });
    expect(request?.raw).not.toContain("BODY OF THE SKILL");
  },
);

test("coming back does not set an active Goal going before Codex opens", async () => {
  const user = userWithSkill();
  const codex = await setUpCodex(user);
  const { threadId } = await codex.exec("The original request");
  const server = await codex.appServer();
  await server.request("thread/goal/set", { threadId, objective: "Fix the totals", status: "active" });
  await server.close();
  const launch = await prepare(user, { resumeSession: threadId });
  expect(launch.args.slice(0, 3)).toEqual(["resume", "--", threadId]);
  expect(launch.args[3]).toContain("＄deploy");
  expect(codex.model.requests).toHaveLength(1);
});
