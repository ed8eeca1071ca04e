import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
  const { args } = await prepare({ text: "x".repeat(200_000) });
  expect(args.at(-1)).toBe("Go. If the handoff is not in this message, read it first: /store/h.md");
});

test("going back in a terminal, a hook gives the handoff once, and no argument holds it", async () => {
  const { args } = await prepare({ text: `${text} é`, resumeSession: "s1" });
  expect(args).toEqual([
    "--resume=s1",
    "--plugin-dir",
    expect.any(String),
    "-i",
    expect.not.stringContaining(".env"),
  ]);
  const cwd = args[2] ?? "";
  const { bash } = JSON.parse(readFileSync(join(cwd, "hooks.json"), "utf8")).hooks.userPromptSubmitted[0];
  const runHook = () => execFileSync("sh", ["-c", bash], { cwd, encoding: "utf8" });
  expect(JSON.parse(runHook())).toEqual({ modifiedPrompt: `${text} é\n\nGo.` });
  expect(runHook()).toBe("");
});

test("with hooks turned off, going back warns that the handoff is an argument", async () => {
  const { cwd, write } = scratch({ git: false });
  write(".github/copilot/settings.json", '{ "disableAllHooks": true }');
  const { args, warnings } = await prepare({ cwd, resumeSession: "s1" });
  expect(args).toEqual(["--resume=s1", "-i", expect.stringContaining(".env")]);
  expect(warnings).toEqual([expect.stringContaining("other users")]);
});

test.each([
  [[], 1],
  [["--allow-tool", "shell(git:*)"], 1],
  [["--allow-tool=write"], 0],
  [["--allow-tool", "shell(git:*)", "write", "--model", "m"], 0],
  [["--allow-tool", "shell(git write-tree)", "--agent", "write"], 1],
  [["--allow-all-tools", "--deny-tool=write"], 1],
])("headless with %j, there are %i warnings that it cannot edit", async (args, count) => {
  const { stdin, warnings } = await prepare({ headless: true, args });
  expect([stdin, warnings.length]).toEqual([`${text}\n\nGo.`, count]);
});
