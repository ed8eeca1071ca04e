import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { builtCli, type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { standInCodex } from "@baton-handoff/test-support/stand-in-codex";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";

const draft =
  "# Fix the totals\n\nThe cart ignores quantities.\n\n## Next action\nMultiply by the quantity.\n";

/** Starts the server outside the project, as Codex does, unless `cwd` says otherwise. */
async function connect(user: Scratch, { cwd = user.home, roots }: { cwd?: string; roots?: string[] } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: roots ? { roots: {} } : {} });
  if (roots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [builtCli, "mcp"], cwd, env: user.env }),
  );
  onTestFinished(() => client.close());
  async function call(name: string, input: object, _meta?: object) {
    const { content, isError = false } = await client.callTool({ name, arguments: input, _meta });
    return { isError, text: content[0].text, json: () => JSON.parse(content[0].text) };
  }
  return { client, call };
}

function startThread(user: Scratch) {
  const thread = startTranscript("codex", user)
    .user("Fix the cart total.")
    .run("cat notes", "rounding is half-even");
  thread.say("Started.").save();
  return thread.id;
}

async function serveDraft() {
  const server = createServer((_, response) => response.end(draft));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/handoff.md`;
}

function filesUnder(directory: string) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "base64")]);
}

test("the SDK's client calls every tool, and those hinted read-only write nothing", async () => {
  const user = scratch();
  const threadId = startThread(user);
  const codex = standInCodex(user, { threads: [{ id: threadId, cwd: user.cwd, texts: [] }] });
  const { client, call } = await connect(user);
  const meta = { threadId, sessionId: threadId, "x-codex-turn-metadata": { workspaces: { [user.cwd]: {} } } };
  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual(
    {
      create: false,
      search: true,
      resume: true,
      verify: true,
      recall: true,
      fresh_thread: false,
      archive_source: false,
    },
  );
  expect(tools.map(({ inputSchema }) => inputSchema.properties?.cwd.description)).not.toContain(undefined);
  expect(JSON.stringify(tools).length).toBeLessThan(7000);

  const { id: source } = (await call("create", { draft, status: "paused" }, meta)).json();
  const before = filesUnder(user.base);
  expect((await call("search", { keywords: ["totals"] }, meta)).json().hits).toMatchObject([{ id: source }]);
  expect((await call("resume", { source }, meta)).text).toMatch(/Fix the cart total.*HANDOFF VERIFIED/s);
  expect((await call("verify", { source }, meta)).json().verdict).toBe("HANDOFF VERIFIED");
  expect((await call("recall", { source, keywords: ["rounding"] }, meta)).text).toContain("half-even");
  expect(filesUnder(user.base)).toEqual(before);

  expect(await call("fresh_thread", { source }, meta)).toMatchObject({
    isError: true,
    text: expect.stringContaining("user's word"),
  });
  expect((await call("fresh_thread", { source, requested: true }, meta)).json().verdict).toBe(
    "HANDOFF VERIFIED",
  );
  expect((await call("archive_source", {}, meta)).json().blockers).toEqual(["archival is not authorized"]);
  expect((await call("archive_source", { requested: true }, meta)).json().decision).toBe("archive-confirmed");
  expect(codex.state().threads).toMatchObject([{ archived: true }, { cwd: user.cwd }]);
});

test("the project is the cwd argument, the client's root, the thread's directory or the server's own", async () => {
  const user = scratch();
  const { path: source } = user.baton(["create", "-", "--json"], { input: draft }).json();
  const verdict = async (options: object, input = {}, meta?: object) =>
    (await (await connect(user, options)).call("verify", { source, ...input }, meta)).text;
  expect(await verdict({})).toContain("NEEDS COMPATIBLE WORKSPACE");
  expect(await verdict({ cwd: user.cwd })).toContain("HANDOFF VERIFIED");
  expect(await verdict({ roots: [user.temp] }, { cwd: user.cwd })).toContain("HANDOFF VERIFIED");
  expect(await verdict({ roots: [user.cwd] })).toContain("HANDOFF VERIFIED");
  expect(await verdict({ roots: [user.cwd, user.temp] })).toContain("There are several");
  expect(await verdict({}, {}, { threadId: startThread(user) })).toContain("HANDOFF VERIFIED");
  expect(await verdict({}, {}, { threadId: "unknown" })).toContain('Give "cwd"');
});

test("without a draft, create captures the calling thread", async () => {
  const user = scratch();
  const threadId = startThread(user);
  startTranscript("codex", { ...user, number: 1 })
    .user("Something newer.")
    .say("Done.")
    .save();
  const saved = (await (await connect(user)).call("create", { cwd: user.cwd }, { threadId })).json();
  expect(saved).toMatchObject({ session: { id: threadId }, resume: `$baton:handoff resume ${saved.id}` });
});

test("create replaces a draft and saves a patch, search reads bodies, and latest stands for a source", async () => {
  const user = scratch();
  const meta = { threadId: startThread(user) };
  const { call } = await connect(user);
  const json = async (name: string, input: object) => (await call(name, input, meta)).json();
  const { id } = await json("create", { draft });
  user.write("notes.md", "In cents.\n");
  const corrected = await json("create", {
    draft: `${draft}\n## Notes\nSee the zebra.`,
    replace: id,
    allFiles: true,
  });
  expect([corrected.id, user.read(corrected.path)]).toEqual([id, expect.stringContaining(".patch")]);
  expect((await json("search", { keywords: ["zebra"], text: true })).hits).toMatchObject([{ id }]);

  const newest = await json("create", { draft: draft.replace("Multiply", "Round, then multiply") });
  expect((await json("search", { newestOnly: true })).hits).toMatchObject([{ id: newest.id }]);
  expect((await call("resume", { latest: true }, meta)).text).toContain("Round, then multiply");
  expect((await json("verify", { latest: true })).verdict).toBe("HANDOFF VERIFIED");
});

test("after /clear, the calling Claude Code session is the one that holds the call, in its own directory", async () => {
  const user = scratch();
  const [cleared, current] = [0, 1].map((number) =>
    startTranscript("claude", { ...user, number })
      .user(`Task ${number}.`)
      .say("Started."),
  );
  cleared.save();
  current.raw({ type: "call-started", toolUseId: "toolu_now" }).save();
  user.env.CLAUDE_CODE_SESSION_ID = cleared.id;
  const { call } = await connect(user);
  const saved = (await call("create", {}, { "claudecode/toolUseId": "toolu_now" })).json();
  expect(saved).toMatchObject({ id: expect.stringMatching(/^shop-/), session: { id: current.id } });
});

test("outside the project and the places where search looks, only a recognised handoff is opened", async () => {
  const user = scratch();
  const { path } = await libraryFor(user).create({
    draft: { text: draft },
    out: join(user.temp, "handoff.md"),
  });
  const diary = user.write(
    join(user.home, "private/diary.md"),
    "# Diary\n\n## Next action\nSee the doctor.\n",
  );
  symlinkSync(diary, join(user.cwd, "link.md"));
  user.write("notes.md", draft);
  const known = user.write(
    join(user.temp, `compound-engineering-${process.geteuid?.() ?? "user"}/ce-handoff/shop/a.md`),
    draft,
  );
  const [inProject, atHome] = await Promise.all([connect(user, { roots: [user.cwd] }), connect(user)]);

  for (const source of [path, "notes.md", known])
    expect((await inProject.call("resume", { source })).text, source).toContain("Multiply by the quantity.");
  const refusals = [
    ...["resume", "verify", "fresh_thread"].map((tool) => inProject.call(tool, { source: diary })),
    inProject.call("recall", { source: "~/private/diary.md", keywords: ["doctor"] }),
    inProject.call("resume", { source: "link.md" }),
    inProject.call("resume", { source: "diary.md", cwd: join(diary, "..") }),
    atHome.call("resume", { source: diary }),
    atHome.call("resume", { source: "diary.md", cwd: join(diary, "..") }),
  ];
  for (const refusal of await Promise.all(refusals))
    expect(refusal).toMatchObject({ isError: true, text: expect.stringContaining("outside the project") });
});

test("bad input is a tool error that names the cause, and the server goes on", async () => {
  const user = scratch();
  const { call } = await connect(user, { cwd: user.cwd });
  const failures = [
    ["resume", { source: await serveDraft() }, "fetch no URL"],
    ["verify", { source: "missing.md" }, "no handoff or file named"],
    ["verify", { source: "a", cwd: join(user.base, "gone") }, "is not a directory"],
    ["resume", {}, '"source" or "latest"'],
    ["search", { keywords: "totals" }, "keywords"],
    ["create", { text: draft }, "text"],
    ["create", { draft: " " }, "empty"],
  ] as const;
  for (const [name, input, cause] of failures) {
    expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  }
  expect((await call("search", {})).json().hits).toEqual([]);
});

test("the server ends when its input does", () => {
  expect(scratch({ git: false }).baton(["mcp"])).toMatchObject({ status: 0, stdout: "", stderr: "" });
});
