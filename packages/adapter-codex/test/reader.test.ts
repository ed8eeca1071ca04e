import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { markHandoff } from "@baton-handoff/core/internal/model";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import { damagedTranscript, readAll, recorded } from "@baton-handoff/test-support/reader";
import { CodexTranscript } from "@baton-handoff/test-support/transcripts";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codexSessions } from "../src/sessions/index.js";

const start = () => new CodexTranscript(scratch({ git: false }));
const read = (transcript: CodexTranscript) => readAll(codexSessions, transcript.save());
const readRecorded = (name: string) => readAll(codexSessions, recorded("codex", name));
const patch = (...headers: string[]) =>
  ["*** Begin Patch", ...headers.map((line) => `*** ${line}`), "*** End Patch"].join("\n");

describe("rollouts that Codex wrote", () => {
  test("code mode, with a plan that exists only in a script, and a usage limit", async () => {
    const session = await readRecorded("usage-limit");
    expect(session).toMatchObject({
      said: [expect.stringMatching(/^Add quoted-field support/)],
      changed: ["edited src/parse.js", "created src/fields.js"],
      commands: ["failed: npm test", "failed: npm test"],
      ending: "usage-limit",
      branch: "main",
      commit: "53187308448679f002fc8772ac3ad3d13442897a",
      warnings: [],
    });
    expect(session.of("tasks").at(-1)).toMatchObject({
      tasks: [{ status: "done" }, { title: "Handle doubled quotes", status: "active" }, { status: "open" }],
    });
  });

  test("AGENTS.md is named, and is no request", async () => {
    const session = await readRecorded("correction");
    expect(session.said).toEqual([
      expect.stringMatching(/^Cart totals/),
      expect.stringMatching(/^No, don't touch/),
    ]);
    expect(session.of("instructions")).toMatchObject([{ path: "/home/dev/cart/AGENTS.md" }]);
  });

  test("direct tools: a failed patch, and an exit that comes with a later call", async () => {
    const session = await readRecorded("secret-direct-tools");
    expect(session.changed).toEqual(["edited src/auth.js", "edited src/auth.js"]);
    expect(session.of("command").map(({ outcome }) => outcome)).toEqual([
      "passed",
      "failed",
      "running",
      "passed",
    ]);
  });

  test("a compaction repeats no prompt, and its summary is not the agent's word", async () => {
    const session = await readRecorded("compaction");
    expect(session.said).toEqual([expect.stringMatching(/^Arregla/), "Sigue."]);
    expect(session.of("compaction")).toMatchObject([{ summary: expect.stringMatching(/^Working on slug/) }]);
    expect(session.replies.join()).not.toContain("Working on slug");
  });

  test("a revert takes its start from the older file, which warns when it is read itself", async () => {
    const path = recorded("codex", "revert");
    expect(await readAll(codexSessions, path)).toMatchObject({
      said: ["Make the retry delay exponential.", "Cap the delay at 5 seconds. Keep it deterministic."],
      changed: ["edited src/delay.js", "edited src/delay.js"],
      warnings: [],
    });
    const older = path.replace("17-46-26", "17-46-23").replace(/_[\w-]+\.jsonl$/, ".jsonl");
    expect(await readAll(codexSessions, older)).toMatchObject({ warnings: [expect.stringContaining(path)] });
  });

  test("a compressed rollout gives what the plain one does, and is listed", async () => {
    const user = scratch({ git: false });
    const compressed = readFileSync(join(import.meta.dirname, "usage-limit.jsonl.zst"));
    const path = user.write(
      join(user.home, ".codex/archived_sessions/rollout-2026-12-25T17-46-18-one.jsonl.zst"),
      compressed,
    );
    expect((await readAll(codexSessions, path)).events).toEqual((await readRecorded("usage-limit")).events);
    expect(await codexSessions.list(user)).toMatchObject([{ path, ending: "usage-limit" }]);
    await expect(
      readAll(codexSessions, user.write("bad.jsonl.zst", "plain text, and long enough for a header")),
    ).rejects.toThrow("not valid Zstandard");
  });
});

describe("older layouts", () => {
  test("the oldest has a bare header and no envelopes", async () => {
    const say = (text: string) => ({
      type: "message",
      role: "user",
      content: [{ type: "input_text", text }],
    });
    const command = ["apply_patch", patch("Add File: a.js")];
    const records = [
      { id: "old", timestamp: "2025-08-01T10:00:00Z", instructions: null, git: { branch: "main" } },
      { record_type: "state" },
      say("<environment_context>\nCurrent working directory: /work/shop\n</environment_context>"),
      say("Add a file"),
      { type: "function_call", name: "shell", call_id: "1", arguments: JSON.stringify({ command }) },
      { type: "function_call_output", call_id: "1", output: '{"output":"Done","metadata":{"exit_code":0}}' },
    ];
    const path = scratch({ git: false }).write(
      "old.jsonl",
      records.map((record) => JSON.stringify(record)).join("\n"),
    );
    expect(await readAll(codexSessions, path)).toMatchObject({
      id: "old",
      cwd: "/work/shop",
      said: ["Add a file"],
      changed: ["created a.js"],
    });
  });

  test("each shell tool's way to give an exit status", async () => {
    const transcript = start()
      .user("Test")
      .tool("shell", { command: ["bash", "-lc", "make a"] }, '{"output":"no","metadata":{"exit_code":2}}')
      .tool(
        "shell_command",
        { command: "make b" },
        "Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1",
      )
      .tool("exec_command", { cmd: "make c" }, "Process running with session ID 7\nOutput:\n")
      .tool("write_stdin", { session_id: 7 }, "Process exited with code 1\nOutput:\nbroken")
      .tool("shell", { command: ["rm", "a b"] }, "exec command rejected by user");
    expect((await read(transcript)).commands).toEqual([
      "failed: make a",
      "passed: make b",
      "running: make c",
      "failed: make c",
      "declined: rm 'a b'",
    ]);
  });

  test("a patch through the shell counts where it was applied, and only when it worked", async () => {
    const changes = patch("Update File: a.js", "Move to: b.js", "Delete File: c.js");
    const transcript = start()
      .user("Move it")
      .run(`cd lib && apply_patch <<'EOF'\n${changes}\nEOF`)
      .tool("apply_patch", patch("Update File: d.js"), "apply_patch verification failed");
    expect(await read(transcript)).toMatchObject({
      changed: ["deleted lib/a.js", "created lib/b.js", "deleted lib/c.js"],
      commands: [],
    });
  });
});

test("the user's words are told from all else that has the user's role", async () => {
  const transcript = start()
    .injected("Project rules")
    .message("user", "<environment_context><cwd>/work</cwd></environment_context>")
    .message("user", markHandoff("shop/cart", "Old words"))
    .user("# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nFix it")
    .message("user", "<turn_aborted>The user interrupted.</turn_aborted>")
    .user("yes")
    .say("Sure?")
    .user("yes")
    .tool(
      "request_user_input",
      { questions: [{ id: "q", question: "Which?" }] },
      '{"answers":{"q":{"answers":["Both"]}}}',
    )
    .user("[$baton:handoff](/skills/SKILL.md) and never touch the db");
  const session = await read(transcript);
  expect(session.said).toEqual(["Fix it", "yes", "yes", "Both", "$baton:handoff and never touch the db"]);
  expect(session.of("handoff")).toEqual([{ type: "handoff", id: "shop/cart" }]);
});

test.each([
  [{ type: "error", message: "You've hit your usage limit." }, "usage-limit"],
  [{ type: "task_complete", error: { codex_error_info: "context_window_exceeded" } }, "context-full"],
  [{ type: "error", message: "stream disconnected" }, "error"],
  [{ type: "turn_aborted" }, "interrupted"],
  [{ type: "task_complete", last_agent_message: "Done." }, "finished"],
  [{ type: "from_the_future" }, "mid-turn"],
])("%j ends a session as %s, read or listed", async (event, ending) => {
  const user = scratch({ git: false });
  expect(await read(new CodexTranscript(user).user("Fix it").edit("a.js").event(event))).toMatchObject({
    ending,
  });
  expect(await codexSessions.list(user)).toMatchObject([{ ending, lastRequest: "Fix it" }]);
});

test("a fork has the start of its base, and says so when the base is gone", async () => {
  const user = scratch({ git: false });
  const base = new CodexTranscript(user).user("Shared").say("Done.");
  const history_base = { thread_id: base.id, end_byte_offset: base.bytes };
  base.user("Only in the base").save();
  const fork = new CodexTranscript({ ...user, number: 1 }, { forked_from_id: base.id, history_base }).user(
    "Only in the fork",
  );
  expect((await read(fork)).said).toEqual(["Shared", "Only in the fork"]);
  rmSync(base.path);
  expect(await read(fork)).toMatchObject({
    said: ["Only in the fork"],
    warnings: [expect.stringContaining("missing")],
  });
});

test("a subagent's work joins its parent's, and it is never listed", async () => {
  const user = scratch({ git: false });
  const child = new CodexTranscript({ ...user, number: 1 }, { source: { subagent: { thread_spawn: {} } } });
  child.user("Your task").edit("a.js").run("make", "no", 2).save();
  const parent = new CodexTranscript(user)
    .user("Delegate")
    .tool("spawn_agent", {}, `{"agent_id":"${child.id}"}`);
  const session = await read(parent);
  expect(session).toMatchObject({ said: ["Delegate"], changed: ["edited a.js"] });
  expect(session.of("command")).toMatchObject([{ command: "make", outcome: "failed", subagent: true }]);
  expect(await codexSessions.list(user)).toMatchObject([{ id: parent.id }]);
});

test("a subagent's steps come once each, where its parent next hears of it", async () => {
  const user = scratch({ git: false });
  const at = (seconds: number) => ({
    timestamp: new Date(Date.UTC(2026, 11, 21, 0, 0, seconds)).toISOString(),
  });
  const child = new CodexTranscript({ ...user, number: 1 }, { source: { subagent: "review" } });
  const parent = new CodexTranscript(user).user("Delegate");
  for (const second of [10, 30]) {
    child.raw({
      ...at(second),
      type: "event_msg",
      payload: { type: "exec_command_end", command: `step ${second}`, exit_code: 0 },
    });
  }
  child.save();
  for (const second of [5, 15, 20, 35, 40]) {
    parent
      .raw({
        ...at(second),
        type: "event_msg",
        payload: { type: "collab_waiting_end", receiver_thread_ids: [child.id] },
      })
      .say(`at ${second}`);
  }
  const order = (await read(parent)).events.map(({ text, command }) => text ?? command);
  expect(order).toEqual(["Delegate", "at 5", "step 10", "at 15", "at 20", "step 30", "at 35", "at 40"]);
});

test("skimming leaves out only the output of a command that just printed a file", async () => {
  const long = "a line\n".repeat(1000);
  const transcript = start()
    .user("Look")
    .run("cat a.js", long)
    .run("cat b.js", long, 1)
    .run("cat c.js && make", long);
  const path = transcript.say("x".repeat(600_000)).save();
  const outputs = async (skim: boolean) => {
    const found: string[] = [];
    const onEvent = (event: { type: string; output?: string }) =>
      event.type === "command" && found.push(event.output ?? "");
    await codexSessions.read(path, { cwd: "/", env: {}, skim, onEvent });
    return found;
  };
  expect([await outputs(true), await outputs(false)]).toEqual([
    ["", long, long],
    [long, long, long],
  ]);
});

test("a damaged line and a cut last line are counted, and cost only themselves", async () => {
  const transcript = start().user("First");
  appendFileSync(transcript.save(), "\u0000\u0001 not JSON\n");
  appendFileSync(transcript.user("Second").save(), '{"type":"event_msg","payload":{"type":"user_mess');
  expect(await read(transcript)).toMatchObject({
    said: ["First", "Second"],
    warnings: ["Skipped 2 damaged lines in the transcript."],
  });
});

test("any run of turns, rollbacks and compactions gives the live turns", async () => {
  const user = scratch({ git: false });
  const step = fc.oneof(fc.constantFrom("turn", "turn", "compact"), fc.nat(4));
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
    const transcript = new CodexTranscript(user);
    const live: string[] = [];
    for (const [index, step] of steps.entries()) {
      if (typeof step === "number") {
        transcript.event({ type: "thread_rolled_back", num_turns: step });
        live.length = Math.max(0, live.length - step);
      } else if (step === "compact") transcript.compact("Summary");
      else {
        live.push(`turn${index}`);
        transcript.user(`turn${index}`).edit(`turn${index}`).say("Done.");
      }
    }
    expect(await read(transcript)).toMatchObject({
      said: live,
      changed: live.map((name) => `edited ${name}`),
    });
    expect((await codexSessions.list(user))[0]?.lastRequest).toBe(live.at(-1));
  });
  await fc.assert(property, propertyRuns(50));
});

test("no damage makes reading or listing throw", async () => {
  const user = scratch({ git: false });
  const texts = ["usage-limit", "secret-direct-tools", "compaction", "revert"].map((name) =>
    readFileSync(recorded("codex", name), "utf8"),
  );
  const property = fc.asyncProperty(fc.oneof(...texts.map(damagedTranscript)), async (text) => {
    const path = user.write(join(user.home, ".codex/sessions/rollout-one.jsonl"), text);
    fc.pre(await codexSessions.detect(path));
    const { said, replies } = await readAll(codexSessions, path);
    for (const words of [...said, ...replies]) expect(words).toBeTypeOf("string");
    expect((await codexSessions.list(user)).length).toBeLessThan(2);
  });
  await fc.assert(property, propertyRuns(50));
});

test("every call is reported once, with its result, and a command with its directory", async () => {
  const invocation = { server: "apps", tool: "github.comment", arguments: { body: "Ready" } };
  const posted = { Ok: { content: [{ type: "text", text: "Done." }], structuredContent: { number: 88 } } };
  const action = { type: "search", query: "gift cards" };
  const transcript = start()
    .user("Do SHOP-412")
    .tool("mcp__tracker__get_issue", { id: "SHOP-412" }, "Wall time: 1 seconds\nOutput:\nCards expire.")
    .item({
      type: "function_call",
      name: "_comment",
      namespace: "mcp__apps__github",
      call_id: "m",
      arguments: "{}",
    })
    .event({ type: "mcp_tool_call_end", call_id: "m", invocation, result: posted })
    .item({ type: "function_call_output", call_id: "m", output: "Done." })
    .event({ type: "web_search_end", call_id: "w", action })
    .item({ type: "web_search_call", action })
    .tool("wait_agent", { ids: ["a"] }, '{"status":{"a":{"completed":"The check is verifyNonce."}}}')
    .run("make")
    .tool(
      "exec_command",
      { cmd: "make", workdir: "/work/lib" },
      "Process exited with code 2\nOutput:\nno rule",
    );
  const session = await read(transcript);
  expect(session.calls.map(({ name, kind, outcome, output }) => [name, kind, outcome, output])).toEqual([
    ["tracker.get_issue", "other", "passed", "Cards expire."],
    ["apps.github.comment", "other", "passed", '{"number":88}'],
    ["web_search", "fetch", "passed", ""],
    ["wait_agent", "subagent", "passed", "The check is verifyNonce."],
    ["exec_command", "event", "passed", ""],
    ["exec_command", "event", "failed", "no rule"],
  ]);
  expect(session.of("command").map(({ cwd }) => cwd)).toEqual([undefined, "/work/lib"]);
});

test("what a script printed is its command's output, also when that comes with a later wait", async () => {
  const printed = (...texts: string[]) => texts.map((text) => ({ type: "input_text", text }));
  const done = "Script completed\nWall time 0.2 seconds\nOutput:\n";
  const transcript = start()
    .user("Commit it")
    .tool(
      "exec",
      'text((await tools.exec_command({cmd:"make",workdir:"/work/lib"})).output)',
      "Script running with cell ID 8\nOutput:\n",
    )
    .tool("wait", { cell_id: "8" }, printed(done, "built"))
    .tool("exec", "text(await tools.deploy({}))", printed(done, "deployed"));
  const session = await read(transcript);
  expect(session.of("command")).toMatchObject([
    { command: "make", outcome: "unknown", output: "built", cwd: "/work/lib" },
  ]);
  expect(session.calls).toMatchObject([{ kind: "event" }, { kind: "other", output: "deployed" }]);
});

test("a process whose id a script printed is followed to its exit", async () => {
  const printed = (...texts: string[]) =>
    ["Script completed\nOutput:\n", ...texts].map((text) => ({ type: "input_text", text }));
  const status =
    'text(r.output); text(r.session_id ? "SESSION_ID=" + r.session_id : "EXIT_CODE=" + r.exit_code);';
  const poll = `const r = await tools.write_stdin({session_id:7}); ${status}`;
  const transcript = start()
    .user("Test")
    .tool(
      "exec",
      `const r = await tools.exec_command({cmd:"make"}); ${status}`,
      printed("one\n", "SESSION_ID=7"),
    )
    .tool("exec", poll, printed("two\n", "SESSION_ID=7"))
    .tool("exec", poll, printed("three\n", "EXIT_CODE=2"));
  expect((await read(transcript)).of("command")).toMatchObject([
    { outcome: "running" },
    { command: "make", outcome: "failed", exitCode: 2, output: "one\ntwo\nthree\n" },
  ]);
});
