import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setUpCodex } from "../codex/rig/index.js";
import { shopFix, until } from "../rig/index.js";
import { countIn, saveDraft, userWithPlugin } from "./plugin.js";
import { bash, edit, say, tool, usageLimit } from "./rig/index.js";

const rule = "Prices stay in whole cents; `Math.round` is off limits (für immer).";
const at = (tokens: number) => ({ ...say("Done."), tokens });

test("a rule given before /compact is there after it, though the summary drops it", async () => {
  const { claude, model, stored } = await userWithPlugin();
  const session = claude.session();
  await session.send(rule);
  for (const turn of [1, 2]) {
    for (const step of ["cart", "tax", "coupons"]) await session.send(`Look at the ${step}, round ${turn}.`);
    await session.send("/compact");
    await session.send("Go on.");
    const [injected] = /<baton-handoff .*<\/baton-handoff>/s.exec(model.last().text) ?? [""];
    expect([countIn(injected, rule), countIn(model.last().text, rule)]).toEqual([1, 1]);
  }
  await session.end();
  expect(await stored()).toHaveLength(1);
});

test.each([
  { name: "a 1M model", args: [], checkpoint: 280_000, handoff: 340_000 },
  { name: "a 200k model", args: ["--model", "claude-sonnet-4-5"], checkpoint: 140_000, handoff: 170_000 },
  { name: "--autocompact", args: ["--autocompact", "300k"], checkpoint: 210_000, handoff: 252_000 },
  {
    name: "autoCompactWindow",
    settings: { autoCompactWindow: 200_000 },
    checkpoint: 140_000,
    handoff: 157_000,
  },
  { name: "the user's thresholds", config: ["50%", "60%"], checkpoint: 200_000, handoff: 240_000 },
  { name: "no compaction", settings: { autoCompactEnabled: false }, checkpoint: 700_000, handoff: 850_000 },
])(
  "each warning fires once, at the right fill, with $name",
  async ({ args, settings, config = [], checkpoint, handoff }) => {
    const { user, claude, model } = await userWithPlugin(settings);
    for (const [index, share] of config.entries())
      await user.baton(["config", "set", `thresholds.${["checkpoint", "handoff"][index]}`, share]);
    const session = claude.session(args);
    const warnings = [];
    for (const tokens of [checkpoint - 1000, checkpoint, handoff - 1000, handoff, handoff + 1000]) {
      await session.send("Work.", at(tokens));
      await session.send("More.", at(tokens));
      warnings.push(
        ["a checkpoint is due", "a handoff is due"].map((words) => countIn(model.last().text, words)).join(),
      );
    }
    expect(warnings).toEqual(["0,0", "1,0", "1,0", "1,1", "1,1"]);
    expect(model.last().text).toContain("Then keep working");
    expect(model.sideRequests.filter(({ kind }) => kind === "compaction")).toEqual([]);
  },
);

test("a handoff is due before a compaction that the user has moved", async () => {
  const { claude, model } = await userWithPlugin();
  const session = claude.session([], { env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "30" } });
  const seen = [];
  for (const tokens of [243_000, 244_000, 293_000, 295_000]) {
    for (const prompt of ["Work.", "More."]) await session.send(prompt, at(tokens));
    seen.push([
      /about to be compacted/.test(model.last().news),
      model.sideRequests.some(({ kind }) => kind === "compaction"),
    ]);
  }
  expect(seen).toEqual([
    [false, false],
    [true, false],
    [false, false],
    [false, true],
  ]);
});

test("in the terminal interface a full context asks for /clear, also when the node on PATH does not work", async () => {
  const { user, claude, model } = await userWithPlugin();
  const PATH = join(user.base, "bare");
  chmodSync(user.write(join(PATH, "node"), "#!/bin/sh\nexit 127\n"), 0o755);
  model.script({ ...say("Nearly full."), tokens: 345_000 });
  const terminal = claude.tui([rule], { env: { PATH: `${PATH}:${user.env.PATH}` } });
  await terminal.waitFor("Nearly full.");
  await terminal.submit("Carry on", () => model.requests.length > 1);
  expect(model.last().news).toContain("the one thing to type: /clear");
});

test("a handoff is deferred while a test runs in the background", async () => {
  const { claude, model } = await userWithPlugin();
  const session = claude.session(["--allowedTools", "Bash"]);
  await session.send(
    "Watch the tests.",
    bash("npm test; tail -f /dev/null", { run_in_background: true }),
    at(345_000),
  );
  await session.send("More.");
  expect(model.last().news).toContain("deferred while this runs: a test run");
});

test("autopilot saves, keeps working, and resumes after compaction", async () => {
  const { user, claude, model } = await userWithPlugin();
  await user.baton(["config", "set", "autopilot", "true"]);
  const session = claude.session();
  const look = { ...bash("ls"), tokens: 290_000 };
  await session.send(
    rule,
    look,
    look,
    tool("Skill", { skill: "baton:handoff" }),
    saveDraft("Cart", "Multiply by quantity."),
  );
  expect(countIn(model.last().text, "Autopilot is on: save a handoff")).toBe(1);
  await session.send("Also rename total to sum.", at(380_000));
  await session.send("Go on.");
  expect(model.sideRequests.some(({ kind }) => kind === "compaction")).toBe(true);
  const [injected] = /<baton-handoff .*<\/baton-handoff>/s.exec(model.last().text) ?? [""];
  for (const part of [rule, "Multiply by quantity.", "Also rename total to sum."])
    expect(countIn(injected, part), part).toBe(1);
  expect(session.denials()).toEqual([]);
});

test("with clear-on-accept, low context hands over through plan mode", async () => {
  const { claude, model } = await userWithPlugin({ showClearContextOnPlanAccept: true });
  const writePlan = ({ text }) =>
    tool("Write", { file_path: /\S+\/plans\/\S+\.md/.exec(text)?.[0], content: "1. Finish the cart." });
  model.script({ ...say("Nearly full."), tokens: 345_000 });
  const terminal = claude.tui([rule]);
  await terminal.waitFor("Nearly full.");
  model.script(
    tool("Skill", { skill: "baton:handoff" }),
    saveDraft("Cart", "Multiply by quantity."),
    tool("EnterPlanMode", {}),
    writePlan,
    tool("ExitPlanMode", {}),
  );
  await terminal.submit("Carry on with the cart", () => model.requests.length > 1);
  expect(model.requests[1]?.news).toMatch(/a handoff is due.*call EnterPlanMode/);
  await terminal.waitFor("Yes, clear context");
  const fresh = () => model.requests.find(({ text }) => text.includes("Implement the following plan"));
  await terminal.pressUntil("Enter", fresh);
  expect(["Multiply by quantity.", rule].map((part) => countIn(fresh()?.text ?? "", part))).toEqual([1, 1]);
  // The old transcript records the accepted plan as refused.
  expect(/<baton-handoff .*<\/baton-handoff>/s.exec(fresh()?.text ?? "")?.[0]).not.toMatch(
    /interrupted|not approved/,
  );
});

test("after a 429 a handoff exists, and pass reports a file that changed since", async () => {
  const { user, claude, model, stored } = await userWithPlugin();
  const codex = await setUpCodex(user);
  model.script(...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to), usageLimit());
  expect(await claude.run(["-p", "--permission-mode", "acceptEdits", "Fix the cart total."])).toMatchObject({
    status: 1,
  });
  expect(await until(async () => (await stored()).length, "the safety capture")).toBe(1);

  user.write("test/cart.test.js", "// Rewritten by hand.\n");
  const { status, stdout, stderr } = await user.baton(["pass", "codex", "--headless"]);
  expect([status, stdout + stderr]).toEqual([0, expect.stringContaining("test/cart.test.js")]);
  expect(codex.model.requests[0]?.text).toMatch(
    /changed.*test\/cart\.test\.js|test\/cart\.test\.js.*changed/i,
  );

  for (const prompt of ["Are you back?", "Good."]) await claude.run(["-p", "--continue", prompt]);
  expect(countIn(model.last().text, "this session was passed on to Codex")).toBe(1);
});

test("a usage limit in the terminal interface saves a handoff while the session stays open", async () => {
  const { user, claude, model, stored } = await userWithPlugin();
  model.script(...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to), usageLimit());
  claude.tui(["--permission-mode", "acceptEdits", "--", rule]);
  const { path } = await until(async () => (await stored())[0], "the safety capture");
  for (const fact of [rule, shopFix.path, "usage limit"]) expect(user.read(path)).toContain(fact);
});

test("a broken store never stops a turn, and doctor names it", async () => {
  const { user, claude, model } = await userWithPlugin();
  user.env.BATON_HOME = join(user.write(join(user.base, "a-file"), ""), "baton");
  const session = claude.session();
  for (const prompt of [rule, "Look at the cart.", "Look at the tax.", "/compact", "Go on."])
    expect(await session.send(prompt)).toMatchObject({ is_error: false });
  expect(countIn(model.last().text, rule)).toBe(1);
  expect(await user.baton(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("a-file"),
  });
});

test("a session that did some work is saved when it ends, and a trivial one is not", async () => {
  const { user, claude, model, stored } = await userWithPlugin();
  await claude.run(["-p", "What is 2 + 2?"]);
  model.script(...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to));
  await claude.run(["-p", "--permission-mode", "acceptEdits", "Fix the cart total."]);
  await until(async () => (await stored()).length, "the safety capture");
  expect(await stored()).toMatchObject([{ id: expect.stringContaining("fix-cart-total") }]);
  expect(await user.baton(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.not.stringMatching(/hook.*fail/i),
  });
});

test("the Claude Code plugin stays silent when Codex loads it", async () => {
  const { user } = await userWithPlugin();
  const codex = await setUpCodex(user);
  const plugin = join(user.base, "plugin");
  await user.baton(["install", "claude", "--out", plugin]);
  await user.baton(["create", "-"], { input: "# Cart\n## Goal\nFix it." });
  await codex.run(["plugin", "marketplace", "add", plugin]);
  expect(await codex.run(["plugin", "add", "baton@baton"])).toMatchObject({ status: 0 });
  expect(await codex.exec("Hello.", { args: ["--dangerously-bypass-hook-trust"] })).toMatchObject({
    status: 0,
  });
  expect(codex.model.requests[0]?.raw).not.toContain("recent handoffs");
});
