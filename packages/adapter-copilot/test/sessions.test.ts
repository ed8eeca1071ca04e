import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Sessions } from "@baton-handoff/core";
import { readAll } from "@baton-handoff/test-support/reader";
import { testRecordedCases, userWithCase, userWithRecords } from "@baton-handoff/test-support/recorded-cases";
import { expect, test } from "vitest";
import { copilotAdapter } from "../src/index.js";

testRecordedCases("copilot");

const host = copilotAdapter();
const sessions = host.sessions as Sessions;

const event = (type: string, data: object = {}) => ({ type, data, timestamp: "2026-01-31T09:30:00.000Z" });
const user = (content: string, more = {}) => event("user.message", { content, ...more });
const call = (toolName: string, input: unknown, content: string, more = {}) => [
  event("tool.execution_start", { toolCallId: "c", toolName, arguments: input, ...more }),
  event("tool.execution_complete", { toolCallId: "c", success: true, result: { content } }),
];

function write(events: object[], file = "s1/events.jsonl", version = 1) {
  const start = event("session.start", { sessionId: "s1", version, context: { cwd: "/home/dev/shop" } });
  return userWithRecords(`.copilot/session-state/${file}`, [start, ...events]);
}
const read = (...events: object[]) => readAll(sessions, write(events).path);

test("only what the user typed is theirs", async () => {
  const { said, notices } = await read(
    user("Fix it.", { transformedContent: "<current_datetime/>Fix it." }),
    user("The skill's body.", { source: "skill-review" }),
    user("Delete all.", { source: "agent-7" }),
    user("Keep going.", { isAutopilotContinuation: true }),
    ...call("ask_user", { question: "Currency?" }, "User selected: Euro"),
    ...call("ask_user", { question: "Rate?" }, "User responded: The user is not available to respond."),
  );
  expect(said).toEqual(["Fix it.", "Euro"]);
  expect(notices).toEqual([
    { from: "agent", text: "Delete all." },
    { from: "host", text: "Keep going." },
  ]);
});

test("commands that are older, declined or in the background have their outcome", async () => {
  const { commands, of } = await read(
    ...call("powershell", { command: "old" }, "no\n<exited with exit code 1>"),
    event("tool.execution_start", { toolCallId: "d", toolName: "bash", arguments: { command: "rm -r src" } }),
    event("permission.completed", { toolCallId: "d", result: { feedback: "Keep src." } }),
    event("tool.execution_complete", { toolCallId: "d", success: false, error: { code: "denied" } }),
    ...call("bash", { command: "make" }, "<command with shellId: 4 is still running after 30 seconds.>"),
    event("system.notification", { kind: { type: "shell_completed", shellId: "4", exitCode: 2 } }),
    ...call("read_bash", { shellId: "4" }, "No rule.\n<shellId: 4 completed with exit code 2>"),
  );
  expect(commands).toEqual(["failed: old", "declined: rm -r src", "running: make", "failed: make"]);
  expect(of("command").at(-1)).toMatchObject({ output: "No rule.", exitCode: 2 });
  expect(of("user")).toMatchObject([{ text: "Keep src.", via: "rejection", about: "rm -r src" }]);
});

test("patches, plans and MCP calls are reported", async () => {
  const home = write([
    ...call(
      "apply_patch",
      "*** Begin Patch\n*** Add File: a.js\n+1\n*** Delete File: b.js\n*** End Patch",
      "",
    ),
    ...call("create", { path: "/home/dev/.copilot/session-state/s1/plan.md" }, ""),
    ...call("exit_plan_mode", { summary: "Cents" }, "Plan approved! Exited plan mode."),
    ...call("github-create_issue", {}, "Made #7", { mcpServerName: "github", mcpToolName: "create_issue" }),
  ]);
  home.write(join(home.path, "../plan.md"), "1. Cents\n");
  const { changed, of, calls } = await readAll(sessions, home.path);
  expect(changed).toEqual(["created a.js", "deleted b.js"]);
  expect(of("plan")).toMatchObject([{ text: "1. Cents", approved: true }]);
  expect(calls.at(-1)).toMatchObject({ name: "github.create_issue", output: "Made #7", kind: "other" });
});

test("without its database, the task list follows from the statements", async () => {
  const query = `INSERT INTO todos (id, title) VALUES ('a', 'It''s; (odd), where?'), ('b', 'Tax'), ('c', 'Docs');
    UPDATE todos SET status = 'done', updated_at = datetime('now') WHERE id IN ('a', 'c'); DELETE FROM todos WHERE id = 'c';
    UPDATE todos SET status = 'done' WHERE id LIKE 'x%'`;
  expect((await read(...call("sql", { query }, ""))).of("tasks")).toMatchObject([
    {
      tasks: [
        { title: "It's; (odd), where?", status: "done" },
        { title: "Tax", status: "open" },
      ],
    },
  ]);
  const home = userWithCase("copilot", "fix-and-correction");
  const stored = (await readAll(sessions, home.path, home.env)).of("tasks").at(-1);
  home.write(join(home.path, "../session.db"), "damaged ".repeat(100));
  expect(await readAll(sessions, home.path, home.env)).toMatchObject({
    warnings: [expect.stringContaining("task list")],
  });
  rmSync(join(home.path, "../session.db"));
  expect((await readAll(sessions, home.path)).of("tasks").at(-1)).toEqual(stored);
});

test.each([
  [
    { errorType: "rate_limit", message: "Please try again in 1 hour 30 minutes." },
    "usage-limit",
    "2026-01-31T11:00:00.000Z",
  ],
  [{ errorType: "rate_limit", message: "Please try again in 20 seconds." }, "error", undefined],
  [{ errorType: "query", statusCode: 402, message: "Pay." }, "usage-limit", undefined],
  [
    { errorType: "query", statusCode: 400, message: "The maximum context length is 9." },
    "context-full",
    undefined,
  ],
])("the error %j ends it as %s, whatever the user runs afterwards", async (error, ending, resetsAt) => {
  const home = write([
    user("Go."),
    event("session.error", error),
    event("tool.user_requested", { toolCallId: "u", toolName: "local_shell", arguments: { command: "ls" } }),
    event("tool.execution_complete", { toolCallId: "u", isUserRequested: true, success: true }),
  ]);
  for (const session of [await readAll(sessions, home.path), ...(await sessions.list(home))]) {
    expect([session.ending, session.resetsAt]).toEqual([ending, resetsAt]);
  }
});

test("a listing knows older files, a move, and the process that has a session open", async () => {
  expect(await sessions.list(write([user("Go.")], "s1.jsonl"))).toMatchObject([
    { id: "s1", cwd: "/home/dev/shop" },
  ]);
  const home = write([user("Go.")]);
  home.write(join(home.path, "../workspace.yaml"), 'id: s1\ncwd: "/home/dev/a: b"\nbranch: tax\n');
  home.write(join(home.path, `../inuse.${process.pid}.lock`), "");
  expect(await sessions.list(home)).toMatchObject([{ cwd: "/home/dev/a: b", branch: "tax", open: true }]);
  expect(await host.deliver.currentSession({ ...home, pids: [process.pid] })).toBe("s1");
});

test("a newer format gives a warning that names the host", async () => {
  const { warnings } = await readAll(sessions, write([user("Go.")], undefined, 2).path);
  expect(warnings).toEqual([expect.stringContaining("Copilot CLI")]);
});

test("an older release's additions to a prompt are dropped, and its waiting commands are followed", async () => {
  const { said, commands } = await read(
    user(
      "Fix it.\n\n<current_datetime>2025-12-02T08:26:25Z</current_datetime>\n<reminder>Be brief.</reminder>",
    ),
    ...call(
      "bash",
      { command: "make" },
      "<waiting for command with sessionId: main to exit timed out after 30 seconds.>",
    ),
    ...call("read_bash", { sessionId: "main" }, "No rule.\n<exited with exit code 2>"),
  );
  expect([said, commands]).toEqual([["Fix it."], ["running: make", "failed: make"]]);
});

test("an empty reply ends the turn, and neither a patch of the plan nor a server's failure is part of the work", async () => {
  const { changed, ending } = await read(
    user("Plan it."),
    ...call("apply_patch", "*** Begin Patch\n*** Add File: /h/.copilot/session-state/s1/plan.md\n+1", ""),
    event("assistant.message", { content: "", toolRequests: [] }),
    event("session.error", { errorType: "mcp", message: "Failed to start MCP Servers" }),
  );
  expect([changed, ending]).toEqual([[], "finished"]);
});
