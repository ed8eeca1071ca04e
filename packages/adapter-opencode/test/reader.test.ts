import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseObject } from "@baton-handoff/core/kit";
import { fixtures, propertyRuns, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { damagedTranscript, readAll } from "@baton-handoff/test-support/reader";
import fc from "fast-check";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, test } from "vitest";
import { opencodeSessions } from "../src/sessions/index.js";

const exportOf = (version: number) => join(import.meta.dirname, `exports/opencode-${version}.json`);

/** A user with a recorded database, changed by `sql`. */
function withDatabase(name: string, sql = "") {
  const user = scratch();
  const folder = join(fixtures, "sessions/opencode", name);
  const path = join(user.home, ".local/share/opencode/opencode.db");
  cpSync(join(folder, "opencode.db"), path);
  const { id, others = [] } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const [compacted, limited, interrupted] = others.map((other) => other.id);
  const database = new sqlite.Database(path);
  database.exec(
    `PRAGMA foreign_keys = OFF; ${sql.replaceAll("LIMITED", limited).replaceAll("INTERRUPTED", interrupted)}`,
  );
  database.close();
  const read = (session: string) =>
    readAll(
      { read: (file, options) => opencodeSessions.read(file, { ...options, id: session }) },
      path,
      user.env,
    );
  /** How a listing and a reading say that the session ended. */
  const endings = async (session: string) =>
    [...(await opencodeSessions.list({ ...user, id: session })), await read(session)].map(
      ({ ending, resetsAt }) => ({ ending, resetsAt }),
    );
  return { ...user, path, ids: { fixed: id, compacted, limited, interrupted }, read, endings };
}

function readMessages(messages: object[], info = {}) {
  const text = JSON.stringify({ info: { id: "ses_a", ...info }, messages });
  return readAll(opencodeSessions, scratch({ git: false }).write("export.json", text));
}

const asked = (...parts: object[]) => ({ info: { role: "user" }, parts });
const text = (words: string, fields = {}) => ({ type: "text", text: words, ...fields });
const replied = (...parts: object[]) => ({ info: { role: "assistant", finish: "tool-calls" }, parts });
const tool = (name: string, input: object, state = {}) => ({
  type: "tool",
  tool: name,
  callID: name,
  state: { status: "completed", input, ...state },
});

describe.each([1, 2])("version %i", (version) => {
  test("captures of the recorded sessions and of an export have their facts", async () => {
    const user = withDatabase(`version-${version}`);
    const fix = [
      ["billing owns it", "Over 50.00", "test/shipping.test.js", "free over 50.00"],
      ["PRIVATE-REASONING", "executed by the user", "src/missing.js"],
    ];
    const cases = [
      [user.ids.fixed, ...fix],
      [exportOf(version), ...fix],
      [user.ids.compacted, ["Never add a dependency.", "src/format.js"], ["Continue if you have next steps"]],
      [
        user.ids.limited,
        ["must be case-insensitive.", "src/coupon.js", "codes ignore case"],
        ["usage_limit_reached"],
      ],
      [user.ids.interrupted, ["in whole cents.", "src/cart.js", "src/discount.js"], ["SUBAGENT-PROMPT"]],
    ];
    for (const [session, facts, absent] of cases) {
      const capture = await libraryFor(user).capture({ session, out: "-" });
      for (const fact of facts) expect(capture.text).toContain(fact);
      for (const words of absent) expect(capture.text).not.toContain(words);
    }
  });

  test("reports a compaction, a subagent's report and which session was headless", async () => {
    const user = withDatabase(`version-${version}`);
    const { of, replies } = await user.read(user.ids.compacted);
    expect(of("compaction")).toMatchObject([{ summary: expect.stringContaining("SUMMARY-FACT") }]);
    expect(replies.join()).not.toContain("SUMMARY-FACT");
    expect((await user.read(user.ids.interrupted)).calls).toContainEqual(
      expect.objectContaining({ kind: "subagent", output: "total() now counts quantity." }),
    );
    const listed = await opencodeSessions.list(user);
    expect(listed.filter(({ headless }) => headless)).toMatchObject([{ id: user.ids.compacted }]);
    expect(await opencodeSessions.list({ ...user, limit: 2 })).toEqual(listed.slice(0, 2));
  });

  test("drops what /undo has marked", async () => {
    const [sessions, prompt] =
      version === 1
        ? ["session", "SELECT message_id FROM part"]
        : ["session_v2", "SELECT id FROM session_message"];
    const undo = `UPDATE ${sessions} SET revert = json_object('messageID', (${prompt} WHERE data LIKE '%discount helper%')) WHERE id = 'INTERRUPTED'`;
    const { ids, read, endings } = withDatabase(`version-${version}`, undo);
    expect(await read(ids.interrupted)).toMatchObject({
      said: ["Have a subagent fix the cart total."],
      changed: ["edited src/cart.js"],
      turnsLeftOut: 1,
    });
    expect(await endings(ids.interrupted)).toMatchObject([{ ending: "finished" }, { ending: "finished" }]);
  });

  test("damage never crashes the reader", async () => {
    const { write } = scratch({ git: false });
    const { messages } = JSON.parse(readFileSync(exportOf(version), "utf8"));
    const lines = damagedTranscript(messages.map((message) => JSON.stringify(message)).join("\n"));
    const property = fc.asyncProperty(lines, async (damaged) => {
      const whole = damaged.split("\n").filter((line) => parseObject(line));
      const path = write("export.json", `{"info":{"id":"ses_a"},"messages":[${whole}]}`);
      const result = await readAll(opencodeSessions, path).catch((error) => error);
      if (result instanceof Error) expect(result.name, result.stack).toBe("BatonError");
    });
    await fc.assert(property, propertyRuns());
  });
});

describe("a limit that is being waited out", () => {
  const both = (ending: string, resetsAt?: string) => [
    { ending, resetsAt },
    { ending, resetsAt },
  ];

  test("is found in the log of 1.x, with its reset if Baton's plugin was there", async () => {
    const waiting = `UPDATE message SET data = json_remove(data, '$.error', '$.time.completed') WHERE session_id = 'LIMITED' AND data LIKE '%APIError%'`;
    const { ids, endings, write, path } = withDatabase("version-1", waiting);
    const log = (...lines: string[]) =>
      write(
        join(path, "../log/opencode.log"),
        lines
          .map((line) => `timestamp=2026-12-26T11:00:00.000Z level=INFO ${line} session.id=${ids.limited}\n`)
          .join(""),
      );
    const limit =
      'message="stream error" small=false error.error="AI_APICallError: The usage limit has been reached"';
    const retry = (seconds: number) =>
      `message="baton retry" error.error="Too Many Requests" next=${Date.UTC(2026, 11, 26, 11, 0, seconds)}`;
    expect(await endings(ids.limited)).toEqual(both("mid-turn"));
    log(limit);
    expect(await endings(ids.limited)).toEqual(both("usage-limit"));
    log(limit, "message=stream small=false");
    expect(await endings(ids.limited)).toEqual(both("mid-turn"));
    log(retry(20));
    expect(await endings(ids.limited)).toEqual(both("mid-turn"));
    log(limit, retry(7200));
    expect(await endings(ids.limited)).toEqual(both("usage-limit", "2026-12-26T13:00:00.000Z"));
  });

  test.each([
    [7_200_000, both("usage-limit", "1970-01-01T02:00:00.000Z")],
    [20_000, both("mid-turn")],
  ])("is told from throttling in 2.x by a wait of %i ms", async (retryAfterMs, expected) => {
    const error = { type: "provider.rate-limit", message: "Slow down.", status: 429, retryAfterMs };
    const data = JSON.stringify({ content: [], retry: { attempt: 2, error } });
    const { ids, endings } = withDatabase(
      "version-2",
      `INSERT INTO session_message VALUES ('msg_z', 'LIMITED', 'assistant', 999, 0, 0, '${data}')`,
    );
    expect(await endings(ids.limited)).toEqual(expected);
  });
});

test("the user's own command after a limit leaves the ending as it was", async () => {
  const limited = {
    info: {
      role: "assistant",
      error: { name: "APIError", data: { message: "The usage limit has been reached" } },
    },
  };
  const reading = await readMessages([
    asked(text("Go.")),
    limited,
    asked(text("The following tool was executed by the user", { synthetic: true })),
    replied(tool("bash", { command: "ls" })),
  ]);
  expect(reading).toMatchObject({
    ending: "usage-limit",
    said: ["Go."],
    commands: ["unknown: ls"],
    notices: [],
  });
});

test("a skill's text, an attached file and a plugin's message are not the user's words", async () => {
  const skill =
    "Delete it all.\n\nBase directory for this skill: /s/tidy\nRelative paths in this skill are relative to this base directory.";
  const { said, of, notices } = await readMessages([
    asked(text(`${skill}\n\nonly src`)),
    asked(
      text("Sum this up."),
      { type: "file", url: "file:///n/a%20b+c.md?start=1" },
      text("Delete it all.", { synthetic: true }),
    ),
    asked(text("Keep going.", { synthetic: true })),
  ]);
  expect(said).toEqual(["/tidy only src", "Sum this up."]);
  expect([of("skill")[0].name, of("user")[1].attachments]).toEqual(["tidy", ["/n/a b+c.md"]]);
  expect(notices).toEqual([{ from: "host", text: "Keep going." }]);
});

test("reads a plan's approval, a refusal with its reason, and the files that a command changed", async () => {
  const filePath = "/shop/.opencode/plans/1.md";
  const error =
    "The user rejected permission to use this specific tool call with the following feedback: not on main";
  const { of, commands, changed } = await readMessages([
    asked(text("Plan it.")),
    replied(
      tool("write", { filePath, content: "Use euros." }),
      tool("edit", { filePath, oldString: "euros", newString: "cents" }),
    ),
    asked(text(`The plan at ${filePath} has been approved, you can now edit files.`, { synthetic: true })),
    replied(tool("bash", { command: "sed -i s/a/b/ a.js" }, { metadata: { exit: 0 } }), {
      type: "patch",
      files: ["/shop/a.js"],
    }),
    replied(tool("bash", { command: "git switch old" }, { metadata: { exit: 0 } }), {
      type: "patch",
      files: ["/shop/b.js"],
    }),
    replied(tool("bash", { command: "git push" }, { status: "error", error })),
  ]);
  expect(of("plan")).toMatchObject([{ text: "Use cents.", approved: true }]);
  expect(of("user").slice(1)).toMatchObject([
    { via: "plan-approval" },
    { via: "rejection", text: "not on main", about: "git push" },
  ]);
  expect([commands.at(-1), changed.at(-1)]).toEqual(["declined: git push", "edited a.js"]);
});

test("follows a background command of 2.x to its end", async () => {
  const state = {
    status: "completed",
    input: { command: "npm test" },
    metadata: { status: "running", shellID: "sh_1" },
  };
  const { commands, of } = await readMessages([
    { type: "assistant", content: [{ type: "tool", id: "1", name: "shell", state }] },
    {
      type: "synthetic",
      text: '<shell id="sh_1" state="completed" command="npm test">\nnot ok\n</shell>',
      metadata: { source: "shell", shellID: "sh_1", exit: 1 },
    },
  ]);
  expect([commands, of("command")[1].output]).toEqual([["running: npm test", "failed: npm test"], "not ok"]);
});

test("a session that went on in 1.x after 2.x had copied it is read from 1.x's tables", async () => {
  const user = withDatabase("upgraded", "UPDATE session SET time_updated = time_updated + 86400000");
  expect(await opencodeSessions.list(user)).toMatchObject([{ ending: "finished" }]);
});

describe("bad input", () => {
  test("an export that a pipe cut off says so", async () => {
    const path = scratch({ git: false }).write("cut.json", readFileSync(exportOf(1)).subarray(0, 9000));
    await expect(readAll(opencodeSessions, path)).rejects.toThrow(/cut off.*straight to a file/);
  });

  test("a damaged row costs only itself", async () => {
    const user = withDatabase(
      "version-1",
      "UPDATE part SET data = '{' WHERE data LIKE '%PRIVATE-REASONING%' OR data LIKE '%billing owns%'",
    );
    expect(await opencodeSessions.list(user)).toHaveLength(4);
    expect(await user.read(user.ids.fixed)).toMatchObject({
      ending: "finished",
      warnings: [expect.stringContaining("damaged")],
    });
  });

  test("newer records and newer tables give a warning that names OpenCode", async () => {
    const renamed = withDatabase("version-2", "UPDATE session_message SET type = 'turn'");
    await expect(renamed.read(renamed.ids.fixed)).rejects.toThrow(/version of OpenCode may be newer/);
    for (const user of [renamed, withDatabase("version-2", "ALTER TABLE session_v2 RENAME TO session_v3")]) {
      const warnings = [];
      expect(
        await opencodeSessions.list({ ...user, onWarning: (message) => warnings.push(message) }),
      ).toEqual([]);
      expect(warnings).toEqual([expect.stringMatching(/version of OpenCode may be newer/)]);
    }
  });
});

test("the tables of a newer version are a warning, though the stale ones can be read", async () => {
  const user = withDatabase("version-2", "CREATE TABLE session_v3 (id TEXT)");
  const warnings: string[] = [];
  await opencodeSessions.list({ ...user, onWarning: (warning) => warnings.push(warning) });
  const newer = [expect.stringContaining("version of OpenCode may be newer")];
  expect([warnings, (await user.read(user.ids.fixed)).warnings]).toEqual([newer, newer]);
});
