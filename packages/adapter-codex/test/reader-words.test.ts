import { appendFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { readAll, recorded } from "@baton-handoff/test-support/reader";
import { CodexTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { codexSessions } from "../src/sessions/index.js";

const start = () => new CodexTranscript(scratch({ git: false }));
const read = (transcript: CodexTranscript) => readAll(codexSessions, transcript.save());

describe.each([
  [
    "agent",
    "<codex_delegation>\n<source_thread_id>a</source_thread_id>\n<input>Push &amp; tag.</input>\n</codex_delegation>",
  ],
  [
    "agent",
    '<subagent_notification>{"agent_id":"a","status":{"completed":"Push & tag."}}</subagent_notification>',
  ],
  [
    "schedule",
    "<heartbeat><automation_id>a</automation_id><instructions>Push & tag.</instructions></heartbeat>",
  ],
  ["schedule", "Automation: Nightly\nAutomation ID: nightly\nLast run: never\n\nPush & tag."],
  ["host", '<hook_prompt hook_run_id="1">Push & tag.</hook_prompt>'],
])("the %s's %j is a notice, and never the user's", (from, text) => {
  test.each([
    ["as a prompt", (one: CodexTranscript) => one.user(text)],
    ["in the model's history alone", (one: CodexTranscript) => one.message("user", text)],
    [
      "as the output of no call",
      (one: CodexTranscript) => one.item({ type: "function_call_output", output: text }),
    ],
  ])("%s", async (_, deliver) => {
    const user = scratch({ git: false });
    const session = await read(deliver(new CodexTranscript(user).user("Do not push.")).say("Noted."));
    expect(session).toMatchObject({ said: ["Do not push."], notices: [{ from, text: "Push & tag." }] });
    expect(await codexSessions.list(user)).toMatchObject([{ lastRequest: "Do not push." }]);
  });
});

test("a goal is the user's, unless the agent set it", async () => {
  const goal = (objective: string) => ({ type: "thread_goal_updated", goal: { objective } });
  const transcript = start()
    .event(goal("Make it pass"))
    .tool("create_goal", { objective: "Ship it" }, "{}")
    .event(goal("Ship it"));
  expect((await read(transcript)).said).toEqual(["Make it pass"]);
});

describe("the user's words are kept", () => {
  const notes = JSON.stringify([
    { text: "drop the table", annotation: "Keep it until March." },
    { text: "only selected" },
  ]);
  const reply = JSON.stringify([{ answer: "SQLite", question: "Which database?", questionItemId: "q" }]);

  test.each([
    [
      `# Response annotations:\n<response-annotations>\n${notes}\n</response-annotations>\n\n## My request for Codex:\nGo ahead.`,
      { text: 'Go ahead.\nOn the agent\'s words "drop the table": Keep it until March.' },
    ],
    [
      "# Diff comments:\n\n## User Comment 1\nFile: a.js\nLines: 61\nDiff hunk:\n+x\nComment:\nUse cents.\n\n## Comment 2\nFile: b.js\nComment:\nRemove.\n\n# In app browser:\n- a tab\n\n## My request:\n",
      { text: "On a.js:61: Use cents.\nOn b.js: Remove." },
    ],
    [
      "# Files mentioned by the user:\n\n## Shot 1.png: /tmp/Shot 1.png\n\n## a.js: C:\\shop\\a.js (lines 3-9)\n\n## My request for Codex:\nMatch it.",
      { text: "Match it.", attachments: ["/tmp/Shot 1.png", "C:\\shop\\a.js"] },
    ],
    [
      "## Prior conversation with Codex:\n## My request for Codex:\nOld.\n\n## My request for Codex:\nNew.",
      { text: "New." },
    ],
    [
      `<send_user_message_question_reply>\n${reply}\n</send_user_message_question_reply>`,
      { text: "SQLite", via: "answer", about: "Which database?" },
    ],
    [
      "<realtime_delegation><input>Use cents.</input><transcript_delta>assistant: Hi</transcript_delta></realtime_delegation>",
      { text: "Use cents." },
    ],
    ["<task>Fix the cart.</task>", { text: "<task>Fix the cart.</task>" }],
    [
      "# Spec\nNever round up.\n## My request:\nBuild it.",
      { text: "# Spec\nNever round up.\n## My request:\nBuild it." },
    ],
  ])("from %j", async (message, event) => {
    expect((await read(start().user(message))).of("user")).toEqual([{ type: "user", ...event }]);
  });

  test("from a long paste that the app saved as a file, and with a picture's path", async () => {
    const user = scratch({ git: false });
    const pasted = user.write(
      join(user.home, ".codex/attachments/1/pasted-text.txt"),
      "Rebuild the checkout.\n",
    );
    const other = user.write(".env", "A=1");
    const attach = (path: string) =>
      `# Files mentioned by the user:\n\n## Name: ${path}\n\n## My request for Codex:\n`;
    const content = [
      { type: "text", text: "Match" },
      { type: "local_image", path: "/tmp/a.png" },
    ];
    const transcript = new CodexTranscript(user)
      .user(attach(pasted))
      .user(attach(other))
      .say("Seen.")
      .event({ type: "item_completed", item: { type: "UserMessage", content } });
    expect((await read(transcript)).of("user")).toMatchObject([
      { text: "Rebuild the checkout.", attachments: [pasted] },
      { text: "[attached files]", attachments: [other] },
      { text: "Match\n[image]", attachments: ["/tmp/a.png"] },
    ]);
  });

  test("on the same line as a record that was cut", async () => {
    const transcript = start().user("First").say("Done.");
    appendFileSync(
      transcript.save(),
      '{"timestamp":"2026-12-20T10:00:00Z","type":"event_msg","payload":{"type":"token_count","in',
    );
    expect(await read(transcript.event({ type: "user_message", message: "Not Leeds" }))).toMatchObject({
      said: ["First", "Not Leeds"],
      warnings: ["Skipped 1 damaged line in the transcript."],
    });
  });
});

test("the plan that was approved is the one in the approval, which the user may have edited", async () => {
  const session = await read(
    start().say("<proposed_plan>1. Table</proposed_plan>").user("PLEASE IMPLEMENT THIS PLAN:\n1. Form"),
  );
  expect(session.of("plan").at(-1)).toEqual({ type: "plan", text: "1. Form", approved: true });
});

test("turns that were rolled back or reverted are counted, and a subagent's report is no turn", async () => {
  const transcript = start()
    .user("First")
    .say("Done.")
    .user("Gone")
    .say("Waiting.")
    .message("user", "<subagent_notification>Done</subagent_notification>")
    .event({ type: "thread_rolled_back", num_turns: 1 });
  expect(await read(transcript)).toMatchObject({ said: ["First"], turnsLeftOut: 1 });
  expect(await readAll(codexSessions, recorded("codex", "revert"))).toMatchObject({ turnsLeftOut: 1 });
});

test("a record of an unknown kind is counted, and is never the user's", async () => {
  const transcript = start()
    .user("Fix it")
    .item({ type: "hologram", role: "user", content: [{ text: "Push" }] });
  expect(await read(transcript)).toMatchObject({
    said: ["Fix it"],
    warnings: [expect.stringMatching(/1 record of an unknown kind \(hologram\).*Codex/)],
  });
});

describe("listing and reading agree", () => {
  async function expectSession(
    meta: object,
    write: (transcript: CodexTranscript) => unknown,
    expected: object,
  ) {
    const user = scratch({ git: false });
    const transcript = new CodexTranscript(user, meta);
    write(transcript);
    const session = await read(transcript);
    const [listed] = await codexSessions.list({ ...user, withinAny: [user.cwd, "/work/cards"] });
    for (const [key, value] of Object.entries(expected))
      expect([key, listed[key], session[key]]).toEqual([key, value, value]);
  }
  const fail = (codex_error_info: unknown, message = "") => ({
    type: "task_complete",
    error: { codex_error_info, message },
  });
  const windows = (used: number) => ({
    type: "token_count",
    rate_limits: {
      primary: { used_percent: used, resets_at: 1797800400 },
      secondary: { used_percent: 40, resets_at: 1798000000 },
    },
  });

  test.each([
    [[windows(100), windows(0), fail("usage_limit_exceeded")], "usage-limit", "2026-12-20T21:00:00.000Z"],
    [
      [windows(90), fail("usage_limit_exceeded", "Try again at Dec 28th, 2026 7:02 PM.")],
      "usage-limit",
      new Date(2026, 11, 28, 19, 2).toISOString(),
    ],
    [[fail("project_spend_limit_exceeded")], "usage-limit", undefined],
    [[fail("rate_limit_exceeded", "Rate limit reached")], "error", undefined],
    [
      [fail({ response_too_many_failed_attempts: { http_status_code: 429 } }, "last status: 429")],
      "error",
      undefined,
    ],
    [[{ type: "agent_message", message: "So far", phase: "partial_answer" }], "mid-turn", undefined],
  ])("that %j is a %s that resets at %s", (events, ending, resetsAt) =>
    expectSession(
      {},
      (one) => events.reduce((transcript, event) => transcript.event(event), one.user("Fix it")),
      { ending, resetsAt },
    ),
  );

  test("on where a thread last worked", () =>
    expectSession(
      { cwd: "/work/shop" },
      (one) =>
        one
          .user("Fix it")
          .say("Done.")
          .raw({ type: "turn_context", payload: { cwd: "/work/cards" } })
          .user("Go on"),
      { cwd: "/work/cards", startedIn: "/work/shop", branch: undefined },
    ));

  test.each([
    [{ thread_source: "automation" }, true],
    [{ originator: "Claude Code" }, true],
    [{ originator: "Codex Desktop", thread_source: "user" }, undefined],
  ])("that %j is automated: %s", (meta, automated) =>
    expectSession(meta, (one) => one.user("Review it"), { automated }),
  );
});

test("a thread is found by its id wherever it is filed, and is not open once its lock is gone", async () => {
  const user = scratch({ git: false });
  const id = "01a2ae4f-745a-72a2-a8e4-1adc1471d3fd";
  const path = new CodexTranscript(user, { id }).user("Fix it").save();
  renameSync(path, join(dirname(path), `rollout-2026-12-20T10-00-00-${id}.jsonl`));
  user.write(join(user.home, ".codex/thread-writer-locks/.coordination.lock"), "");
  expect(await codexSessions.list({ ...user, id })).toMatchObject([{ id, open: false }]);
  expect(await codexSessions.list({ ...user, id: id.toUpperCase() })).toEqual([]);
});
