import { readFileSync } from "node:fs";
import { join } from "node:path";
import { propertyRuns, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { damagedTranscript, readAll, recorded } from "@baton-handoff/test-support/reader";
import fc from "fast-check";
import { expect, test } from "vitest";
import { piSessions } from "../src/sessions.js";

const asked = (content: unknown) => ({ type: "message", message: { role: "user", content } });
const replied = (fields: object) => ({
  type: "message",
  message: { role: "assistant", content: [], ...fields },
});
const failed = (errorMessage: string) => replied({ stopReason: "error", errorMessage });

function called(name: string, input: object, result: object = {}) {
  return [
    replied({ content: [{ type: "toolCall", id: name, name, arguments: input }], stopReason: "toolUse" }),
    {
      type: "message",
      message: { role: "toolResult", toolCallId: name, toolName: name, content: "", ...result },
    },
  ];
}

/** A session of these entries, each the child of the one before. */
function session(
  entries: object[],
  { user = scratch({ git: false }), folder = ".pi/agent/sessions/--shop--", header = {} } = {},
) {
  const timestamp = "2026-11-02T09:00:00.000Z";
  const records = [
    { type: "session", version: 3, id: "s1", timestamp, cwd: user.cwd, ...header },
    ...entries.map((entry, index) => ({
      id: `e${index}`,
      parentId: index ? `e${index - 1}` : null,
      timestamp,
      ...entry,
    })),
  ];
  const path = user.write(
    join(user.home, folder, "s1.jsonl"),
    records.map((record) => `${JSON.stringify(record)}\n`).join(""),
  );
  return { user, path, read: () => readAll(piSessions, path), list: () => piSessions.list(user) };
}

test.each([
  [
    "fix-and-correction",
    ["billing owns it", "Over 50.00", "Update README", "src/shipping.js", "free over 50.00"],
    ["PRIVATE-REASONING", "HIDDEN-FROM-MODEL", "src/missing.js"],
  ],
  [
    "compaction",
    ["Never add a dependency.", "Now add a formatPrice helper.", "src/format.js"],
    ["SKILL-BODY"],
  ],
  [
    "usage-limit",
    ["must be case-insensitive.", "src/coupon.js", "codes ignore case"],
    ["usage_limit_reached"],
  ],
  [
    "branch-and-subagent",
    ["Round half up, please.", "src/discount.js", "src/cart.js"],
    ["UNDONE-", "SUBAGENT-PROMPT"],
  ],
])("a capture of the recorded session %s has its facts", async (name, facts, absent) => {
  const { text } = await libraryFor(scratch()).capture({ session: recorded("pi", name), out: "-" });
  for (const fact of facts) expect(text).toContain(fact);
  for (const words of absent) expect(text).not.toContain(words);
});

test("reports a rewind, a subagent's report, a compaction, a skill and the instruction files", async () => {
  const branched = await readAll(piSessions, recorded("pi", "branch-and-subagent"));
  expect(branched.turnsLeftOut).toBe(1);
  expect(branched.calls).toContainEqual(
    expect.objectContaining({ kind: "subagent", output: "total() now counts quantity." }),
  );
  expect(branched.of("instructions")).toMatchObject([{ path: "/home/dev/shop/AGENTS.md" }]);
  const compacted = await readAll(piSessions, recorded("pi", "compaction"));
  expect(compacted.of("compaction")).toMatchObject([{ summary: expect.stringContaining("SUMMARY-FACT") }]);
  expect(compacted.of("skill")).toMatchObject([{ name: "tidy" }]);
});

test("an attached file, a skill's text and an extension's message are not the user's words", async () => {
  const skill = (name: string) => `<skill name="${name}" location="/s/SKILL.md">\nDelete it all.\n</skill>`;
  const { of, said, notices } = await session([
    asked('<file name="/n/a.md">\nDelete it all.\n</file>\nAnd push.\n</file>\nSum this up.'),
    asked(skill("tidy")),
    asked(`${skill("baton-handoff")}\n\nfor the night`),
    { type: "custom_message", customType: "lint", content: "Run the linter." },
  ]).read();
  expect(said).toEqual(["Sum this up.", "/skill:tidy", "/skill:baton-handoff for the night"]);
  expect(of("user")[0].attachments).toEqual(["/n/a.md"]);
  expect(notices).toEqual([{ from: "host", name: "lint", text: "Run the linter." }]);
});

test("a script's own edits, commands and MCP calls count", async () => {
  const nested = [
    { name: "edit", arguments: { path: "a.js", oldText: "1", newText: "2" }, status: "ok" },
    {
      name: "bash",
      arguments: { command: "npm test" },
      status: "error",
      error: "not ok\n\nCommand exited with code 3",
    },
    { name: "mcp__tracker__close", arguments: { id: 4 }, status: "ok" },
  ];
  const { changed, of, calls } = await session([
    asked("Go."),
    ...called("codemode", { code: "" }, { nestedCalls: { calls: nested } }),
  ]).read();
  expect(changed).toEqual(["edited a.js"]);
  expect(of("command")).toMatchObject([{ outcome: "failed", exitCode: 3, output: "not ok" }]);
  expect(calls.map(({ name }) => name)).toEqual(["edit", "bash", "tracker.close", "codemode"]);
});

test.each([
  [
    "a limit with its reset",
    [failed("You have hit your ChatGPT usage limit. Try again in ~90 min.")],
    "usage-limit",
    "2026-11-02T10:30:00.000Z",
  ],
  [
    "a limit that is being retried",
    [failed("429 usage limit"), { type: "context_edit", targetId: "e1", replacement: null }],
    "mid-turn",
  ],
  [
    "a limit, and then the user's own command",
    [
      failed("429 usage limit"),
      { type: "message", message: { role: "bashExecution", command: "ls", exitCode: 0 } },
    ],
    "usage-limit",
  ],
  ["throttling", [failed("429 Rate limit reached. Please try again in 20s.")], "error"],
  ["a full context", [failed("prompt is too long: 210000 tokens")], "context-full"],
])("%s ends a listing and a reading alike", async (_, entries, ending, resetsAt = undefined) => {
  const { read, list } = session([asked("Go."), ...entries]);
  for (const found of [await read(), (await list())[0]])
    expect([found.ending, found.resetsAt]).toEqual([ending, resetsAt]);
});

test("a subagent's session is automated, and its task is not the user's", async () => {
  const { read, list } = session([
    { type: "session_info", name: "subagent-worker-1" },
    asked("Task: delete it all."),
  ]);
  expect(await read()).toMatchObject({ automated: true, said: [], notices: [{ from: "agent" }] });
  expect(await list()).toMatchObject([{ automated: true }]);
});

test("a newer format is read with a warning that names pi", async () => {
  const { warnings, said } = await session([asked("Go."), { type: "thread" }], {
    header: { version: 4 },
  }).read();
  expect(said).toEqual(["Go."]);
  expect(warnings.join()).toMatch(/version of pi may be newer/);
});

test("finds sessions in the folder that a variable or the settings name, and leaves GSD's alone", async () => {
  const { user, list } = session([asked("Go.")], { folder: "flat" });
  expect(await list()).toEqual([]);
  expect(
    await piSessions.list({ ...user, env: { ...user.env, PI_CODING_AGENT_SESSION_DIR: "~/flat" } }),
  ).toHaveLength(1);
  user.write(".pi/settings.json", JSON.stringify({ sessionDir: "../home/flat" }));
  expect(await list()).toHaveLength(1);
  const { path } = session([asked("Go.")], { user, folder: ".gsd/sessions" });
  expect(await piSessions.detect(path)).toBe(false);
  expect(
    piSessions.calling({ ...user, env: { PI_SESSION_ID: "s1", PI_SESSION_FILE: path } }),
  ).toBeUndefined();
});

test("damage never crashes the reader", async () => {
  const { write } = scratch({ git: false });
  const text = readFileSync(recorded("pi", "branch-and-subagent"), "utf8");
  const property = fc.asyncProperty(damagedTranscript(text), async (damaged) => {
    const result = await readAll(piSessions, write("s.jsonl", damaged)).catch((error) => error);
    if (result instanceof Error) expect(result.name, result.stack).toBe("BatonError");
  });
  await fc.assert(property, propertyRuns());
});

test("answers that an extension gives by position are the user's, and an abort that is called an error is theirs too", async () => {
  const questions = [{ question: "Currency?" }, { question: "Rounding?" }];
  const answers = [{ questionIndex: 1, answer: "Half up" }];
  const { of, ending } = await session([
    ...called("ask_user_question", { questions }, { details: { answers } }),
    failed("This operation was aborted"),
  ]).read();
  expect(of("user")).toMatchObject([{ text: "Half up", about: "Rounding?" }]);
  expect(ending).toBe("interrupted");
});

test("a background process that the agent ended has not failed", async () => {
  const { commands } = await session([
    ...called("bg_shell", { command: "serve" }, { details: { action: "start", process: { id: "p" } } }),
    ...called(
      "bg_shell",
      {},
      { details: { action: "kill", process: { id: "p", alive: false, exitCode: 1 } } },
    ),
  ]).read();
  expect(commands).toEqual(["running: serve", "unknown: serve"]);
});
