import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { geminiAdapter } from "../../../packages/adapter-gemini/src/index.js";
import { testSuccessor } from "../pass/successor.js";
import { hostUser, openTerminal } from "../rig/index.js";
import * as rig from "./rig/index.js";

testSuccessor({
  name: "gemini",
  rig,
  setUp: rig.setUpGemini,
  // A headless run writes no error to its session.
  headlessEnding: "mid-turn",
  async acceptLimit(terminal) {
    await terminal.waitFor(/\d\. Stop/);
    const [, choice = ""] = /(\d)\. Stop/.exec(terminal.screen()) ?? [];
    await terminal.pressUntil(choice, () => !terminal.shows(/\d\. Stop/));
  },
});

test("in a project of ordinary size, a resume in a terminal asks first, and keeps the history", async () => {
  const user = hostUser();
  const { model, run } = await rig.setUpGemini(user);
  for (let index = 0; index < 90; index++) user.write(`part${index}/src/a.js`, "");
  await run([], { input: "Keep prices in whole cents." });
  const [{ id, path }] = (await user.baton(["sessions", "--json"])).json();
  const request = {
    cwd: user.cwd,
    env: user.env,
    program: "gemini",
    args: [],
    headless: false,
    prompt: "Carry on.",
  };
  const { args } = await geminiAdapter().deliver.start({ ...request, resumeSession: id, resumePath: path });
  const terminal = openTerminal(user, ["gemini", ...args]);
  await terminal.waitFor(/whole cents[\s\S]*allow this read/);
  await terminal.pressUntil("Enter", () => model.requests[1]);
  expect(model.requests[1]?.text).toContain("Keep prices in whole cents.");
  expect(readdirSync(dirname(path))).toHaveLength(1);
});
