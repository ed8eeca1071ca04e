import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { rule, session } from "./hook-session.js";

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
  const { baton, transcript, hook, configure } = session();
  configure({ budget: 30_000 });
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
  const missing = { session_id: "unknown", transcript_path: join(user.base, "gone.jsonl") };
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

test.each([
  ["in another folder", ({ home }, id) => join(home, `.claude/projects/-gone/${id}.jsonl`)],
  ["empty", () => ""],
  ["an earlier session's", (user) => new ClaudeTranscript({ ...user, number: 1 }).user("Other work.").save()],
])("a session is found by its id when the path is %s", async (_, pathOf) => {
  const { user, id, hook, answer } = session();
  const wrong = { transcript_path: pathOf(user, id) };
  answer(150_000);
  expect(await hook("PostToolUse", wrong)).toContain("75% full");
  await hook("PreCompact", wrong);
  expect(await hook("SessionStart", { source: "compact", ...wrong })).toContain(rule);
});

test("the log holds no secret from a path", async () => {
  const { user, hook } = session();
  const token = `gh${"p"}_${"Zq8Lm3Xv9".repeat(4)}`;
  await hook("PreCompact", { session_id: "unknown", transcript_path: `/gone/${token}.jsonl` });
  const log = readFileSync(join(user.home, ".local/state/baton/.state/hooks.log"), "utf8");
  expect([log.includes("/gone/"), log.includes(token)]).toEqual([true, false]);
});

test.skipIf(process.platform === "win32")("a transcript that is a pipe is not waited for", async () => {
  const { user, hook } = session();
  const transcript_path = join(user.base, "pipe");
  execFileSync("mkfifo", [transcript_path]);
  expect(await hook("UserPromptSubmit", { session_id: "unknown", transcript_path })).toBe("");
});

test("the start-up notice shows the user one entry for one piece of work, and the model only its id", async () => {
  const { id, baton, hook, printed } = session();
  await hook("PreCompact");
  const draft = (next) => ({ text: `# Cart\n## Goal\nA correct cart.\n## Next action\n${next}` });
  await baton.create({ draft: draft("Round the total."), session: id });
  const newest = await baton.create({
    draft: draft("Multiply by quantity."),
    session: id,
    status: "blocked",
  });
  const { systemMessage, hookSpecificOutput } = await printed("SessionStart", {
    session_id: "new",
    source: "startup",
  });
  expect(systemMessage.split("\n").slice(1, -1)).toEqual([
    `  ${newest.id} (just now, main, blocked)`,
    "    Next: Multiply by quantity.",
  ]);
  expect(hookSpecificOutput.additionalContext).toContain(`handoffs: ${newest.id} (just now). `);
  expect(hookSpecificOutput.additionalContext).not.toContain("Multiply");
});

test("an injection has one next action at most, no section twice, and ends in one instruction", async () => {
  const { id, baton, transcript, hook } = session();
  const compact = async () => {
    await hook("PreCompact");
    const context = await hook("SessionStart", { source: "compact" });
    const headings = context.match(/^## .*/gm).map((heading) => heading.replace(/ \(from .*/, ""));
    expect(headings).toEqual([...new Set(headings)]);
    return context.split("</baton-handoff>");
  };
  const [captured, instruction] = await compact();
  expect(captured).not.toContain("## Next action");
  expect(instruction.match(/carry on/gi)).toHaveLength(1);

  const text =
    "# Cart\n## Goal\nA correct cart.\n## Open\nThe total is wrong.\n## Next action\nMultiply by quantity.";
  await baton.create({ draft: { text }, session: id });
  transcript.say("Saved.").save();
  const [withCheckpoint, handoffDue] = await compact();
  expect(withCheckpoint).toContain("Multiply by quantity.");
  expect([/carry on with/i.test(handoffDue), /Then stop/.test(handoffDue)]).toEqual([false, true]);
});

test.each([
  [{ CLAUDE_CODE_SESSION_ATTENDED: "1" }, "Then stop, and tell the user the one thing to type: /clear."],
  [{ CLAUDE_CODE_SESSION_ATTENDED: "0" }, "Then keep working"],
  [{ CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }, "Then keep working"],
])("the model is told whether to stop, and need not guess who is there: %j", async (env, advice) => {
  const { hook, answer } = session();
  answer(180_000);
  expect(await hook("PostToolUse", {}, env)).toContain(advice);
});

test("in plan mode a warning asks for nothing that the mode forbids", async () => {
  const { hook, answer } = session();
  answer(180_000);
  expect(await hook("PostToolUse", { permission_mode: "plan" })).toMatch(
    /due\. Carry on with the plan, and once plan mode has ended, save [^.]+\.$/,
  );
});

test("in an ignored project, also through a link, hooks save, offer and ask for nothing", async () => {
  const { user, baton, transcript, hook, wake, answer, configure } = session();
  await baton.create({ draft: { text: "# Cart\n## Goal\nA correct cart." } });
  const link = join(user.base, "link");
  symlinkSync(user.cwd, link, "junction");
  configure({ ignore: [link] });
  answer(180_000);
  transcript.usageLimit().save();
  const inside = { cwd: join(user.write("src/cart.js", ""), "..") };
  for (const [event, fields] of events) {
    expect(await hook(event, { ...fields, ...inside })).toBe("");
    expect(await hook(event, { ...fields, cwd: user.temp }, { CLAUDE_PROJECT_DIR: user.cwd })).toBe("");
  }
  expect(await wake("StopFailure")).toBe("");
  expect((await baton.list({ all: true })).hits).toHaveLength(1);

  configure({ ignore: [`${user.cwd}-two`] });
  expect(await hook("SessionStart", { source: "startup" })).toContain("recent handoffs");
});

test("the sessions of an account that a hook has run under are found without its variable", async () => {
  const { user, baton, hook } = session();
  const other = new ClaudeTranscript({ ...user, home: join(user.home, "work"), number: 1 });
  const fields = {
    session_id: other.id,
    transcript_path: other.user("Add gift cards.").save(),
    source: "startup",
  };
  await hook("SessionStart", fields, { CLAUDE_CONFIG_DIR: join(user.home, "work/.claude") });
  expect((await baton.with({}).sessions()).map(({ id }) => id)).toContain(other.id);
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
  [
    "a missing transcript",
    /gone\.jsonl/,
    ({ base }) => ({ session_id: "unknown", transcript_path: join(base, "gone.jsonl") }),
  ],
  [
    "a binary transcript",
    /t\.jsonl/,
    ({ write }) => ({ session_id: "unknown", transcript_path: write("t.jsonl", Buffer.alloc(99)) }),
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
