import { existsSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { callHook, hookContext } from "@baton-handoff/test-support/hooks";
import { libraryFor } from "@baton-handoff/test-support/library";
import { CodexTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";

const inAnHour = Math.floor(Date.now() / 1000) + 3600;

/** A Codex session, and its hook as the host would run it. */
function session() {
  const user = scratch();
  const rollout = new CodexTranscript(user).user("Keep prices in whole cents.").say("Noted.");
  function hook(hook_event_name: string, fields = {}) {
    const payload = {
      hook_event_name,
      session_id: rollout.id,
      transcript_path: rollout.save(),
      cwd: user.cwd,
    };
    return hookContext("codex", user.env, { ...payload, ...fields });
  }
  function count(total_tokens: number, rate_limits: object | null = null) {
    const info = { last_token_usage: { total_tokens }, model_context_window: 200_000 };
    rollout.event({ type: "token_count", info, rate_limits });
  }
  const respond = (total_tokens: number) =>
    rollout.raw({ type: "token_usage_record", payload: { usage: { total_tokens } } });
  function assess() {
    rollout.save();
    return libraryFor(user, { env: { CODEX_THREAD_ID: rollout.id } }).assess();
  }
  return { user, rollout, hook, count, respond, assess };
}

test("the fill is that of the latest response, and starts again at a compaction", async () => {
  const { rollout, count, respond, assess } = session();
  expect((await assess()).context_ratio).toBeNull();
  rollout.event({ type: "task_started", model_context_window: 200_000 });
  respond(20_000);
  expect((await assess()).context_ratio).toBe(0.1);
  count(20_000);
  respond(150_000);
  rollout.run("cat log", '{"type":"token_count","info":{"last_token_usage":{"total_tokens":1}}}');
  rollout.event({ type: "token_count", info: null, rate_limits: null });
  expect(await assess()).toMatchObject({ decision: "checkpoint", context_ratio: 0.75 });
  rollout.raw({ type: "compacted", payload: { message: "A summary" } });
  expect(await assess()).toMatchObject({ decision: "checkpoint", context_ratio: null });
  count(10_000);
  expect((await assess()).context_ratio).toBe(0.05);
});

test.each([
  [{ primary: { used_percent: 89.9, resets_at: inAnHour } }, []],
  [{ primary: { used_percent: 10 }, secondary: { used_percent: 96.5, resets_at: inAnHour } }, ["96%"]],
  [{ primary: { used_percent: 100, resets_at: 1 }, secondary: { used_percent: 91 } }, ["91%"]],
  [{ primary: { used_percent: 92, resets_at: 1e300 }, secondary: null }, ["92%"]],
  [{ primary: { used_percent: 99 }, credits: { unlimited: true } }, []],
])("the quota is the fullest limit that has not been reset: %j", async (limits, warned) => {
  const { count, assess } = session();
  count(1000, limits);
  expect((await assess()).warnings).toEqual(
    warned.map((share) => expect.stringContaining(`is ${share} spent`)),
  );
});

test.each([
  ["model_auto_compact_token_limit = 100_000 # early\n", "handoff-needs-authorization"],
  [
    '\uFEFFmodel = "x"\r\n  model_auto_compact_token_limit=100000\r\n[tui]\r\n',
    "handoff-needs-authorization",
  ],
  ["# model_auto_compact_token_limit = 100000\n", "continue"],
  ["[profiles.small]\nmodel_auto_compact_token_limit = 100000\n", "continue"],
])("a handoff is due before the user's own compaction limit: %j", async (config, decision) => {
  const { user, count, assess } = session();
  user.write(join(user.home, ".codex/config.toml"), config);
  count(95_000);
  expect((await assess()).decision).toBe(decision);
});

test.each(["", "/gone/rollout.jsonl"])(
  "given the path %j, a hook measures the thread by its id",
  async (path) => {
    const { hook, count } = session();
    count(150_000);
    expect(await hook("PostToolUse", { transcript_path: path })).toContain("75% full");
  },
);

test("a second bucket that is recorded last does not hide the main one", async () => {
  const { count, assess } = session();
  count(1000, { limit_id: "codex_fast", primary: { used_percent: 99 } });
  count(1000, { limit_id: "codex", primary: { used_percent: 95 } });
  count(1000, { limit_id: "codex_fast", primary: { used_percent: 0 } });
  count(1000);
  expect((await assess()).warnings).toEqual([expect.stringMatching(/is 95% spent.*baton pass claude$/)]);
});

test("a full context and a nearly spent quota give one instruction, with a local time and a whole command", async () => {
  const { user, rollout, count } = session();
  const reset = new Date(inAnHour * 1000);
  count(180_000, { primary: { used_percent: 95, resets_at: inAnHour } });
  const payload = {
    hook_event_name: "PostToolUse",
    session_id: rollout.id,
    transcript_path: rollout.save(),
    cwd: user.cwd,
  };
  const { systemMessage, hookSpecificOutput } = await callHook("codex", user.env, payload);
  expect(hookSpecificOutput.additionalContext.match(/save a \w+/gi)).toEqual(["save a handoff"]);
  expect(systemMessage).toContain(`${reset.toTimeString().slice(0, 5)}. `);
  expect(systemMessage).toMatch(/90% full.*95% spent.*baton pass claude$/);
});

test("a thread is found by its id when its rollout has moved", async () => {
  const { user, hook } = session();
  const moved = { transcript_path: join(user.home, "gone.jsonl") };
  await hook("PreCompact", moved);
  expect(await hook("SessionStart", { source: "compact", ...moved })).toContain("whole cents");
});

test("a subagent's build defers the handoff until its own rollout shows the end", async () => {
  const { user, hook, assess } = session();
  const child = new CodexTranscript({ ...user, number: 1 }, { source: { subagent: {} } });
  const build = { tool_name: "Bash", tool_use_id: "exec-1", tool_input: { command: "make all" } };
  await hook("PreToolUse", { ...build, agent_id: child.id, transcript_path: child.save() });
  await hook("Stop");
  expect((await assess()).unsafe_reasons).toEqual(["a build"]);
  const payload = { type: "item_completed", item: { type: "CommandExecution", id: "exec-1" } };
  child.raw({ type: "event_msg", payload, timestamp: new Date(Date.now() + 1000).toISOString() }).save();
  expect((await assess()).unsafe_reasons).toEqual([]);
});

test("work that a crashed Codex was running does not count once the thread is resumed", async () => {
  const { hook, assess } = session();
  await hook("PreToolUse", { tool_name: "apply_patch", tool_use_id: "exec-1" });
  expect((await assess()).unsafe_reasons).toEqual(["a file edit"]);
  await hook("SessionStart", { source: "resume" });
  expect((await assess()).unsafe_reasons).toEqual([]);
});

test("compaction hooks print nothing, which is all that Codex accepts from them", async () => {
  const { hook, count } = session();
  count(190_000);
  expect([await hook("PreCompact"), await hook("PostCompact")]).toEqual(["", ""]);
  expect(await hook("SessionStart", { source: "compact" })).toMatch(/whole cents.*compacted once/s);
});

test("without Codex, install says so and changes nothing, and --out still writes the plugin", async () => {
  const user = scratch({ git: false });
  const baton = libraryFor(user, { env: { PATH: "" } });
  await expect(baton.install("codex")).rejects.toMatchObject({
    code: "host",
    message: expect.stringContaining("--out DIR"),
  });
  expect((await baton.uninstall("codex")).steps).toEqual([]);

  await baton.install("codex", { out: "plugin" });
  const { mcpServers } = JSON.parse(user.read("plugin/.mcp.json"));
  const { hooks } = JSON.parse(user.read("plugin/hooks/hooks.json"));
  const named = [mcpServers.baton.args[0], /PLUGIN_ROOT}(.*)"/.exec(hooks.Stop[0].hooks[0].command)?.[1]];
  expect(named.map((path) => existsSync(join(user.cwd, "plugin", path)))).toEqual([true, true]);
  expect(user.read("plugin/skills/handoff/SKILL.md")).toMatch(/forgot a rule.*--degradation-signals/);
});
