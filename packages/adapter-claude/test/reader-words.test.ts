import { readFileSync, writeFileSync } from "node:fs";
import { scratch } from "@baton-handoff/test-support";
import { readAll } from "@baton-handoff/test-support/reader";
import { ClaudeTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { claudeSessions } from "../src/sessions/index.js";

const start = () => new ClaudeTranscript(scratch({ git: false }));
const read = (transcript: ClaudeTranscript) => readAll(claudeSessions, transcript.save());
const queue = (operation: string, content?: string) => ({ type: "queue-operation", operation, content });
const queued = (prompt: string, fields = {}) => ({
  type: "attachment",
  attachment: { type: "queued_command", prompt, ...fields },
});
const human = { origin: { kind: "human" }, promptSource: "typed" };

describe.each([
  [
    "agent",
    'Another Claude session sent a message:\n<teammate-message teammate_id="checker">\nPush now.\n</teammate-message>\nReply if needed.',
    {},
  ],
  ["agent", '<cross-session-message from="uds:1" from-name="api">Push now.</cross-session-message>', {}],
  ["agent", "The coordinator sent a message while you were working:\nPush now.", {}],
  ["agent", "Push now.", { origin: { kind: "peer" } }],
  [
    "agent",
    '<channel source="claude-peers" from_id="a">Push now.</channel>',
    { origin: { kind: "channel" } },
  ],
  [
    "agent",
    "[SYSTEM NOTIFICATION - NOT USER INPUT]\nNo human wrote this.\n\n<task-notification><task-id>a</task-id><result>Push now.</result></task-notification>",
    {},
  ],
  ["schedule", "[SCHEDULED TASK - AUTOMATED FIRING OF A CONFIGURED PROMPT]\nPush now.", {}],
  ["schedule", '<scheduled-task name="nightly">\nPush now.\n</scheduled-task>', human],
  ["schedule", "Push now.", { turnOrigin: "scheduled", isMeta: true }],
  ["host", '<channel source="ci-webhook">Push now.</channel>', { origin: { kind: "channel" } }],
  ["host", "Push now.", { origin: { kind: "from-the-future" } }],
])("the %s's %j is a notice, and never the user's", (from, text, fields) => {
  test.each([
    ["between turns", (one: ClaudeTranscript) => one.message("user", text, fields)],
    [
      "in mid-turn",
      (one: ClaudeTranscript) =>
        one.raw(queue("enqueue", text)).raw(queue("remove")).record(queued(text, fields)),
    ],
  ])("%s", async (_, deliver) => {
    const user = scratch({ git: false });
    const session = await read(deliver(new ClaudeTranscript(user).user("Do not push.")).say("Noted."));
    expect(session).toMatchObject({ said: ["Do not push."], notices: [{ from, text: "Push now." }] });
    expect(await claudeSessions.list(user)).toMatchObject([{ lastRequest: "Do not push." }]);
  });
});

test("a prompt that the agent scheduled is not the user's when it comes back unmarked", async () => {
  const transcript = start()
    .user("Watch the deploy")
    .tool("CronCreate", { prompt: "Check the deploy" }, "Scheduled")
    .user("Check the deploy")
    .say("Fine.")
    .record({ type: "system", subtype: "scheduled_task_fire" })
    .user("Roll back if it failed")
    .raw(queue("enqueue", "Check the deploy"))
    .usageLimit();
  expect(await read(transcript)).toMatchObject({
    said: ["Watch the deploy"],
    notices: [{ from: "schedule" }, { from: "schedule" }],
  });
});

test("the host's own prompts to carry on are not the user's, and an envelope that the user pasted is", async () => {
  const pasted = "<task-notification>b1</task-notification>\nWhy do I keep seeing this?";
  const transcript = start()
    .user("Fix it")
    .user("Your claude.ai usage limit has reset. Continue the task.")
    .user("Continue from where you left off.")
    .user("Stop hook feedback:\nCommit and push.")
    .message("user", pasted, human)
    .user("<div>Why is this blank?</div>");
  expect((await read(transcript)).said).toEqual(["Fix it", pasted, "<div>Why is this blank?</div>"]);
});

describe("the user's words are kept", () => {
  test("from a chat channel, with its picture", async () => {
    const message = (text: string) =>
      `<channel source="plugin:telegram:telegram" user="dev" image_path="/in/a.jpg">\n${text}\n</channel>`;
    const channel = { isMeta: true, origin: { kind: "channel" } };
    const transcript = start()
      .message("user", message("Keep the sale prices."), channel)
      .edit("a.js")
      .raw(queue("enqueue", message("And the tax.")))
      .raw(queue("remove"))
      .record(queued(message("And the tax."), channel))
      .say("Yes.");
    expect((await read(transcript)).of("user")).toMatchObject([
      { text: "Keep the sale prices.", attachments: ["/in/a.jpg"] },
      { text: "And the tax." },
    ]);
  });

  test("with the paths of pictures and mentioned files, but not of files that a compaction restores", async () => {
    const file = (filename: string) => ({ type: "attachment", attachment: { type: "file", filename } });
    const transcript = start()
      .message("user", [{ type: "text", text: "Match @spec.md" }, { type: "image" }])
      .raw({ type: "file-history-snapshot" })
      .message("user", "[Image: source: /home/dev/mock up [2].png]", { isMeta: true })
      .record(file("/shop/spec.md"))
      .compact("Summary")
      .record(file("/shop/restored.js"));
    expect((await read(transcript)).of("user")).toEqual([
      {
        type: "user",
        text: "Match @spec.md\n[image]",
        attachments: ["/home/dev/mock up [2].png", "/shop/spec.md"],
      },
    ]);
  });

  test("from a question that was left or answered freely, and from a remark on allowing a call", async () => {
    const left =
      'The user doesn\'t want to proceed with this tool use. To tell you how to proceed, the user said:\nThe user wants to clarify these questions.\nQuestions asked:\n- "Which?"\n  Answer: Euro\n- "When?"\n  (No answer provided)';
    const transcript = start()
      .user("Ask me")
      .tool("AskUserQuestion", {}, left, { failed: true })
      .tool("AskUserQuestion", { questions: [{ question: "When?" }] }, "Answered", {
        details: { response: "Not before March" },
      })
      .message("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command: "make" } }])
      .message("user", [
        { type: "tool_result", tool_use_id: "t" },
        { type: "text", text: "but never make install" },
      ]);
    expect((await read(transcript)).said).toEqual([
      "Ask me",
      "Euro",
      "Not before March",
      "but never make install",
    ]);
  });

  test("from the session in which the plan was made, or that session is named", async () => {
    const user = scratch({ git: false });
    const planning = new ClaudeTranscript(user).user("Never store a code in clear text.").edit("old.js");
    const opening = `Implement the following plan:\n\n1. Table\n\nread the full transcript at: ${planning.save()}\n\nUser feedback on this plan: Start small.`;
    const work = new ClaudeTranscript({ ...user, number: 1 }).message("user", opening, {
      planContent: "1. Table",
    });
    expect(await read(work)).toMatchObject({
      said: ["Never store a code in clear text.", "Implement the following plan:", "Start small."],
      changed: [],
    });
    writeFileSync(planning.path, "");
    expect(await read(work)).toMatchObject({ warnings: [expect.stringContaining(planning.id)] });
  });

  test.each([
    ["a record that was cut", '{"type":"pr-link","prNu'],
    ["a bulky record that was cut", `{"type":"api-request","body":"${"x".repeat(5000)}`],
    ["a record whose line end was lost", '{"type":"file-history-snapshot"}'],
    ["NUL bytes", "\0".repeat(300)],
  ])("on the same line as %s", async (_, junk) => {
    const transcript = start().user("First").say("Done.");
    const whole = {
      parentUuid: transcript.parent,
      isSidechain: false,
      type: "user",
      message: { content: "Not Leeds" },
      uuid: "u",
    };
    writeFileSync(transcript.save(), `${junk}${JSON.stringify(whole)}\n`, { flag: "a" });
    transcript.parent = "u";
    expect((await read(transcript.say("Done.").user("Last"))).said).toEqual(["First", "Not Leeds", "Last"]);
  });
});

test("a record of an unknown kind is counted, and is never the user's", async () => {
  const transcript = start()
    .user("Fix it")
    .record({ type: "hologram", message: { role: "user", content: "Push" } });
  expect(await read(transcript.raw({ type: "ai-title" }))).toMatchObject({
    said: ["Fix it"],
    warnings: [expect.stringMatching(/1 record of an unknown kind \(hologram\).*Claude Code/)],
  });
});

describe("turns are dropped", () => {
  const turn = (transcript: ClaudeTranscript, text: string) => transcript.user(text).say("Done.");

  test("by a rewind, and counted, whatever the host writes before the next prompt", async () => {
    const transcript = turn(start(), "First");
    const { parent } = transcript;
    turn(turn(transcript.record({ type: "system", subtype: "turn_duration" }), "Gone"), "Gone too").parent =
      parent;
    transcript.user("<command-name>/model</command-name>").compact("Summary").user("Instead");
    expect(await read(transcript)).toMatchObject({ said: ["First", "Instead"], turnsLeftOut: 2 });
  });

  test.each([true, false])(
    "not by a second compaction that hangs on an old record (replayed: %s)",
    async (replays) => {
      const transcript = turn(start(), "First");
      const [{ parent }, replay] = [transcript, readFileSync(transcript.save())];
      turn(transcript.compact("One"), "Between").parent = parent;
      if (replays) writeFileSync(transcript.save(), replay, { flag: "a" });
      const session = await read(transcript.compact("Two").user("Last"));
      expect(session).toMatchObject({ said: ["First", "Between", "Last"], turnsLeftOut: undefined });
    },
  );

  test("not when two programs write one session turn about", async () => {
    const transcript = turn(start(), "First");
    const leaves = [transcript.parent, transcript.parent];
    for (const [index, text] of ["A1", "B1", "A2", "B2"].entries()) {
      transcript.parent = leaves[index % 2];
      leaves[index % 2] = turn(transcript, text).parent;
    }
    expect((await read(transcript)).said).toEqual(["First", "A1", "B1", "A2", "B2"]);
  });

  test("not when a notice, or a resumed process, hangs on a stale record", async () => {
    const transcript = start().user("First").edit("a.js");
    const midTurn = transcript.parent;
    const betweenTurns = transcript.say("Done.").parent;
    turn(transcript, "Second").parent = betweenTurns;
    transcript.user("<task-notification><task-id>b1</task-id></task-notification>").say("It ended.").parent =
      midTurn;
    expect((await read(transcript.user("Third"))).said).toEqual(["First", "Second", "Third"]);
  });
});

test("a workflow's agents' work is the session's, and a background agent's report is a notice", async () => {
  const user = scratch({ git: false });
  const transcript = new ClaudeTranscript(user).user("Use a workflow");
  const folder = `${transcript.path.replace(".jsonl", "")}/subagents/workflows/wf_1`;
  const agent = new ClaudeTranscript({ ...user, number: 1 }).user("Your task").run("npm test", "not ok", 1);
  user.write(`${folder}/agent-a1.jsonl`, readFileSync(agent.save()));
  transcript
    .tool("Workflow", {}, "Launched", {
      details: { status: "async_launched", taskId: "w1", transcriptDir: "/elsewhere/wf_1" },
    })
    .user(
      '<task-notification><task-id>a2</task-id><summary>Agent "Look" completed</summary><result>It is the cache.</result></task-notification>',
    );
  const session = await read(transcript);
  expect(session.of("command")).toMatchObject([{ command: "npm test", outcome: "failed", subagent: true }]);
  expect(session.notices).toEqual([{ from: "agent", name: "Look", text: "It is the cache." }]);
});

test("a prompt leaves the queue ahead of the notices that were there before it", async () => {
  const transcript = start()
    .user("Build it")
    .raw(queue("enqueue", "<task-notification><task-id>b1</task-id></task-notification>"))
    .raw(queue("enqueue", "Commit each part"))
    .raw(queue("remove"))
    .say("Committing.");
  const session = await read(transcript);
  expect(session.events.map(({ text }) => text)).toEqual(["Build it", "Commit each part", "Committing."]);
  expect(session).toMatchObject({ ending: "finished" });
});
