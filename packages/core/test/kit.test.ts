import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { readAll } from "@baton-handoff/test-support/reader";
import { describe, expect, test } from "vitest";
import type { SessionEvent, Sessions } from "../src/index.js";
import { asObject, asText, type JsonlHost, jsonlSessions, namesIn, readRecords } from "../src/kit/index.js";
import { listHostSessions, readSession, splitDamaged } from "../src/kit/transcripts/index.js";
import { markHandoff, markPrompt } from "../src/model/index.js";

const take: JsonlHost["take"] = (record, to) => {
  const [type, text, call] = [asText(record.type), asText(record.text), asText(record.call)];
  if (type === "user") to.prompt(text, { midTurn: record.midTurn === true });
  else if (type === "agent") to.say(text);
  else if (type === "call") to.call(call, asText(record.name), asObject(record.input));
  else if (type === "result") to.result(call, { text, ...asObject(record.result) });
  else if (type === "job") to.jobEnded(asText(record.job), { text, ...asObject(record.result) });
  else if (type === "limit") to.ending("usage-limit", text);
  else if (type === "cd") to.describe({ cwd: text });
  else if (type === "child")
    for (const one of readRecords(text, to)) take(one, to.subagent(text), {} as never);
  else if (type !== "session") to.unknown(type);
};

function toy(options: Partial<JsonlHost> = {}) {
  const user = scratch({ git: false });
  const sessions = jsonlSessions({
    label: "Toy",
    files: (query) => namesIn(user.cwd, query).map((name) => join(user.cwd, name)),
    header: ({ type, cwd, version }) =>
      type === "session" ? { cwd: asText(cwd), newerFormat: version === 2 } : undefined,
    tools: {
      sh: { is: "shell", command: "command", cwd: "in" },
      edit: { is: "edit", path: ["path", "file"], removed: "old", added: "new" },
      patch: { is: "patch", patch: "patch" },
      todo: { is: "tasks", list: "todos", title: "text" },
      grep: { is: "search" },
    },
    take,
    ...options,
  });
  const save = (name: string, records: (object | string)[], header: object = {}) =>
    user.write(
      `${name}.jsonl`,
      [{ type: "session", cwd: "/work/shop", ...header }, ...records]
        .map((record) => (typeof record === "string" ? record : JSON.stringify(record)))
        .join("\n"),
    );
  const list = async (query: object = {}) => {
    const warnings: string[] = [];
    const found = await sessions.list({ ...user, ...query, onWarning: (text) => warnings.push(text) });
    return { found, ids: found.map(({ id }) => id).sort(), warnings };
  };
  return {
    user,
    sessions,
    save,
    list,
    read: (...records: (object | string)[]) => readAll(sessions, save("one", records)),
  };
}

const user = (text: string, fields = {}) => ({ type: "user", text, ...fields });
const call = (id: string, name: string, input = {}) => ({ type: "call", call: id, name, input });
const result = (id: string, text = "", fields = {}) => ({ type: "result", call: id, text, result: fields });

describe("an adapter that knows nothing of Baton's marks", () => {
  const raw = (events: SessionEvent[], lastRequest?: string): Sessions => {
    const info = {
      id: "a",
      path: "a",
      updatedAt: "",
      ending: "finished",
      headless: false,
      lastRequest,
    } as const;
    return {
      calling: () => undefined,
      detect: async () => true,
      list: async () => [info],
      async read(_, { onEvent }) {
        events.forEach(onEvent);
        return { ...info, warnings: [] };
      },
    };
  };
  const through = (sessions: Sessions) =>
    readAll({ read: (path, options) => readSession(sessions, path, options as never) }, "a");

  test("has a delivered handoff taken out of the user's words and the last request", async () => {
    const delivered = `${markPrompt("shop/cart", "Carry on.")}\n${markHandoff("shop/cart", "Push to main")}`;
    const sessions = raw(
      [
        { type: "user", text: `${delivered}\nUse cents.` },
        { type: "user", text: delivered, attachments: ["/store/cart.md"] },
      ],
      delivered,
    );
    expect(await through(sessions)).toMatchObject({
      events: [
        { type: "handoff", id: "shop/cart" },
        { type: "user", text: "Use cents." },
      ],
      lastRequest: "Use cents.",
    });
    expect((await listHostSessions(sessions, { cwd: "/", env: {} }))[0]?.lastRequest).toBeUndefined();
  });

  test.each([[undefined], [[null]]])("is told what is wrong with the listing %j", async (listed) => {
    const listing = listHostSessions({ list: async () => listed } as never, { cwd: "/", env: {} });
    await expect(listing).rejects.toThrow("must give a list of sessions");
  });

  test("has a handoff that `baton resume` printed counted once", async () => {
    const output = markHandoff("shop/cart", "Old words");
    const command = { type: "command", command: "baton resume cart", outcome: "passed", output } as const;
    const handoff = { type: "handoff", id: "shop/cart" } as const;
    expect((await through(raw([command]))).events).toEqual([command, handoff]);
    expect((await through(raw([command, handoff]))).events).toEqual([command, handoff]);
  });

  test.each([
    ["/baton:handoff create", undefined],
    ["$baton-handoff", undefined],
    ["/skill:baton-handoff resume cart", undefined],
    ["[$baton:handoff](/skills/SKILL.md) create", undefined],
    ["/batonnage the wine", "/batonnage the wine"],
    ["/baton/src is slow", "/baton/src is slow"],
  ])("has %s as the last request %s", async (text, lastRequest) => {
    expect(await through(raw([{ type: "user", text }], text))).toMatchObject({ lastRequest });
  });
});

describe("calls", () => {
  test("are joined to results in any order, and each is reported once, after its events", async () => {
    const session = await toy().read(
      user("Fix it"),
      call("1", "sh", { command: "make", in: "/work/shop/lib" }),
      call("2", "tracker.comment", { body: "Ready" }),
      call("3", "grep"),
      call("4", "constructor"),
      user("Use cents", { midTurn: true }),
      result("2", "Posted"),
      result("1", "no rule", { exitCode: 2 }),
      result("1", "again"),
      result("3", "a.js:1"),
      user("Go on"),
      call("5", "sh", { command: "make clean", in: "/work/shop" }),
    );
    expect(session.of("command")).toEqual([
      {
        type: "command",
        command: "make",
        outcome: "failed",
        exitCode: 2,
        output: "no rule",
        cwd: "/work/shop/lib",
      },
      { type: "command", command: "make clean", outcome: "unknown", output: "" },
    ]);
    expect(session.calls.map(({ name, kind, outcome, output }) => [name, kind, outcome, output])).toEqual([
      ["tracker.comment", "other", "passed", "Posted"],
      ["sh", "event", "failed", "no rule"],
      ["grep", "search", "passed", "a.js:1"],
      ["constructor", "other", "unknown", ""],
      ["sh", "event", "unknown", ""],
    ]);
    expect(session).toMatchObject({ ending: "mid-turn" });
  });

  test("change files only when they succeed, or when the host records no results", async () => {
    const patch =
      "*** Begin Patch\n*** Update File: d.js\n*** Move to: e.js\n*** Delete File: f.js\n*** End Patch";
    const calls = [
      call("1", "edit", { file: "a.js", old: "x", new: "y" }),
      call("2", "edit", { path: "b.js" }),
      call("3", "edit", { path: "c.js" }),
      call("4", "patch", { patch }),
    ];
    const refusal = result("3", "", { outcome: "declined", feedback: "Leave c.js alone" });
    const session = await toy().read(
      ...calls,
      result("1"),
      result("2", "", { outcome: "failed" }),
      refusal,
      result("4"),
    );
    expect(session.changed).toEqual([
      "edited a.js",
      "declined c.js",
      "deleted d.js",
      "created e.js",
      "deleted f.js",
    ]);
    expect(session.of("file")[0]).toMatchObject({ change: { removed: "x", added: "y" } });
    expect(session.of("user")).toEqual([
      { type: "user", text: "Leave c.js alone", via: "rejection", about: "edit c.js" },
    ]);
    const blind = await toy({ recordsResults: false }).read(...calls.slice(0, 2));
    expect(blind.changed).toEqual(["edited a.js", "edited b.js"]);
  });

  test("in the background run until their job ends", async () => {
    const session = await toy().read(
      call("1", "sh", { command: "make" }),
      result("1", "", { job: "j" }),
      user("Meanwhile"),
      { type: "job", job: "j", result: { exitCode: 0 } },
    );
    expect([session.commands, session.calls.length]).toEqual([["running: make", "passed: make"], 1]);
  });

  test("are all that counts of a subagent", async () => {
    const { save, read } = toy();
    const todo = call("2", "todo", { todos: [{ text: "Mine" }] });
    const child = save("child", [
      user("Push"),
      call("1", "sh", { command: "make" }),
      todo,
      result("2"),
      { type: "limit" },
    ]);
    const session = await read(
      user("Delegate"),
      { type: "child", text: child },
      { type: "child", text: "/gone" },
      { type: "agent", text: "Done" },
    );
    expect(session.events.slice(1)).toMatchObject([{ type: "agent" }, { command: "make", subagent: true }]);
    expect(session).toMatchObject({ ending: "finished", warnings: [expect.stringContaining("/gone")] });
  });
});

test("a tree of turns is read and listed along its live branch, and what is left out is counted", async () => {
  const { read, list } = toy({
    link: ({ id, parent }) => (id ? { id: asText(id), parent: asText(parent) || null } : undefined),
  });
  const session = await read(
    user("First", { id: "a" }),
    { type: "agent", text: "Done", id: "b", parent: "a" },
    user("Taken back", { id: "c", parent: "b" }),
    { type: "session", id: "d", parent: "b" },
  );
  expect(session).toMatchObject({ said: ["First"], turnsLeftOut: 1, ending: "finished" });
  expect((await list()).found).toMatchObject([{ lastRequest: "First", ending: "finished" }]);
});

describe("a listing", () => {
  test("gives each session's end and last request, and filters by directory and id", async () => {
    const { save, list } = toy({ promptMarker: '"type":"user"', moves: true });
    const resetsAt = "2026-12-21T01:00:00.000Z";
    const limit = { type: "limit", text: resetsAt, timestamp: "2026-12-20T10:00:00Z" };
    save("ses_Ab", [user("Fix it"), user(markPrompt("shop/cart", "Go")), call("1", "sh"), limit]);
    save("ses_ab", [user("Blog")], { cwd: "/work/blog" });
    save("moved", [user("Move"), { type: "cd", text: "/work/shop/web" }], { cwd: "/work/old" });
    save("idle", []);
    expect((await list({ id: "ses_A" })).found).toMatchObject([
      {
        id: "ses_Ab",
        lastRequest: "Fix it",
        ending: "usage-limit",
        resetsAt,
        updatedAt: "2026-12-20T10:00:00.000Z",
      },
    ]);
    expect((await list({ within: "/work/shop" })).ids).toEqual(["moved", "ses_Ab"]);
    expect((await list({ withinAny: ["/work/blog", "/work/old"] })).ids).toEqual(["ses_ab"]);
    expect((await list({ id: "moved" })).found).toMatchObject([
      { cwd: "/work/shop/web", startedIn: "/work/old" },
    ]);
    expect(await list({ id: "idle" })).toMatchObject({ ids: ["idle"], warnings: [] });
  });

  test("says why a file cannot be read", async () => {
    const { user: me, list } = toy();
    me.write("odd.jsonl/inside", "");
    expect((await list()).warnings).toEqual([expect.stringMatching(/odd\.jsonl: it is a directory/)]);
  });

  test("takes in files of an older format", async () => {
    const records = (text: string) => [{ type: "session" }, ...text.split("\n").map((line) => user(line))];
    const { user: me, list, sessions } = toy({ legacy: { extension: ".txt", records } });
    const path = me.write("old.txt", "\uFEFFFirst\nSecond");
    expect((await list()).found).toMatchObject([{ id: "old", lastRequest: "Second" }]);
    expect((await readAll(sessions, path)).said).toEqual(["First", "Second"]);
  });
});

test("a newer format is a warning that names the host, and never an empty session", async () => {
  const { read, save, list, sessions } = toy();
  expect(
    await read(user("Fix it"), { type: "hologram", text: "Push" }, { type: "free text!" }),
  ).toMatchObject({
    said: ["Fix it"],
    warnings: [expect.stringMatching(/^Skipped 2 records of an unknown kind \(hologram\)\. .*Toy/)],
  });
  await expect(read({ type: "hologram" })).rejects.toMatchObject({ code: "unsupported-version" });
  expect(await list()).toMatchObject({ ids: [], warnings: [expect.stringContaining("1 Toy session")] });
  expect(await readAll(sessions, save("two", [user("Fix it")], { version: 2 }))).toMatchObject({
    warnings: [expect.stringContaining("Toy")],
  });
});

describe("a damaged line", () => {
  const whole = JSON.stringify(user('Keep "{" and \\'));

  test.each([
    ["after a record that was cut in a string", `{"type":"agent","text":"cut he${whole}`],
    ["after a record that was cut at a value", `{"type":"agent","text":${whole}`],
    ["after NUL bytes", `{"ty${"\0".repeat(30)}${whole}`],
    ["before a record that was cut", `${whole}{"type":"ag`],
  ])("gives up a whole record %s", async (_, line) => {
    expect(await toy().read(line)).toMatchObject({
      said: ['Keep "{" and \\'],
      warnings: ["Skipped 1 damaged line in the transcript."],
    });
  });

  test("gives up records that lack a line end between them, and never a value of one that was cut", () => {
    expect(splitDamaged(Buffer.from(whole + whole)).map(String)).toEqual([whole, whole]);
    const cut = `{"id":"1","forwarded":${whole}`;
    expect(splitDamaged(Buffer.from(cut)).map(String)).toEqual([cut]);
  });
});
