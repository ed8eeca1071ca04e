import { expect, test } from "vitest";
import { setUpCodex } from "../codex/rig/index.js";
import { userWithPlugin } from "./plugin.js";
import { usageLimit } from "./rig/index.js";

/** Claude Code continues 70 to 110 seconds after the reset. */
const continuationMs = 240_000;

test("a Claude Code left open at its limit shows the command, and makes no request after its reset", {
  timeout: 2 * continuationMs,
}, async () => {
  const { user, claude, model } = await userWithPlugin(undefined, { subscription: true });
  const codex = await setUpCodex(user);
  model.script(() => usageLimit({ resetsAt: new Date(Date.now() + 10_000) }));
  const terminal = claude.tui(["Fix the cart total."]);
  await terminal.waitFor(/Baton: the usage limit is reached, and resets at .*\d\d:\d\d\..*baton pass codex/s);

  expect(await user.baton(["pass", "codex", "--headless"])).toMatchObject({ status: 0 });
  expect(codex.model.requests[0]?.text).toMatch(/(?=.*usage limit)(?=.*Fix the cart total)/s);
  expect(codex.model.requests[0]?.text).not.toMatch(/usage-limit notice|blocked by hook/);
  await terminal.waitFor("Automatic continue did not run", continuationMs);
  expect(terminal.screen()).toContain("this session was passed on to Codex");
  expect(model.requests).toHaveLength(1);

  await terminal.submit("Are you there", () => model.requests.length > 1);
  expect(model.last().news).toContain("this session was passed on to Codex");
  expect(model.last().raw).not.toMatch(/usage-limit notice|limit has reset/);
});
