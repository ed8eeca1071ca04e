import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import { bothHosts, request } from "./both-hosts.js";

test("twenty legs keep the first request's rule, and leave one entry in the list", async () => {
  const { user, claude, codex } = await bothHosts();
  // Of two hosts that reset in the same second the preferred one goes on, and they would not take turns.
  let reset = 0;
  const nextReset = () => {
    reset = Math.max(reset, Date.now()) + 1000;
    return { resetsAt: new Date(reset) };
  };
  for (let leg = 1; leg < 20; leg += 2) {
    claude.model.script(claudeSteps.bash(`echo done > leg-${leg}.txt`), () =>
      claudeSteps.usageLimit(nextReset()),
    );
    codex.model.script(codexSteps.addFile(`leg-${leg + 1}.txt`, "done"), () =>
      codexSteps.usageLimit(nextReset()),
    );
  }
  const args = ["run", "claude", "codex", "--headless", "--json", "--max-legs", "20", "--prompt", request];
  const result = await user.baton(args, { timeout: 380_000 });
  const { legs, reason, handoff } = result.json();
  expect([legs.length, reason], result.stderr).toEqual([20, "max-legs"]);
  expect(new Set(legs.map(({ session }) => session)).size).toBe(2);
  for (const { model } of [claude, codex]) expect(model.requests.at(-1)?.text).toContain(request);
  expect(codex.model.requests.at(-2)?.text).toContain("leg-19.txt");
  expect((await user.baton(["show", handoff])).stdout).toContain("Never touch the tax table.");
  expect((await user.baton(["list"])).stdout.match(/shop-\w+\//g)).toHaveLength(1);
});
