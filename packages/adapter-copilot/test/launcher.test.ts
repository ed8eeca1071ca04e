import { chmodSync } from "node:fs";
import type { Launcher } from "@baton-handoff/core";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { copilotAdapter } from "../src/index.js";

const launcher = copilotAdapter().deliver as Launcher;
const text = "Leave @.env to dev@example.com.";

/** `script` stands in for `copilot sessions import`. */
function prepare(changes: object, script = "exit 1") {
  const { cwd, env, write } = scratch({ git: false });
  const program = write("copilot", `#!/bin/sh\n${script}\n`);
  chmodSync(program, 0o755);
  const handoff = { id: "h", handoff: { title: "Cart" }, text, file: "/store/h.md", prompt: "Go." };
  return launcher.prepare({ cwd, env, program, args: [], headless: false, ...handoff, ...changes });
}

test("a terminal resumes the session that the handoff was imported into", async () => {
  const launch = await prepare({}, `echo '{"ok":true,"sessionId":"s9"}'`);
  expect(launch).toMatchObject({ args: ["--resume=s9", "-i", "Go."], sessionId: "s9", warnings: [] });
});

test("when the import fails, the handoff goes in the prompt with its mentions escaped", async () => {
  const { args, warnings } = await prepare({});
  expect(args.at(-1)).toBe("Leave \\@.env to dev@example.com.\n\nGo.");
  expect(warnings).toEqual([expect.stringContaining("in the prompt instead")]);
});

test("a handoff that is too long for an argument is named by its file", async () => {
  const { args } = await prepare({ text: "x".repeat(200_000), resumeSession: "s1" });
  expect(args).toEqual(["--resume=s1", "-i", "Go. Read it first, in /store/h.md"]);
});

test.each([
  [[], 1],
  [["--allow-tool", "shell(git:*)"], 1],
  [["--allow-tool=write"], 0],
])("headless with %j, there are %i warnings that it cannot edit", async (args, count) => {
  const { stdin, warnings } = await prepare({ headless: true, args });
  expect([stdin, warnings.length]).toEqual([`${text}\n\nGo.`, count]);
});
