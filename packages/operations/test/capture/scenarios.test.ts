// Ways in which handoffs get lost, leak or stall in everyday use, each from end to end.
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Scratch, scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { ClaudeTranscript, CodexTranscript, startTranscript } from "@baton-handoff/test-support/transcripts";
import { describe, expect, test } from "vitest";
import { capture, draft, printed, recalled } from "./operations.js";

const noise = (length: number) => "q7Lm2Xv9Rb4Kt8Wz1Nc6Hd3Jf5Gp0Ys".repeat(4).slice(0, length);

const create = (user: Scratch, env = {}) => libraryFor(user, { env }).create({ draft: { text: draft() } });

describe("finding it again", () => {
  test("a handoff outlives the temp directories", async () => {
    const user = scratch();
    const { id } = await create(user);
    for (const temp of [user.temp, user.env.BATON_SYSTEM_TMP]) rmSync(temp, { recursive: true, force: true });
    expect((await libraryFor(user).list()).hits).toMatchObject([{ id }]);
  });

  test("a shell and both hosts save to one folder", async () => {
    const user = scratch();
    const callers = [{}, { CLAUDE_CODE_SESSION_ID: "a" }, { CODEX_THREAD_ID: "b" }];
    const paths = [];
    for (const env of callers) paths.push((await create(user, env)).path);
    expect(readdirSync(dirname(paths[0]))).toHaveLength(3);
    expect(new Set(paths.map(dirname)).size).toBe(1);
  });

  test("TMPDIR is the last resort", async () => {
    const user = scratch();
    const blocked = join(user.write("../file", ""), "below");
    const { path } = await create(user, { BATON_HOME: blocked, BATON_SYSTEM_TMP: blocked });
    expect(path.startsWith(user.temp)).toBe(true);
    expect(user.read(path)).toContain("upper-case the code");
  });

  test("a session from three days ago, with no handoff, is offered and passed", async () => {
    const user = scratch();
    const startedAt = new Date(Date.now() - 3.2 * 24 * 3600_000);
    const path = startTranscript("codex", { ...user, startedAt })
      .user("Port the importer.")
      .usageLimit()
      .save();
    utimesSync(path, startedAt, startedAt);
    expect(user.baton([]).stdout).toMatch(/baton pass claude[\s\S]*3 days ago[\s\S]*Port the importer/);
    expect(await printed(user, "claude")).toContain("> Port the importer.");
  });
});

describe("secrets", () => {
  test("none travels from tool output, a subagent or the user's own paste", async () => {
    const user = scratch();
    const tokens = ["sk-ant-api03-", "sk-or-v1-", "whsec_", "sbp_"].map((prefix) => prefix + noise(48));
    const storage = `DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=${noise(86)}==`;
    const session = new ClaudeTranscript(user);
    session.user(`Use ${tokens[0]} and postgres://app:${noise(14)}@db/shop for the import.`);
    session.run("cat .env && false", `STORAGE=${storage}`, 1);
    session.tool("Agent", { description: "Audit" }, `Found ${tokens.join(", ")}`, {
      details: { agentId: "a1" },
    });
    session
      .say(`The keys are ${tokens.join(" and ")}.`)
      .usageLimit()
      .save();
    const subagent = new ClaudeTranscript({ ...user, home: join(user.base, "elsewhere") });
    subagent.user("Audit the keys.").run(`check ${tokens[1]}`, `error: ${tokens.join(" ")}`, 1);
    user.write(session.path.replace(/\.jsonl$/, "/subagents/agent-a1.jsonl"), user.read(subagent.save()));

    const { text, id } = await capture(user);
    const found = await recalled(user, id, "keys", "storage", "found");
    expect(found).toContain("<REDACTED>");
    expect(text).toContain("Use <REDACTED> and postgres://app:<REDACTED>@db/shop for the import.");
    expect(text + found + (await printed(user, "codex"))).not.toContain(noise(12));
  });

  test("code and placeholders stay, and encrypted reasoning is left out whole", async () => {
    const user = scratch();
    const request = 'Keep `apiKey == ""`, `--token <TOKEN>` and `PASSWORD=$(pass show db)` as they are.';
    const session = new CodexTranscript(user).user(request);
    session.item({ type: "reasoning", summary: [], encrypted_content: `gAAAAA${noise(120)}` });
    session.usageLimit().save();
    const text = await printed(user, "claude");
    expect(text).toContain(request);
    expect(text).not.toMatch(/gAAAAA|REDACTED/);
  });
});

describe("size", () => {
  test("a session of over 16,384 records, with a compaction, still gives a short handoff", async () => {
    const user = scratch();
    const session = new ClaudeTranscript(user).user("Migrate the tables, keeping the ids.");
    for (let step = 0; step < 8500; step++) session.read(`tables/${step}.sql`, "select 1;");
    session.compact("Most tables are migrated.").user("Now the views.").usageLimit().save();
    const text = await printed(user, "codex");
    expect(text).toMatch(/keeping the ids[\s\S]*Now the views/);
    expect(text.length).toBeLessThanOrEqual(8000);
  });

  test("a rollout of many large compactions tells each request once", async () => {
    const user = scratch();
    const request = "Translate the catalogue, keeping the prices.";
    const session = new CodexTranscript(user).user(request);
    const said = (text: string) => ({
      type: "message",
      role: "user",
      content: [{ type: "input_text", text }],
    });
    const replacement_history = [said(request), said("filler ".repeat(30_000))];
    for (let count = 0; count < 50; count++) {
      session.raw({ type: "compacted", payload: { message: "", replacement_history } });
    }
    session.usageLimit().save();
    const text = await printed(user, "claude");
    expect(text.split(`> ${request}`)).toHaveLength(2);
    expect(text).not.toContain("filler");
  });

  test("a session too long for its own host to compact is handed off from its file", async () => {
    const user = scratch();
    const session = new ClaudeTranscript(user).user("Split the parser into three files.").edit("parser.js");
    session.user("<command-name>/compact</command-name>");
    session.user(
      "<local-command-stderr>Error during compaction: Conversation too long.</local-command-stderr>",
    );
    const content = [{ type: "text", text: "Prompt is too long" }];
    const message = { role: "assistant", model: "<synthetic>", content };
    session.record({ type: "assistant", message, isApiErrorMessage: true, error: "invalid_request" }).save();
    const text = await printed(user, "codex");
    expect(text).toMatch(/> Split the parser into three files\.[\s\S]*cut off[\s\S]*parser\.js/);
    expect(text).not.toContain("local-command");
  });
});

test("capture and recall read the named session of a file that holds two", async () => {
  const user = scratch();
  const path = user.write("../sessions.db", "");
  const info = (id: string) => ({
    id,
    path,
    cwd: user.cwd,
    updatedAt: "2026-01-01T00:00:00Z",
    ending: "finished",
  });
  const sessions = {
    calling: () => undefined,
    detect: async () => true,
    list: async () => [info("ses_New"), info("ses_Old")],
    async read(_, { id = "ses_New", onEvent }) {
      onEvent({ type: "user", text: `The request of ${id}.` });
      return { ...info(id), warnings: [] };
    },
  };
  const other = { ...sessions, list: async () => [], read: () => Promise.reject(new Error("Not mine.")) };
  const baton = libraryFor(user, {
    adapters: [
      { name: "other", sessions: other },
      { name: "toy", sessions },
    ],
  });
  const { id } = await baton.capture({ session: "ses_Old" });
  expect((await baton.recall(id, ["request"])).passages).toMatchObject([
    { host: "toy", text: "The request of ses_Old." },
  ]);
});
