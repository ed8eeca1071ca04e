import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say as sayInCodex, setUpCodex } from "../codex/rig/index.js";
import { openTerminal, shopFix } from "../rig/index.js";
import { runBaton, saveDraft, userWithPlugin } from "./plugin.js";
import { bash, edit, tool } from "./rig/index.js";

const next = "Add tests for coupons.";
const sandbox = { sandbox: { enabled: true, failIfUnavailable: true } };

test("from the sandbox, a team copy with a patch takes this session's work to a teammate's clone", async () => {
  const { user, claude, model } = await userWithPlugin(sandbox);
  await user.baton(["config", "set", "teamCopy", "on"]);
  const clone = join(user.base, "clone");
  user.git("clone", "-q", user.cwd, clone);
  user.write("my-notes.txt", "The user's own work.\n");
  user.write("src/generated.js", "export {};\n");

  const session = claude.session(["--allowedTools", "Edit", "Bash(cp *)"]);
  const fix = edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to);
  await session.send("Fix the cart.", ...fix, bash("cp src/cart.js src/coupon.js"));
  const options = "--patch --status blocked --files src/generated.js --tasks 'Add expiry' 'Write docs'";
  await session.send("/baton:handoff create it with a patch", saveDraft("Cart total", next, options));
  expect(model.last().toolOutput).toMatch(/\.baton\/handoffs\/cart-total\.md.*unpushed commits/s);
  expect(session.denials()).toEqual([]);

  cpSync(join(user.cwd, ".baton"), join(clone, ".baton"), { recursive: true });
  rmSync(`/tmp/claude-${process.getuid()}`, { recursive: true });
  const env = { BATON_HOME: join(user.base, "teammate") };
  const teammate = claude.session([], { cwd: clone, env });
  await teammate.send("/baton:handoff resume cart", runBaton("resume 'cart'"));
  const [path] = /\S*\.baton\/handoffs\/cart-total\.md/.exec(model.last().toolOutput) ?? [];
  await teammate.send("That one.", runBaton(`resume '${path}'`));
  for (const fact of [next, "status: blocked", "Add expiry", "src/generated.js", "--apply-patch"])
    expect(model.last().toolOutput).toContain(fact);
  expect(teammate.denials()).toEqual([]);

  const applied = await user.baton(["resume", path, "--here", "--apply-patch"], { cwd: clone, env });
  expect(applied.stdout).toContain("The patch was applied.");
  expect(user.read(join(clone, shopFix.path))).toContain(shopFix.to);
  const files = ["src/coupon.js", "src/generated.js", "my-notes.txt"];
  expect(files.map((file) => existsSync(join(clone, file)))).toEqual([true, true, false]);
});

test("to publish, the skill gets the document and nothing is stored", async () => {
  const { claude, model, stored } = await userWithPlugin();
  const session = claude.session();
  await session.send("Keep prices in cents.");
  await session.send("/baton:handoff create and publish it as a gist", saveDraft("Cart", next, "--out -"));
  expect(model.last().toolOutput).toMatch(/^---\nartifact_contract: .*Keep prices in cents/s);
  expect([await stored(), session.denials()]).toEqual([[], []]);
});

test("asked to hand over to Codex, the skill gives a command that does it", async () => {
  const { user, claude, model } = await userWithPlugin(sandbox);
  const codex = await setUpCodex(user);
  rmSync(join(user.home, "bin/baton"));
  const session = claude.session();
  await session.send(
    "Keep prices in cents. Now let Codex take over.",
    tool("Skill", { skill: "baton:handoff" }),
    saveDraft("Cart", next),
    (request) => runBaton(`pass codex '${/Saved (\S+)/.exec(request.toolOutput)?.[1]}'`)(request),
  );
  expect(session.denials()).toEqual([]);
  const [command] = /^.* pass codex .*$/m.exec(model.last().toolOutput) ?? [];
  codex.model.script(sayInCodex("Picking it up."));
  await openTerminal(user, ["bash", "-c", command]).waitFor("Picking it up.");
  for (const fact of [next, "Keep prices in cents.", "HANDOFF VERIFIED"])
    expect(codex.model.requests[0]?.text).toContain(fact);
  await session.send("Anything new?");
  expect(model.last().news).toContain("this session was passed on to Codex");
});
