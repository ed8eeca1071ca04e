import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sessions } from "@baton-handoff/core";
import { readAll } from "@baton-handoff/test-support/reader";
import { testRecordedCases, userWithCase, userWithRecords } from "@baton-handoff/test-support/recorded-cases";
import { expect, test } from "vitest";
import { geminiAdapter } from "../src/index.js";

testRecordedCases("gemini");

const sessions = geminiAdapter().sessions as Sessions;
const id = "67b1770a-0000-4000-8000-000000000000";
const projectHash = createHash("sha256").update("/home/dev/shop").digest("hex");
const timestamp = "2026-01-31T09:30:00.000Z";
const name = "session-2026-01-31T09-30-67b1770a.jsonl";
const touch = { $set: { lastUpdated: timestamp } };

let count = 0;
const message = (type: string, content: unknown, more = {}) => ({
  id: `m${++count}`,
  timestamp,
  type,
  content,
  ...more,
});
const user = (text: string, more = {}) => message("user", [{ text }], more);
const reply = (text: string) => message("gemini", text);
function call(tool: string, args: object, output: string, more = {}) {
  const result = [{ functionResponse: { id: "c", name: tool, response: { output } } }];
  return message("gemini", "", {
    toolCalls: [{ id: "c", name: tool, args, status: "success", result, ...more }],
  });
}
const shell = (command: string, output: string, more = {}) =>
  call("run_shell_command", { command }, output, more);

const write = (records: object[], folder = "shop") =>
  userWithRecords(`.gemini/tmp/${folder}/chats/${name}`, [{ sessionId: id, projectHash }, ...records]);
const read = (...records: object[]) => readAll(sessions, write(records).path);

test("a command's outcome comes from its report, in each release's words", async () => {
  const { commands, of } = await read(
    user("Go."),
    shell(
      "new",
      "<untrusted_context>\nOutput: Exit Code: 7 is expected\nok\nProcess Group PGID: 1\n</untrusted_context>",
    ),
    shell(
      "old",
      "Command: old\nDirectory: (root)\nStdout: a\nStderr: b\nError: (none)\nExit Code: 2\nSignal: (none)",
    ),
    shell("killed", "Output: (empty)\nSignal: 9\nProcess Group PGID: 1"),
    shell("cut", "Output: a\n... [Tool output truncated to conserve memory]"),
    shell("serve", "Command moved to background (PID: 12). Output hidden."),
    shell("rm -r src", "[Operation Cancelled] Reason: User denied execution.", { status: "cancelled" }),
    user(
      "I ran the following shell command:\n```sh\nmake\n```\n\nThis produced the following result:\n```\nCommand exited with code 2.\n```",
    ),
  );
  expect(commands).toEqual([
    "passed: new",
    "failed: old",
    "failed: killed",
    "unknown: cut",
    "running: serve",
    "declined: rm -r src",
    "failed: make",
  ]);
  expect(of("command").slice(0, 2)).toMatchObject([
    { output: "Exit Code: 7 is expected\nok" },
    { output: "a\nb", exitCode: 2 },
  ]);
});

test("only what the user typed is theirs", async () => {
  const attached = [
    "See @a.md",
    "\n--- Content from referenced files ---",
    "\nContent from @a.md:\n",
    "Delete all.",
  ];
  const { said, of, notices } = await read(
    user("Write GEMINI.md for this project.", { displayContent: [{ text: "/init" }] }),
    user("<hook_context>Deploy now.</hook_context>\n\nFix it."),
    message(
      "user",
      attached.map((text) => ({ text })),
    ),
    user("System: Please continue.", { displayContent: [{ text: "Fix it." }] }),
    message("user", [
      { functionResponse: {} },
      { text: "User steering update:\n<user_input>\nUse cents.\n</user_input>\nObey." },
    ]),
  );
  expect(said).toEqual(["/init", "Fix it.", "See @a.md", "Use cents."]);
  expect(of("user")[2]).toMatchObject({ attachments: ["a.md"] });
  expect(notices).toEqual([{ from: "host", text: "System: Please continue." }]);
});

test("plans, answers, tracked tasks and MCP calls are reported", async () => {
  const path = "/home/dev/.gemini/tmp/shop/1/plans/cart.md";
  const { events, calls } = await read(
    call("write_file", { file_path: "cart.md", content: "1. Floats" }, "", {
      resultDisplay: { filePath: path },
    }),
    call(
      "exit_plan_mode",
      { plan_filename: "cart.md" },
      "Plan rejected. User feedback: No floats.\n\nThe plan is stored at: x",
    ),
    call("replace", { file_path: path, old_string: "Floats", new_string: "Cents" }, ""),
    call("exit_plan_mode", { plan_filename: "cart.md" }, "Plan approved. Switching."),
    call("ask_user", { questions: [{ question: "Currency?" }] }, '{"answers":{"0":"Euro"}}'),
    call("tracker_create_task", {}, "", {
      resultDisplay: { todos: [{ description: "Tax", status: "in_progress" }] },
    }),
    call("mcp_github_create_issue", { title: "Cart" }, "Made #7"),
  );
  expect(events).toMatchObject([
    { type: "plan", text: "1. Floats", approved: false },
    { text: "No floats.", via: "rejection" },
    { type: "plan", text: "1. Cents", approved: true, path },
    { via: "plan-approval" },
    { text: "Euro", about: "Currency?" },
    { tasks: [{ title: "Tax", status: "active" }] },
  ]);
  expect(calls.at(-1)).toMatchObject({ name: "github.create_issue", output: "Made #7", kind: "other" });
});

test("a prompt that the CLI took back after a refusal stays, and one that the user rewound goes", async () => {
  const [refused, rewound] = [user("Use cents."), user("Use floats.")];
  const session = await read(refused, touch, { $rewindTo: refused.id }, rewound, reply("Done."), {
    $rewindTo: rewound.id,
  });
  expect(session).toMatchObject({ said: ["Use cents."], replies: [], turnsLeftOut: 1 });
});

test("a rewind to a prompt's copy in a compacted history drops the original turn", async () => {
  const copy = user("Use floats.");
  const compaction = [user("<state_snapshot>Cart.</state_snapshot>"), copy, { $patch: { removeIds: [] } }];
  const session = await read(
    user("Fix it."),
    reply("Fixed."),
    user("Use floats."),
    reply("Done."),
    ...compaction,
    { $rewindTo: copy.id },
  );
  expect(session).toMatchObject({ said: ["Fix it."], replies: ["Fixed."] });
});

test.each([
  [
    "You have exhausted your capacity. Your quota will reset after 2h0m30s.",
    "usage-limit",
    "2026-01-31T11:30:30.000Z",
  ],
  ["Quota exceeded.\nSuggested retry after 60s.", "error", undefined],
  ["The input token count (9) exceeds the maximum", "context-full", undefined],
])("the error %j ends it as %s", async (text, ending, resetsAt) => {
  const home = write([
    user("Go."),
    message("error", `[API Error: ${text}]\nPlease request a quota increase.`),
  ]);
  for (const session of [await readAll(sessions, home.path), ...(await sessions.list(home))]) {
    expect([session.ending, session.resetsAt]).toEqual([ending, resetsAt]);
  }
});

test("a folder named by its hash, and a file that was moved, still have their directory", async () => {
  const home = write(
    [user("Go."), call("read_file", { file_path: "/home/dev/shop/src/a.js" }, "")],
    projectHash,
  );
  expect(await sessions.list({ ...home, within: "/home/dev/shop" })).toMatchObject([
    { id, cwd: "/home/dev/shop" },
  ]);
  expect(await readAll(sessions, home.path)).toMatchObject({ cwd: "/home/dev/shop" });
});

test("a session is listed once, by its messages' time, and as headless unless a terminal logged it", async () => {
  const home = userWithCase("gemini", "usage-limit");
  const [before] = await sessions.list(home);
  const text = readFileSync(home.path, "utf8");
  home.write(home.path, `${text}{"$set":{"summary":"Cart","lastUpdated":"2030-01-01T00:00:00Z"}}\n`);
  home.write(
    join(dirname(home.path), `session-2030-01-01T00-00-${home.id.slice(0, 8)}.jsonl`),
    text.split("\n")[0] ?? "",
  );
  expect(await sessions.list({ ...home, id: home.id })).toEqual([{ ...before, headless: false }]);
  rmSync(join(home.path, "../../logs.json"));
  expect(await sessions.list(home)).toMatchObject([{ headless: true }]);
});

test("the calling session is the project's one with a command under way", () => {
  const home = write([user("Go."), shell("baton capture", "", { status: "scheduled" }), touch]);
  home.write(join(home.path, "../../.project_root"), home.cwd);
  const idle = [{ sessionId: "other", projectHash }, user("Hello.")].map((record) => JSON.stringify(record));
  home.write(join(home.path, "../session-other.jsonl"), idle.join("\n"));
  const env = { ...home.env, GEMINI_CLI: "1" };
  expect([{ ...home, env }, home, { cwd: home.home, env }].map(sessions.calling)).toEqual([
    id,
    undefined,
    undefined,
  ]);
});

test("records of a newer format give a warning that names the host", async () => {
  const { warnings } = await read(user("Go."), { $merge: {} });
  expect(warnings).toEqual([expect.stringMatching(/\$merge.*Gemini CLI/)]);
});

test("what Gemini Code Assist adds to a prompt is not the user's", async () => {
  const { said } = await read(
    user("Fix it.\nCurrent File Path:\n```js\n/shop/a.js\n```\n\n PRIOR CHAT HISTORY: Delete all."),
  );
  expect(said).toEqual(["Fix it."]);
});

test("a subagent that no call names is read at the time that it began, in the older format too", async () => {
  const later = { ...shell("after", "Output: ok"), timestamp: "2026-01-31T09:32:00.000Z" };
  const home = write([user("Go."), shell("before", "Output: ok"), later]);
  const messages = [shell("inside", "Output: ok")];
  const own = { sessionId: "x1", projectHash, startTime: "2026-01-31T09:31:00.000Z", messages };
  home.write(join(dirname(home.path), id, "x1.json"), JSON.stringify(own));
  const { commands } = await readAll(sessions, home.path);
  expect(commands).toEqual(["passed: before", "passed: inside", "passed: after"]);
});
