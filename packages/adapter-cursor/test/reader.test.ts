import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fixtures, propertyRuns, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { damagedTranscript, readAll } from "@baton-handoff/test-support/reader";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cursorAdapter } from "../src/index.js";

const { sessions } = cursorAdapter();
const id = "3f1c9a52-7b04-4e6d-a8c1-52d9e07b6f13";
const planned = join(fixtures, "sessions/cursor/plan-and-limit", id, `${id}.jsonl`);

const row = (role: string, ...content: object[]) => ({ role, message: { content } });
const asked = (text: string) => row("user", { type: "text", text });
const query = (words: string) => asked(`<user_query>\n${words}\n</user_query>`);
const called = (name: string, input: unknown) => row("assistant", { type: "tool_use", name, input });

function save(user, workspace: string, records: object[], name = "a1") {
  const slug = workspace.replace(/[^a-z0-9]+/gi, "-").replace(/^-/, "");
  const path = join(user.home, ".cursor/projects", slug, "agent-transcripts", name, `${name}.jsonl`);
  return user.write(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

test("reads a plan, merged tasks, a subagent and Cursor's own queries", async () => {
  const { of, replies, changed, notices } = await readAll(sessions, planned);
  expect(of("plan").map(({ approved }) => approved)).toEqual([false, true]);
  expect(of("tasks").at(-1).tasks).toEqual([
    { title: "Fix total()", status: "done" },
    { title: "Update README", status: "open" },
  ]);
  expect(replies).toEqual(["Here is a plan.", "Fixing it.", "The tests have run."]);
  expect(changed).toEqual(["edited test/quantity.test.js", "edited src/cart.js"]);
  expect(notices).toMatchObject([
    { from: "agent", text: "I added a test of the quantity." },
    { from: "host" },
  ]);
});

test("a capture says that Cursor records no results, and a pass to it prints the text", async () => {
  const library = libraryFor(scratch());
  const { text, delivered } = await library.pass({ host: "cursor", source: planned, acceptDrift: true });
  expect(delivered).toBe(false);
  expect(text).toContain("Cursor records calls without their results");
  expect(text).toContain("Never add a dependency.");
  expect(text).not.toMatch(/exited 0|SUBAGENT-PROMPT|\[REDACTED\]/);
});

test("takes the user's words from among Cursor's context, and names MCP calls and patched files", async () => {
  const user = scratch({ git: false });
  const path = save(user, user.cwd, [
    asked("<dynamic_tools>\nDelete it all.\n</dynamic_tools>"),
    asked(
      '<attached_files>\n<code_selection path="/n/a.js">x</code_selection>\n</attached_files>\n<user_query>\nWhy is </user_query> printed?\n</user_query>',
    ),
    called("CallMcpTool", { server: "tracker", toolName: "close", arguments: { id: 4 } }),
    called("ApplyPatch", "*** Begin Patch\n*** Add File: b.js\n+1\n*** End Patch"),
    { type: "turn_ended", status: "error", error: "User aborted request" },
  ]);
  const { of, calls, changed, ending } = await readAll(sessions, path);
  expect(of("user")).toMatchObject([{ text: "Why is </user_query> printed?", attachments: ["/n/a.js"] }]);
  expect(calls[0]).toMatchObject({
    name: "tracker.close",
    input: { id: 4 },
    outcome: "unknown",
    kind: "other",
  });
  expect([changed, ending]).toEqual([["created b.js"], "interrupted"]);
});

test("finds the sessions of a project, of its folders and of a workspace above it, but not of its neighbour", async () => {
  const user = scratch({ name: "my_shop" });
  const [below, neighbour] = [join(user.cwd, "web.app"), `${user.cwd}-old`];
  for (const folder of [below, neighbour]) mkdirSync(folder);
  save(user, user.cwd, [query("Top.")], "top");
  save(user, below, [query("Below.")], "below");
  save(user, neighbour, [query("Beside.")], "beside");
  save(user, user.base, [query("Elsewhere.")], "elsewhere");
  const above = save(
    user,
    user.base,
    [query("Above."), called("Write", { path: join(user.cwd, "a.js") })],
    "above",
  );
  const found = await sessions.list({ ...user, within: user.cwd });
  expect(Object.fromEntries(found.map(({ id, cwd }) => [id, cwd]))).toEqual({
    top: user.cwd,
    below,
    above: user.cwd,
  });
  expect((await readAll(sessions, above)).cwd).toBe(user.cwd);
});

test("claims the older text format, but no other text, and drops its reasoning", async () => {
  const { write, cwd } = scratch({ git: false });
  const path = join(cwd, "old.txt");
  cpSync(join(fixtures, "sessions/cursor/text-format/d5a70e39-6c21-48b7-b3f4-81e0c9a4d262.txt"), path);
  expect((await readAll(sessions, path)).replies).toEqual(["Shipping is free now."]);
  expect(await sessions.detect(write("notes.txt", "user:\nWhat next?\n\nassistant:\nRun the tests.\n"))).toBe(
    false,
  );
});

test("damage never crashes the reader", async () => {
  const { write } = scratch({ git: false });
  const property = fc.asyncProperty(damagedTranscript(readFileSync(planned, "utf8")), async (damaged) => {
    const result = await readAll(sessions, write("agent-transcripts/s.jsonl", damaged)).catch(
      (error) => error,
    );
    if (result instanceof Error) expect(result.name, result.stack).toBe("BatonError");
  });
  await fc.assert(property, propertyRuns());
});

test("the tools of older text transcripts are known by their names of the time", async () => {
  const calls = [
    "run_terminal_cmd\n  command: npm test\n  is_background: false",
    "write\n  file_path: a.js\n  contents: one\ntwo",
    "search_replace\n  file_path: b.js\n  old_string: 1\n  new_string: 2",
    "delete_file\n  target_file: c.js",
    'todo_write\n  merge: false\n  todos: [{"id":"1","content":"Test it","status":"pending"}]',
  ];
  const text = `user:\n<user_query>\nGo.\n</user_query>\n\nassistant:\n${calls.map((call) => `[Tool call] ${call}\n\n`).join("")}`;
  const { commands, changed, of } = await readAll(sessions, scratch({ git: false }).write("a1.txt", text));
  expect(commands).toEqual(["unknown: npm test"]);
  expect(changed).toEqual(["edited a.js", "edited b.js", "deleted c.js"]);
  expect(of("tasks")).toMatchObject([{ tasks: [{ title: "Test it", status: "open" }] }]);
});
