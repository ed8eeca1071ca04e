import { join } from "node:path";
import { expect, test } from "vitest";
import { hostUser, shopFix } from "../../rig/index.js";
import { bash, edit, say, setUpClaude } from "./index.js";

test("a headless session runs the scripted tools, and reports what would have needed permission", async () => {
  const user = hostUser();
  const claude = await setUpClaude(user);
  const session = claude.session(["--allowedTools", "Edit"]);
  await session.send(
    "Fix it.",
    ...edit(join(user.cwd, shopFix.path), shopFix.from, shopFix.to),
    bash("npm test"),
  );
  expect(user.read(shopFix.path)).toContain(shopFix.to);
  expect(session.denials()).toMatchObject([{ tool_name: "Bash" }]);
});

test("the terminal interface takes typed prompts", async () => {
  const claude = await setUpClaude(hostUser());
  claude.model.script(say("First answer."), say("Second answer."));
  const terminal = claude.tui(["First question"]);
  await terminal.waitFor("First answer.");
  await terminal.submit("Second question", () => claude.model.requests.length > 1);
  await terminal.waitFor("Second answer.");
  expect(claude.model.last().news).toContain("Second question");
});
