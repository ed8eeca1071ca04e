import { expect, test } from "vitest";
import { hostUser } from "../../rig/index.js";
import { addFile, say, setUpCodex, shell } from "./index.js";

test("codex exec runs the scripted tools in its sandbox", async () => {
  const user = hostUser();
  const codex = await setUpCodex(user);
  codex.model.script(addFile("notes.md", "hello\n"), shell("npm test; touch ~/outside"), say("Failing."));
  const { status } = await codex.exec("Run the tests.");
  expect(status).toBe(0);
  expect(user.read("notes.md")).toBe("hello\n");
  expect(codex.model.requests.at(-1)?.toolOutput).toMatch(/total counts quantity.*Read-only file system/s);
});

test("the TUI takes typed prompts", async () => {
  const codex = await setUpCodex(hostUser());
  codex.model.script(say("First answer."), say("Second answer."));
  const terminal = codex.tui(["First question"]);
  await terminal.waitFor("First answer.");
  await terminal.submit("Second question", () => codex.model.requests.length > 1);
  await terminal.waitFor("Second answer.");
  expect(codex.model.requests[1]?.text).toContain("Second question");
});
