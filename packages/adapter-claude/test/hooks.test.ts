import { readdirSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { diagnose, hookContext } from "@baton-handoff/test-support/hooks";
import { libraryFor } from "@baton-handoff/test-support/library";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";

const rule = "Keep prices in whole cents.";

/** A Claude Code session, and its hook as the host would run it. */
function session() {
  const user = scratch();
  const transcript = new ClaudeTranscript(user).user(rule).edit("src/cart.js").run("npm test", "1 failed", 1);
  const path = transcript.save();
  const id = /([\w-]+)\.jsonl$/.exec(path)[1];

  const feed = (input, env = {}) => hookContext("claude", { ...user.env, ...env }, input);
  const payload = (hook_event_name, fields = {}) => ({
    hook_event_name,
    session_id: id,
    transcript_path: path,
    cwd: user.cwd,
    context_window: { context_window_size: 200_000 },
    ...fields,
  });
  const hook = (event, fields, env) => feed(JSON.stringify(payload(event, fields)), env);
  const answer = (input_tokens, fields = {}) =>
    transcript
      .record({ type: "assistant", message: { content: [], usage: { input_tokens } }, ...fields })
      .save();
  return {
    user,
    id,
    transcript,
    feed,
    payload,
    hook,
    answer,
    baton: libraryFor(user),
    doctor: () => diagnose(user),
  };
}

test("the fill passes over API errors and subagents, and starts again at a compaction", async () => {
  const { baton, transcript, hook, answer } = session();
  answer(180_000);
  answer(0, { isApiErrorMessage: true });
  answer(1_000, { isSidechain: true });
  expect(await hook("PostToolUse", { agent_id: "a1" })).toBe("");
  expect(await hook("PostToolUse")).toContain("90% full");
  expect(await baton.assess()).toMatchObject({
    decision: "handoff-needs-authorization",
    context_ratio: 0.9,
  });
  transcript
    .record({ type: "system", subtype: "compact_boundary", compactMetadata: { postTokens: 2_000 } })
    .save();
  expect(await baton.assess()).toMatchObject({
    decision: "checkpoint",
    checkpoint_reasons: ["the session has been compacted once"],
    handoff_reasons: [],
  });
});

test("an injection stays within the host's cap whatever the budget, and one session keeps one file", async () => {
  const { user, baton, transcript, hook } = session();
  user.write(join(user.home, ".config/baton/config.json"), '{ "budget": 30000 }');
  for (let turn = 0; turn < 200; turn++)
    transcript.user(`Rule ${turn}: module ${turn * 7919} keeps its limit of ${turn} per day.`).say("Noted.");
  transcript.save();
  expect(await hook("PreCompact")).toBe("");
  for (const _time of [1, 2]) {
    const context = await hook("SessionStart", { source: "compact" });
    expect(context).toMatch(/Cut to fit.*Keep prices in whole cents.*<\/baton-handoff>/s);
    expect(context.length).toBeGreaterThan(8_000);
    expect(context.length).toBeLessThanOrEqual(10_000);
  }
  expect((await baton.list()).hits).toHaveLength(1);
});

test("a handoff is offered once to a new session, and no more after it was resumed", async () => {
  const { baton, hook } = session();
  await hook("PreCompact");
  const start = (session_id, source = "startup") => hook("SessionStart", { session_id, source });
  const offer = await start("second");
  expect(offer).toMatch(/^Baton: this project has recent handoffs: [^\n]+$/);
  expect([await start("second"), await start("third", "resume"), await start("third", "fork")]).toEqual([
    "",
    "",
    "",
  ]);
  await baton.resume(/handoffs: (\S+)/.exec(offer)[1]);
  expect(await start("fourth", "clear")).toBe("");
});

test.each(["", "null", "[1]", "\u0000\u00ff", '{"prompt": "hunter2', "{}"])(
  "garbage on stdin is logged: %j",
  async (input) => {
    const { feed, doctor } = session();
    expect(await feed(input)).toBe("");
    expect(await doctor()).toMatch(/Hooks logged 1 failure.*payload/s);
    expect(await doctor()).not.toContain("hunter2");
  },
);

test("a missing transcript is logged, unless the session never began", async () => {
  const { user, hook, doctor } = session();
  const missing = { transcript_path: join(user.base, "gone.jsonl") };
  expect(await hook("SessionEnd", missing)).toBe("");
  expect(await doctor()).not.toContain("Hooks logged");
  expect(await hook("PreCompact", missing)).toBe("");
  expect(await doctor()).toMatch(/claude PreCompact: .*gone\.jsonl/);
});

test("corrupt state is logged once, and the warning still comes", async () => {
  const { user, hook, answer, doctor } = session();
  await hook("UserPromptSubmit");
  const sessions = join(user.home, ".local/state/baton/.state/sessions");
  user.write(join(sessions, readdirSync(sessions)[0], "facts"), '{"prompts": 7');
  answer(150_000);
  expect([await hook("PostToolUse"), await hook("PostToolUse")]).toEqual([
    expect.stringContaining("75% full"),
    "",
  ]);
  expect(await doctor()).toMatch(/logged 1 failure.*damaged/s);
});

test("with an unwritable store and damaged settings, work still survives compaction", async () => {
  const { user, hook } = session();
  const env = { BATON_HOME: join(user.write("a-file", ""), "baton") };
  expect([await hook("UserPromptSubmit", {}, env), await hook("PreCompact", {}, env)]).toEqual(["", ""]);
  expect(await hook("SessionStart", { source: "compact" }, env)).toContain(rule);
  user.write(join(user.home, ".config/baton/config.json"), "{");
  expect(await hook("SessionStart", { source: "compact" })).toContain(rule);
});

test.each([
  [{ turn_id: "t1" }, {}],
  [{ transcript_path: "/home/dev/.codex/sessions/rollout-2026-01-01-a.jsonl" }, {}],
  [{}, { PLUGIN_ROOT: "/plugin", CLAUDE_PLUGIN_ROOT: "/plugin" }],
  [{}, { COPILOT_CLI: "1" }],
  [{}, { COPILOT_CLI: "1", CLAUDE_CODE_SESSION_ID: "the session that started it" }],
  [{ session_id: undefined, sessionId: "s1" }, {}],
  [{ cursor_version: "3.12.0", cwd: undefined }, {}],
])("does nothing when another program runs it: %j %j", async (fields, env) => {
  const { user, hook } = session();
  expect(await hook("SessionStart", { source: "compact", ...fields }, env)).toBe("");
  expect(readdirSync(user.home)).toEqual([".claude"]);
});

test("a Claude Code that another program started still has its hooks", async () => {
  const { id, hook } = session();
  const env = { COPILOT_CLI: "1", CLAUDE_CODE_SESSION_ID: id };
  expect(await hook("SessionStart", { source: "compact" }, env)).toContain(rule);
});

const events = [
  ["SessionStart", { source: "startup" }],
  ["SessionStart", { source: "clear" }],
  ["SessionStart", { source: "compact" }],
  ["UserPromptSubmit", { prompt: "Go on." }],
  ["PreToolUse", { tool_name: "Bash", tool_input: { command: "node x.js" } }],
  ["PostToolUse", { tool_name: "Bash", tool_input: null }],
  ["Stop", { background_tasks: "none" }],
  ["StopFailure", { error: "rate_limit" }],
  ["PreCompact", {}],
  ["SessionEnd", { reason: "clear" }],
];

test.each([
  ["a missing transcript", /gone\.jsonl/, ({ base }) => ({ transcript_path: join(base, "gone.jsonl") })],
  [
    "a binary transcript",
    /t\.jsonl/,
    ({ write }) => ({ transcript_path: write("t.jsonl", Buffer.alloc(99)) }),
  ],
  ["a deleted directory", /gone is not a directory/, ({ base }) => ({ cwd: join(base, "gone") })],
  [
    "an unwritable store",
    /problem .*a-file/,
    ({ env, write }) => {
      env.BATON_HOME = join(write("a-file", ""), "baton");
    },
  ],
])("with %s every hook exits 0, and doctor shows the cause", async (_, cause, damage) => {
  const { user, hook, doctor } = session();
  const fault = damage(user);
  for (const [event, fields] of events) await hook(event, { ...fields, ...fault }, { CLAUDE_PID: "1" });
  expect(await doctor()).toMatch(cause);
});
