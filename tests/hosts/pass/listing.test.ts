import { join } from "node:path";
import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { type HostUser, hostUser, until } from "../rig/index.js";

const inAnHour = () => new Date(Math.ceil(Date.now() / 1000) * 1000 + 3_600_000);

/** The newest session, once it has these fields. */
async function listedAs(user: HostUser, wanted: Record<string, unknown>) {
  let session: Record<string, unknown> = {};
  const matches = async () => {
    session = JSON.parse((await user.baton(["sessions", "--all", "--json"])).stdout)[0] ?? {};
    return Object.entries(wanted).every(([key, value]) => session[key] === value);
  };
  await until(matches, () => `${JSON.stringify(wanted)} in ${JSON.stringify(session)}`);
  return session;
}

test("Claude Code is listed as open, where it last worked, and with the time of its reset", async () => {
  const user = hostUser();
  const claude = await claudeSteps.setUpClaude(user, { subscription: true });
  const resetsAt = inAnHour();
  claude.model.script(
    claudeSteps.tool("EnterWorktree", { name: "cards" }),
    claudeSteps.usageLimit({ resetsAt }),
  );
  const terminal = claude.tui(["--allowedTools", "EnterWorktree", "--", "Add gift cards in a worktree."]);
  expect(await listedAs(user, { ending: "usage-limit" })).toMatchObject({
    cwd: join(user.cwd, ".claude/worktrees/cards"),
    resetsAt: resetsAt.toISOString(),
    open: true,
  });
  expect((await user.baton(["capture", "--out", "-"])).stderr).not.toContain("unknown kind");
  terminal.tmux("kill-server");
  await listedAs(user, { open: false });
});

test("Codex is listed as open while it runs, and with the time of its reset", async () => {
  const user = hostUser();
  const codex = await codexSteps.setUpCodex(user);
  const resetsAt = inAnHour();
  codex.model.script(codexSteps.shell("true"), codexSteps.usageLimit({ resetsAt }));
  const terminal = codex.tui(["--no-daemon", "Add gift cards."]);
  expect(await listedAs(user, { ending: "usage-limit" })).toMatchObject({
    resetsAt: resetsAt.toISOString(),
    open: true,
  });
  expect((await user.baton(["capture", "--out", "-"])).stderr).not.toContain("unknown kind");
  terminal.tmux("kill-server");
  await listedAs(user, { open: false });
});
