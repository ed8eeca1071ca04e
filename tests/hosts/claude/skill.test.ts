import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../rig/index.js";
import { countIn, runBaton, saveDraft, userWithPlugin } from "./plugin.js";
import { bash, say, tool } from "./rig/index.js";

const next = "Multiply by quantity in src/cart.js:2.";

test.each([false, true])(
  "create, /clear, a prompt: the handoff is there once (sandbox: %s)",
  async (enabled) => {
    const { user, claude, model, stored } = await userWithPlugin({
      sandbox: { enabled, failIfUnavailable: enabled },
    });
    const session = claude.session();
    await session.send("Fix the cart total, and keep prices in cents.");
    await session.send(
      "/baton:handoff create finish the cart",
      saveDraft("Cart total", next, "--focus 'finish the cart'"),
    );
    expect(model.last().toolOutput).toMatch(/\/baton:handoff resume \S+cart-total/);
    expect(model.last().toolOutput).not.toMatch(/temporary/i);

    await session.send("/clear");
    await session.send("Go on.");
    await session.send("And then?");
    const { text } = model.last();
    expect([next, "keep prices in cents", "<baton-handoff "].map((part) => countIn(text, part))).toEqual([
      1, 1, 1,
    ]);
    expect(session.denials()).toEqual([]);
    const handoffs = await stored();
    expect(handoffs).toMatchObject([{ path: expect.stringContaining(".local/state/baton") }]);
    expect(user.read(handoffs[0].path)).not.toMatch(/\.bashrc|baton\.mjs/);
    expect((await user.baton(["verify", handoffs[0].id])).stdout).toMatch(/^HANDOFF VERIFIED .*clean/);
  },
);

test("two sessions in one repository each get their own handoff", async () => {
  const { claude, model } = await userWithPlugin();
  const [cart, tax] = [claude.session(), claude.session()];
  await cart.send("/baton:handoff", saveDraft("Shop work", next));
  await tax.send("/baton:handoff", saveDraft("Shop work", "Read the tax rate."));
  await Promise.all([cart.send("/clear"), tax.send("/clear")]);
  await cart.send("Go on.");
  await tax.send("Go on.");
  const found = model.requests
    .slice(-2)
    .map(({ raw }) => [raw.includes(next), raw.includes("Read the tax rate.")]);
  expect(found).toEqual([
    [true, false],
    [false, true],
  ]);
});

test("a handoff is only offered to a new session, and after a /clear that comes much later", async () => {
  const { claude, model } = await userWithPlugin();
  const first = claude.session();
  await first.send("Hello.");
  expect(model.last().text).not.toContain("Baton:");
  await first.send("/baton:handoff", saveDraft("Cart total", next));
  await claude.session().send("Something else.");
  expect(model.last().text).toMatch(/Baton: this project has recent handoffs: \S+cart-total /);
  expect(model.last().raw).not.toContain(next);

  for (const step of [1, 2, 3, 4, 5]) await first.send(`Other work, step ${step}.`);
  await first.send("/clear");
  await first.send("A new task.");
  expect(model.last().text).toContain("recent handoffs");
  expect(model.last().raw).not.toContain(next);
});

test("resume by keywords puts no body in the request until one is chosen", async () => {
  const { user, claude, model } = await userWithPlugin();
  const create = async (title: string, body: string) =>
    (
      await user.baton(["create", "-", "--json"], {
        input: `# ${title}\nHalf done.\n## Goal\nA shop.\n## Next action\n${body}`,
      })
    ).json();
  const { id } = await create("Cart total", next);
  await create("Cart coupons", "Upper-case the code.");

  const session = claude.session();
  await session.send("/baton:handoff resume cart", runBaton("resume 'cart'"), say("Which one?"));
  expect(model.last().toolOutput).toMatch(/(?=.*Cart total)(?=.*Cart coupons)/s);
  expect(model.last().raw).not.toMatch(/Multiply by quantity|Upper-case/);
  await session.send("The total.", runBaton(`resume '${id}'`));
  expect(model.last().toolOutput).toContain(next);
  expect(model.last().toolOutput).toContain("HANDOFF VERIFIED");
  expect(model.last().raw).not.toContain("Upper-case");
  expect(session.denials()).toEqual([]);
});

test("a plain request needs no permission, but a file that the user did not name does", async () => {
  const { user, claude } = await userWithPlugin();
  const session = claude.session();
  const skill = tool("Skill", { skill: "baton:handoff" });
  await session.send(
    "Write a handoff to notes/cart.md as JSON.",
    skill,
    saveDraft("Cart", next, "--to json --out notes/cart.md"),
  );
  expect(JSON.parse(user.read("notes/cart.md"))).toMatchObject({ title: "Cart" });
  await session.send("/baton:handoff resume notes/cart.md", runBaton("resume 'notes/cart.md'"));
  expect(session.denials()).toEqual([]);
  await session.send("Thanks.", runBaton("resume package.json"));
  expect(session.denials()).toHaveLength(1);
});

test("assess measures the session that runs it", async () => {
  const { claude, model } = await userWithPlugin();
  const session = claude.session();
  await session.send("Fix the cart.", { ...say("Working."), tokens: 300_000 });
  const assess = (request) => ({ ...runBaton("assess --json")(request), tokens: 300_000 });
  await session.send(
    "How is the context?",
    { ...tool("Skill", { skill: "baton:handoff" }), tokens: 300_000 },
    assess,
  );
  expect(model.last().toolOutput).toMatch(/"decision": ?"checkpoint".*"context_ratio": ?0\.75/s);
});

test("in the terminal interface: create, /clear, a prompt, and no question on the way", async () => {
  const { claude, model } = await userWithPlugin();
  model.script(say("Noted."), saveDraft("Cart total", next), say("Saved it."), say("Carrying on."));
  const terminal = claude.tui(["Keep prices in cents."]);
  await terminal.waitFor("Noted.");
  await terminal.submit("/baton:handoff create", () => model.requests.length > 1);
  await terminal.waitFor("Saved it.");
  await terminal.submit("/clear", () => !terminal.shows("Saved it."));
  await terminal.waitFor("Baton restored the handoff");
  await terminal.submit("Go on", () => model.requests.length > 3);
  expect([next, "Keep prices in cents."].map((part) => countIn(model.last().text, part))).toEqual([1, 1]);
});

test("the skill needs no safety check in auto mode, the interface's default", async () => {
  const { claude, stored } = await userWithPlugin();
  const session = claude.session(["--permission-mode", "auto"]);
  await session.send("Save a handoff.", tool("Skill", { skill: "baton:handoff" }), saveDraft("Cart", next));
  expect([session.denials(), (await stored()).length]).toEqual([[], 1]);
});

test("what the user adds between the handoff and /clear is restored with it", async () => {
  const { claude, model } = await userWithPlugin();
  const session = claude.session();
  await session.send("/baton:handoff", saveDraft("Cart total", next));
  await session.send("One more thing: leave the price table alone.");
  await session.send("/clear");
  await session.send("Go on.");
  expect(
    [next, "> One more thing", "## Next action"].map((part) => countIn(model.last().text, part)),
  ).toEqual([1, 1, 1]);
});

test("a rule outlasts a /clear, a compaction and another /clear", async () => {
  const { claude, model } = await userWithPlugin();
  const rule = "Never touch the price table, however wrong it looks.";
  const session = claude.session();
  await session.send(rule);
  await session.send("/baton:handoff", saveDraft("Cart total", next));
  await session.send("/clear");
  for (const part of ["cart", "tax", "coupons"]) await session.send(`Look at the ${part}.`);
  await session.send("/compact");
  await session.send("/baton:handoff", saveDraft("Cart total", "Read the tax rate."));
  expect(countIn(model.last().text, rule)).toBe(1);
  await session.send("/clear");
  await session.send("Go on.");
  expect([rule, "Read the tax rate.", next].map((part) => countIn(model.last().text, part))).toEqual([
    1, 1, 0,
  ]);
});

test("a handoff that was restored but never used is still offered, and one that was used is not", async () => {
  const { claude, model } = await userWithPlugin();
  for (const [title, prompts] of [
    ["Cart total", []],
    ["Tax rate", ["Go on."]],
  ]) {
    const session = claude.session();
    await session.send("/baton:handoff", saveDraft(title, next));
    for (const prompt of ["/clear", ...prompts]) await session.send(prompt);
    await session.end();
  }
  await claude.session().send("Hello.");
  const [offer] = /recent handoffs: .*/.exec(model.last().text) ?? [""];
  expect([offer.includes("/cart-total "), offer.includes("/tax-rate ")]).toEqual([true, false]);
});

test("another session's sandboxed command is no drift while it runs", async () => {
  const { user, claude } = await userWithPlugin({ sandbox: { enabled: true, failIfUnavailable: true } });
  const { id } = (await user.baton(["create", "--json"], { input: "# Cart\n## Goal\nFix it." })).json();
  const session = claude.session(["--allowedTools", "Bash"]);
  await session.send("Watch it.", bash("tail -f /dev/null", { run_in_background: true }));
  await until(() => existsSync(join(user.cwd, ".bashrc")), "the sandbox's mount points");
  expect((await user.baton(["verify", id])).stdout).toMatch(/^HANDOFF VERIFIED .*clean/);
});

test("the user's own deny rule wins over the skill", async () => {
  const { claude, stored } = await userWithPlugin({ permissions: { deny: ["Bash(node *)"] } });
  const session = claude.session();
  await session.send("/baton:handoff", saveDraft("Cart", next));
  expect([session.denials().length, await stored()]).toEqual([1, []]);
});
