import { join } from "node:path";
import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { openTerminal, until } from "../rig/index.js";
import { request, twoHosts } from "./two-hosts.js";

const routes = [
  { route: "claude -w", args: ["-w", "cart"], steps: [] },
  { route: "EnterWorktree", args: [], steps: [claudeSteps.tool("EnterWorktree", { name: "cart" })] },
];

test.each(routes)(
  "after $route, the work goes on in that worktree, there and back",
  async ({ args, steps }) => {
    const { user, claude, codex } = await twoHosts();
    const earlier = claude.session();
    await earlier.send("Explain the build.");
    await earlier.end();
    const worktree = join(user.cwd, ".claude/worktrees/cart");
    const session = claude.session([...args, "--allowedTools", "Edit", "EnterWorktree"]);
    const fix = claudeSteps.edit(join(worktree, "src/cart.js"), "sum + item.price", "sum + item.cents");
    await session.send(request, ...steps, ...fix, claudeSteps.usageLimit());
    await session.end();

    const look = "(pwd; grep -c item.cents src/cart.js) | xargs";
    codex.model.script(codexSteps.shell(look), codexSteps.say("Found the edit."));
    const passed = await user.baton(["pass", "codex", "--headless"]);
    expect(passed).toMatchObject({ status: 0, stderr: expect.stringContaining(`worked in ${worktree}`) });
    expect(passed.stderr).toContain("HANDOFF VERIFIED");
    expect(codex.model.requests[0].text).toContain(request);
    expect(codex.model.requests[1].raw).toContain(`${worktree} 1`);

    claude.model.script(claudeSteps.bash(look), claudeSteps.say("Back again."));
    const back = await user.baton(["pass", "claude", "--back", "--headless", "--", "--allowedTools", "Bash"]);
    expect(back).toMatchObject({ status: 0 });
    expect(claude.model.last().news).toContain(`${worktree} 1`);
  },
);

test("in a terminal, pass offers the hosts, says to quit an open source, and goes back on Enter", async () => {
  const { user, claude, codex } = await twoHosts();
  claude.model.script(claudeSteps.say("Begun."), claudeSteps.usageLimit(), claudeSteps.say("Back again."));
  const original = claude.tui([request]);
  await original.waitFor("Begun.");
  await original.submit("Go on", () => claude.model.requests.length > 1);
  await until(async () => (await user.baton(["sessions"])).stdout.includes("usage limit"), "the limit");
  expect((await user.baton(["pass", "codex", "--headless"])).stderr).toContain("is still open. Quit it");
  await codex.exec("Round down.", { resume: codex.model.requests[0].threadId });
  await original.submit("/exit", () => original.shows("[exited"));

  const terminal = openTerminal(user, ["baton", "pass", "--", "--permission-mode", "manual"]);
  await terminal.waitFor("Claude Code, at its limit");
  await terminal.pressUntil("Down", () => terminal.shows(/● Claude Code/));
  await terminal.pressUntil("Enter", () => terminal.shows("Resume that session"));
  terminal.press("Enter");
  await terminal.waitFor("Back again.");
  expect(claude.model.last().text).toMatch(/Begun\..*Round down\./s);
});

test("in a terminal, resume offers its shortlist, and delete asks", async () => {
  const { user } = await twoHosts();
  for (const title of ["Coupon codes", "Coupon expiry"])
    await user.baton(["create", user.write("../draft.md", `# ${title}\n\n## Next action\nTest ${title}.\n`)]);
  const resume = openTerminal(user, ["baton", "resume", "coupon"]);
  await resume.waitFor("Which handoff?");
  await resume.pressUntil("Down", () => resume.shows(/● Coupon codes/));
  resume.press("Enter");
  await resume.waitFor("Test Coupon codes.");

  const deleting = openTerminal(user, ["baton", "delete", "coupon-codes"]);
  await deleting.waitFor("Delete 1 handoff");
  deleting.press("y");
  expect(await deleting.exitStatus()).toBe(0);
  expect((await user.baton(["list"])).stdout).not.toContain("Coupon codes");
});
