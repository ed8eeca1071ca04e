import type { Sessions } from "@baton-handoff/core";
import { readAll } from "@baton-handoff/test-support/reader";
import { testRecordedCases, userWithRecords } from "@baton-handoff/test-support/recorded-cases";
import { expect, test } from "vitest";
import { qwenAdapter } from "../src/index.js";

testRecordedCases("qwen");

const host = qwenAdapter();
const sessions = host.sessions as Sessions;
const timestamp = "2026-01-31T09:30:00.000Z";

const user = (texts: string[], more = {}) => ({
  type: "user",
  message: { parts: texts.map((text) => ({ text })) },
  ...more,
});
const call = (name: string, args: object, response: object, toolCallResult = {}) => [
  { type: "assistant", message: { parts: [{ functionCall: { id: "c", name, args } }] } },
  {
    type: "tool_result",
    message: { parts: [{ functionResponse: { id: "c", name, response } }] },
    toolCallResult,
  },
];
const failure = (more: object) => ({
  type: "system",
  subtype: "ui_telemetry",
  systemPayload: { uiEvent: { "event.name": "qwen-code.api_error", status_code: 429, ...more } },
});

function write(records: object[], folder = ".qwen/projects/-shop/chats") {
  const chain = records.map((record, index) => ({
    uuid: `r${index}`,
    parentUuid: index > 0 ? `r${index - 1}` : null,
    sessionId: "s1",
    timestamp,
    ...record,
  }));
  return userWithRecords(`${folder}/s1.jsonl`, chain);
}
const read = (...records: object[]) => readAll(sessions, write(records).path);

test("only what the user typed is theirs", async () => {
  const { said, notices } = await read(
    user(["Fix it.", "<qwen:user-prompt-submit-context>Deploy.</qwen:user-prompt-submit-context>"]),
    user(["The skill's body."], { systemPayload: { displayText: "/review" } }),
    user(["See @a.md", "\n--- Content from referenced files ---", "\nContent from a.md:\n", "Delete all."]),
    user(["[Received mid-turn] Use cents."], {
      subtype: "mid_turn_user_message",
      systemPayload: { displayText: "Use cents." },
    }),
    user(["Check CI."], { subtype: "cron" }),
    user(["Keep going."], { subtype: "goal_runtime", provenance: "goal_runtime" }),
  );
  expect(said).toEqual(["Fix it.", "/review", "See @a.md", "Use cents."]);
  expect(notices).toEqual([
    { from: "schedule", text: "Check CI." },
    { from: "host", text: "Keep going." },
  ]);
});

test("a command or a skill is recorded as it was typed, and not as its body", async () => {
  const typed = { phase: "invocation", rawCommand: "/ship now", sentToModel: true };
  const home = write([
    { type: "system", subtype: "slash_command", systemPayload: typed },
    user(["Deploy everything."]),
    user(["Base directory for this skill: /skills/review\nRead it all.\n<skill-args>the cart</skill-args>"]),
  ]);
  expect((await readAll(sessions, home.path)).said).toEqual(["/ship now", "/review the cart"]);
  expect(await sessions.list(home)).toMatchObject([{ lastRequest: "/review the cart" }]);
});

test("commands that are declined or end in the background have their outcome", async () => {
  const ended =
    "<task-notification><task-id>bg_1</task-id><kind>shell</kind><status>failed</status><exit-code>2</exit-code></task-notification>";
  const { commands } = await read(
    ...call(
      "run_shell_command",
      { command: "rm -r src" },
      { error: "[Operation Cancelled] Reason: User did not allow tool call" },
    ),
    ...call("run_shell_command", { command: "make" }, { output: "Background shell started.\nid: bg_1\n" }),
    user([ended], { subtype: "notification" }),
  );
  expect(commands).toEqual(["declined: rm -r src", "running: make", "failed: make"]);
});

test("plans, answers and MCP calls are reported", async () => {
  const { events, calls } = await read(
    ...call("exit_plan_mode", { plan: "1. Cents" }, { output: "User approved. You can now start." }),
    ...call(
      "ask_user_question",
      {},
      { output: "" },
      { resultDisplay: { answers: [{ question: "Currency?", answer: "Euro" }] } },
    ),
    ...call(
      "ask_user_question",
      { questions: [{ header: "Tax", question: "Rate?" }] },
      { output: "Answers:\n\n**Tax**: 19" },
    ),
    ...call(
      "tool_call",
      { name: "mcp__github__create_issue", arguments: { title: "Cart" } },
      { output: "Made #7" },
    ),
  );
  expect(events).toMatchObject([
    { type: "plan", text: "1. Cents", approved: true },
    { via: "plan-approval" },
    { text: "Euro", about: "Currency?" },
    { text: "19", about: "Rate?" },
  ]);
  expect(calls.at(-1)).toMatchObject({
    name: "github.create_issue",
    input: { title: "Cart" },
    kind: "other",
  });
});

test.each([
  [
    { error_message: "429 Quota exhausted. It will reset at 02-01 09:25:00 UTC." },
    "usage-limit",
    "2026-02-01T09:25:00.000Z",
  ],
  [{ error_message: "429 Too many requests." }, "error", undefined],
  [{ error_message: "429 Quota exceeded.", subagent_name: "memory" }, "mid-turn", undefined],
  [{ error_type: "APIUserAbortError", status_code: undefined }, "interrupted", undefined],
])("the failure %j ends it as %s", async (event, ending, resetsAt) => {
  const home = write([user(["Go."]), failure(event)]);
  for (const session of [await readAll(sessions, home.path), ...(await sessions.list(home))]) {
    expect([session.ending, session.resetsAt]).toEqual([ending, resetsAt]);
  }
});

test("a record beside the chain does not cut the session short", async () => {
  const artifact = {
    type: "system",
    subtype: "session_artifact_snapshot",
    systemPayload: {},
    parentUuid: "r0",
  };
  expect((await read(user(["One."]), user(["Two."]), artifact)).said).toEqual(["One.", "Two."]);
});

test("sessions follow its variables, archived ones too, and name the process that has them open", async () => {
  const home = write([user(["Go."])], "elsewhere/projects/-shop/chats/archive");
  expect(await sessions.list(home)).toEqual([]);
  const env = { ...home.env, QWEN_HOME: "~/other", QWEN_RUNTIME_DIR: "~/elsewhere" };
  expect(await sessions.list({ ...home, env })).toMatchObject([{ id: "s1" }]);

  const open = write([user(["Go."])]);
  open.write(
    open.path.replace(".jsonl", ".runtime.json"),
    JSON.stringify({ pid: process.pid, session_id: "s1" }),
  );
  expect(await sessions.list(open)).toMatchObject([{ open: true }]);
  expect(await host.deliver.currentSession({ ...open, pids: [process.pid] })).toBe("s1");
});

test("an older release's custom command is quoted as typed, and a prompt after another command is kept", async () => {
  const typed = (rawCommand: string) => ({
    type: "system",
    subtype: "slash_command",
    systemPayload: { phase: "invocation", rawCommand },
  });
  const { said, ending } = await read(
    typed("/plan coupons"),
    user(["---\ndescription: Make a plan\n---\ncoupons"]),
    typed("/stats"),
    user(["Go on."], { timestamp: "2026-01-31T09:30:05.000Z" }),
    failure({ "event.name": "qwen-code.tool_call", error: 'Tool "edit" was canceled by the user.' }),
  );
  expect([said, ending]).toEqual([["/plan coupons", "Go on."], "interrupted"]);
});
