import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as claudeSteps from "../claude/rig/index.js";
import { hostUser, shopFix } from "../rig/index.js";
import { edit, say, setUpOpencode, usageLimit, type Version } from "./rig/index.js";

describe.each<Version>([1, 2])("version %i", (version) => {
  test("a run notices its limit", async () => {
    const user = hostUser();
    const { model } = await setUpOpencode(user, { version });
    const claude = await claudeSteps.setUpClaude(user);
    const resetsAt = new Date(Date.now() + 7_200_000);
    model.script(
      ...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to, version),
      usageLimit({ resetsAt }),
    );
    const run = await user.baton([
      "run",
      "opencode",
      "claude",
      "--headless",
      "--json",
      "--prompt",
      "Fix the cart total.",
    ]);
    expect(run.json().legs, run.stderr).toMatchObject([
      { host: "opencode", ending: "usage-limit" },
      { ending: "finished" },
    ]);
    for (const fact of ["Fix the cart total.", shopFix.path])
      expect(claude.model.requests[0].text).toContain(fact);
    const { stdout } = await user.run("sh", ["-c", "cat /proc/[0-9]*/comm"]);
    expect(stdout).not.toContain("opencode");
  });

  test("what a headless run refuses by itself is not the user's word", async () => {
    const user = hostUser();
    const { model, run } = await setUpOpencode(user, { version, config: { permission: { edit: "ask" } } });
    model.script(
      ...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to, version),
      say("I could not."),
    );
    await run(["run"], { input: "Fix the cart total." });
    const { sections, summary } = (await user.baton(["capture", "--to", "json"])).json();
    expect(summary).not.toContain("interrupted");
    expect(sections.find(({ role }: { role: string }) => role === "user").text).toBe(
      "1. > Fix the cart total.",
    );
  });
});

test("the skill, which 1.x runs as a command, is not the user's words", async () => {
  const user = hostUser();
  const { model, tui } = await setUpOpencode(user);
  await user.baton(["install", "opencode"]);
  const terminal = tui(["--prompt", "Fix the cart total."]);
  await terminal.waitFor("Done.");
  await terminal.submit("/baton-handoff for the night", () => model.requests.length > 1);
  expect(model.last().news).toContain("baton.mjs");
  const { stdout } = await user.baton(["capture", "--out", "-"]);
  expect(stdout).toContain("Fix the cart total.");
  expect(stdout).not.toContain("baton.mjs");
});
