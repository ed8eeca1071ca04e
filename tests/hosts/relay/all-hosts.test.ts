import { expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import * as codexSteps from "../codex/rig/index.js";
import * as copilot from "../copilot/rig/index.js";
import * as gemini from "../gemini/rig/index.js";
import * as opencode from "../opencode/rig/index.js";
import * as pi from "../pi/rig/index.js";
import * as qwen from "../qwen/rig/index.js";
import { openTerminal } from "../rig/index.js";
import { bothHosts, commandsOf, inSeconds, request } from "./both-hosts.js";

test("one rule survives a chain through all seven hosts, and the work returns to the first session", async () => {
  const { user, claude, codex } = await bothHosts();
  const chain = [
    { name: "claude", model: claude.model, steps: { ...claudeSteps, shell: claudeSteps.bash } },
    { name: "gemini", model: (await gemini.setUpGemini(user)).model, steps: gemini },
    { name: "copilot", model: (await copilot.setUpCopilot(user)).model, steps: copilot },
    { name: "opencode", model: (await opencode.setUpOpencode(user)).model, steps: opencode },
    { name: "pi", model: (await pi.setUpPi(user)).model, steps: pi },
    { name: "qwen", model: (await qwen.setUpQwen(user)).model, steps: qwen },
    { name: "codex", model: codex.model, steps: codexSteps },
  ];
  for (const { name, model, steps } of chain) {
    if (steps.allowAll) await user.baton(["config", "set", `args.${name}`, "--", ...steps.allowAll]);
    // Some hosts try again before they give up.
    const refusals = Array(name === "claude" ? 1 : 10).fill(steps.usageLimit(inSeconds(7200)));
    model.script(steps.shell(`echo done > by-${name}.txt`), ...refusals);
  }
  const names = chain.map(({ name }) => name);
  const args = ["run", ...names, "--headless", "--json", "--no-wait", "--prompt", request];
  const result = await user.baton(args, { timeout: 360_000 });
  const { legs, session } = result.json();
  expect(legs, result.stderr).toMatchObject(names.map((host) => ({ host, ending: "usage-limit" })));
  for (const [index, { name, model }] of chain.entries()) {
    expect(model.requests[0]?.text, name).toContain("Never touch the tax table.");
    if (index > 0) expect(model.requests[0]?.text, name).toContain(`by-${names[index - 1]}.txt`);
  }
  expect(commandsOf(user)).toBe("");

  const back = await user.baton(["run", "claude", "--headless", "--json", "--from", session]);
  expect(back.json().legs).toMatchObject([{ session: legs[0].session, ending: "finished" }]);
  for (const name of names.slice(1)) expect(claude.model.last().news).toContain(`by-${name}.txt`);
});

test("in a terminal, Copilot takes over from Claude Code, and is gone when Codex takes over from it", async () => {
  const { user, claude, codex } = await bothHosts();
  const { model } = await copilot.setUpCopilot(user);
  claude.model.script(claudeSteps.usageLimit(inSeconds(7200)));
  model.script(copilot.say("Copilot is on it."), copilot.usageLimit());
  const terminal = openTerminal(user, ["baton", "run", "claude", "copilot", "codex", "--prompt", request]);
  await terminal.waitFor("takes over in");
  terminal.press("Enter");
  await terminal.waitFor("Copilot is on it.");
  expect(model.requests[0]?.text).toContain(request);
  await terminal.submit("Keep prices in cents", () => model.requests.length > 1);
  // Nobody answers this countdown.
  const { text } = await codex.model.waitFor(() => true);
  for (const words of [request, "Keep prices in cents"]) expect(text).toContain(words);
  expect(commandsOf(user)).not.toMatch(/\/copilot\b/);
});
