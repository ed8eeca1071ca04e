import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { asText, sqliteSessions } from "../src/kit/index.js";

const sessions = sqliteSessions({
  label: "Toy",
  tools: { sh: { is: "shell", command: "line" } },
  databases: ({ env }) => [join(env.HOME, "toy.db")],
  detect: (tables) => tables.has("chats"),
  sessions: (query) =>
    query("SELECT * FROM chats").map((row) => ({
      id: row.id,
      cwd: row.cwd,
      updatedAt: row.time,
      subagent: row.child === 1,
    })),
  read(query, { id }, to) {
    for (const { kind, text } of query("SELECT * FROM turns WHERE chat = ?", id)) {
      if (kind === "user") to.prompt(asText(text));
      else if (kind === "agent") to.say(asText(text));
      else to.call("1", "sh", { line: text });
    }
  },
});

function toyUser(change = "") {
  const user = scratch({ git: false });
  const path = join(user.home, "toy.db");
  const database = new sqlite.Database(path);
  database.exec(`CREATE TABLE chats (id, cwd, time, child); CREATE TABLE turns (chat, kind, text);
    INSERT INTO turns VALUES ('ses_Old', 'user', 'Weigh it.'), ('ses_Old', 'call', 'npm test'),
      ('ses_New', 'user', 'Price it.'), ('ses_New', 'agent', 'Priced.'), ('ses_Sub', 'user', 'Look.')`);
  database.run(
    "INSERT INTO chats VALUES ('ses_Old', ?1, 1000, 0), ('ses_New', ?2, 2000, 0), ('ses_Sub', ?1, 3000, 1), ('ses_Idle', ?1, 500, 0)",
    [user.cwd, user.home],
  );
  database.exec(change);
  database.close();
  return { ...user, path };
}

test("lists sessions newest first, without subagents' or empty ones", async () => {
  const user = toyUser();
  expect(await sessions.list(user)).toMatchObject([
    { id: "ses_New", ending: "finished", lastRequest: "Price it." },
    {
      id: "ses_Old",
      ending: "mid-turn",
      cwd: user.cwd,
      path: user.path,
      updatedAt: "1970-01-01T00:00:01.000Z",
    },
  ]);
  expect(await sessions.list({ ...user, within: user.cwd })).toMatchObject([{ id: "ses_Old" }]);
  expect(await sessions.list({ ...user, id: "ses_N" })).toMatchObject([{ id: "ses_New" }]);
  expect(await sessions.list(scratch({ git: false }))).toEqual([]);
});

test("reads the session that is named, and says which it chose when none is", async () => {
  const user = toyUser();
  const events = [];
  const read = (id?: string) =>
    sessions.read(user.path, { ...user, id, onEvent: (event) => events.push(event) });
  expect(await read("ses_New")).toMatchObject({ id: "ses_New", warnings: [] });
  expect(events).toMatchObject([{ type: "user", text: "Price it." }, { type: "agent" }]);
  expect(await read()).toMatchObject({
    id: "ses_Old",
    warnings: [expect.stringContaining("holds 3 sessions")],
  });
  await expect(read("ses_old")).rejects.toThrow(/holds no such session/);
});

test("other tables are a warning that names the host, and are not claimed", async () => {
  const user = toyUser("ALTER TABLE chats RENAME TO threads");
  const warnings = [];
  expect(await sessions.list({ ...user, onWarning: (message) => warnings.push(message) })).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/other tables.*version of Toy may be newer/)]);
  expect(await sessions.detect(user.path)).toBe(false);
  expect(await sessions.detect(user.write("notes.md", "# Notes\n"))).toBe(false);
  expect(await sessions.detect(toyUser().path)).toBe(true);
});
