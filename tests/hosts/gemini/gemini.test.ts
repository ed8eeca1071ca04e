import { testSuccessor } from "../pass/successor.js";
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
