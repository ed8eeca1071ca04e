import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { diagnose } from "@baton-handoff/test-support/hooks";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { adapters } from "../src/adapters.js";

const builtHook = join(dirname(builtCli), "hook.cjs");
const rule = "Keep prices in whole cents.";

/** A Claude Code session, and the built hook as the host would run it. It must exit 0 and keep stderr empty. */
function session() {
  const user = scratch();
  const transcript = new ClaudeTranscript(user).user(rule).edit("src/cart.js").run("npm test", "1 failed", 1);

  async function feed(input, host = "claude") {
    const child = spawn(process.execPath, [builtHook, host], { env: user.env });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    expect([status, stderr]).toEqual([0, ""]);
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }
  const common = {
    session_id: transcript.id,
    transcript_path: transcript.save(),
    cwd: user.cwd,
    context_window: { context_window_size: 200_000 },
  };
  const hook = (hook_event_name, fields = {}) =>
    feed(JSON.stringify({ hook_event_name, ...common, ...fields }));
  return { user, transcript, feed, hook };
}

test("the hook is a small file that loads no library", () => {
  const source = readFileSync(builtHook, "utf8");
  expect(source.length).toBeLessThan(40_000);
  const loaded = new Set([...source.matchAll(/require\("([^"]+)"\)/g)].map(([, name]) => name));
  expect([...loaded].sort()).toEqual([
    "./hook-work.cjs",
    "node:child_process",
    "node:fs",
    "node:os",
    "node:path",
  ]);
});

test("the hook knows exactly the built-in hosts that have hooks", async () => {
  const { user, feed } = session();
  await feed("{}", "unknown");
  const names = adapters.filter(({ hooks }) => hooks).map(({ name }) => name);
  expect(await diagnose(user)).toContain(`Name one of: ${names.join(", ")}.`);
});

test("hooks of parallel tool calls give one warning between them", async () => {
  const { transcript, hook } = session();
  transcript.record({ type: "assistant", message: { content: [], usage: { input_tokens: 150_000 } } }).save();
  const contexts = await Promise.all(
    [1, 2, 3, 4].map((call) => hook("PostToolUse", { tool_use_id: `call${call}` })),
  );
  expect(contexts.filter(Boolean)).toEqual([expect.stringContaining("75% full")]);
});

test("the hook reaches the rest of the program to save and restore", async () => {
  const { hook } = session();
  expect(await hook("PreCompact")).toBe("");
  expect(await hook("SessionStart", { source: "compact" })).toContain(rule);
});

test("a failure is logged and not printed, in the hook and in its detached save", async () => {
  const { user, feed, hook } = session();
  expect(await feed("\u0000\u00ff")).toBe("");
  expect(await hook("StopFailure", { cwd: join(user.base, "gone") })).toBe("");
  await expect
    .poll(() => diagnose(user), { timeout: 60_000 })
    .toMatch(/claude: The payload.*claude safety capture: .*gone is not a directory/s);
  expect(user.baton(["doctor"], { env: { PATH: "" } }).stdout).toMatch(
    /^warning +baton: Hooks logged 2 failures/m,
  );
});
