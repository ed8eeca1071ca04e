import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../rig/index.js";
import { notices, runBaton, userWithPlugin } from "./plugin.js";
import { call, quotaHeaders, type Step, say, shell, tool, usageLimit } from "./rig/index.js";

const rule = "Keep prices in whole cents.";
/** Codex compacts in mid-turn from 245,000 tokens. */
const overflow = (): Step => ({ ...shell("true"), tokens: 250_000 });

/** A thread in a Codex with the plugin. Each turn returns its last request to the model. */
async function startThread(options?: Parameters<typeof userWithPlugin>[0]) {
  const setUp = await userWithPlugin(options);
  const server = await setUp.codex.appServer();
  const threadId = await server.start();
  async function send(text: string, ...replies: Parameters<typeof setUp.model.script>) {
    setUp.model.script(...replies);
    expect(await server.turn(threadId, text)).toMatchObject({ status: "completed" });
    return setUp.model.requests.findLast((request) => request.threadId === threadId);
  }
  return { ...setUp, server, threadId, send, compact: () => server.compact(threadId) };
}

test("one compaction asks for a checkpoint and two for a handoff, on every later turn", async () => {
  const { user, send, compact } = await startThread();
  expect(notices(await send(rule))).toEqual([]);
  await compact();
  const checkpoint = expect.stringContaining("compacted once, so a checkpoint is due");
  expect(notices(await send("Go on."))).toEqual([checkpoint]);
  expect(notices(await send("And then?"))).toEqual([checkpoint, checkpoint]);

  const handoff = expect.stringMatching(/compacted 2 times, so a handoff is due.*ask the user whether/);
  expect(notices(await send("Run it.", overflow()))).toEqual([handoff]);
  expect(notices(await send("More."))).toEqual([handoff, handoff]);
  user.write(join(user.home, ".codex/AGENTS.md"), "Baton may start a fresh thread.\n");
  expect(notices(await send("More still.")).at(-1)).toContain("the user has allowed that");
  expect((await user.baton(["doctor"])).stdout).not.toContain("Hooks logged");
});

test("two compactions with no turn between them both count", async () => {
  const { send, compact } = await startThread();
  await send(rule);
  await compact();
  await compact();
  expect(notices(await send("Go on.")).at(-1)).toContain("compacted 2 times");
});

test("a subagent's compaction counts for nothing", async () => {
  const { user, model, threadId, send, stored } = await startThread();
  const childSteps = [overflow(), say("The child is done.")];
  model.route = (request) =>
    request.threadId !== threadId && request.kind === "turn" ? childSteps.shift() : undefined;
  const task = { task_name: "helper", message: "Read the README", fork_turns: "none" };
  await send(
    "Use a subagent.",
    call("spawn_agent", task, "collaboration"),
    call("wait_agent", { timeout_ms: 120_000 }, "collaboration"),
  );
  expect(childSteps).toEqual([]);
  expect(model.sideRequests.filter(({ kind }) => kind === "compaction")).toHaveLength(1);
  await send("Go on.");
  expect(model.requests.flatMap(notices)).toEqual([]);
  expect(await stored()).toEqual([]);
  expect((await user.baton(["assess", "--json"])).json()).toMatchObject({
    decision: "continue",
    session: { id: threadId },
  });
});

test("a rule given before compaction is there after it, in an injection that Codex passes on whole", async () => {
  const { model, send } = await startThread();
  await send(rule);
  // Codex itself keeps the latest 20,000 tokens of prompts through a compaction.
  for (const turn of [1, 2, 3, 4, 5, 6]) {
    const lines = Array.from(
      { length: 400 },
      (_, line) => `第${turn}章の${line * 7919}番は数量を掛けて合計する。`,
    );
    await send(lines.join("\n"));
  }
  const after = await send("Run it.", overflow());
  expect(model.sideRequests.filter(({ kind }) => kind === "compaction")).toHaveLength(1);
  const [injected = ""] = notices(after);
  expect(after?.messages.filter(({ text }) => text.includes(rule))).toEqual([
    { role: "developer", text: injected },
  ]);
  expect(injected).toMatch(/<\/baton-handoff>.*do not repeat it\.$/s);
  expect(injected).not.toMatch(/tokens truncated|Full hook output/);
  expect(Buffer.byteLength(injected)).toBeLessThanOrEqual(10_000);
});

test("the fill warns once at each level, and assess measures the thread and its quota from the sandbox", async () => {
  const { send } = await startThread();
  const at = (tokens: number): Step => ({ ...shell("true"), tokens });
  expect(notices(await send(rule, at(100_000), at(185_000), at(190_000), at(222_000), at(225_000)))).toEqual([
    expect.stringContaining("71% full, so a checkpoint is due"),
    expect.stringContaining("85% full, so a handoff is due"),
  ]);
  const nearlySpent = { tokens: 194_000, headers: quotaHeaders(93) };
  const measured = await send(
    "$baton:handoff How is the context?",
    { ...shell("true"), ...nearlySpent },
    runBaton("assess --degradation-signals 1", nearlySpent),
  );
  expect(measured?.toolOutput).toContain("checkpoint: the context is 75% full; there is one sign");
  expect(measured?.toolOutput).toContain("The usage limit is 93% spent");
  expect(notices(measured).slice(2)).toEqual([expect.stringContaining("93% spent")]);
});

test("a session that dies at its usage limit, where Codex runs no hook, has been saved", async () => {
  const { user, model, server, threadId, stored } = await startThread();
  const headers = quotaHeaders(97);
  model.script({ ...shell("npm test"), headers }, { ...shell("true"), headers }, usageLimit());
  expect(await server.turn(threadId, rule)).toMatchObject({ status: "failed" });
  const { path } = await until(async () => (await stored())[0], "the safety capture");
  expect(user.read(path)).toMatch(/Keep prices in whole cents.*npm test/s);
});

test.each([
  ["in code mode", undefined, tool],
  ["with direct tools", "gpt-5.5", call],
])("%s, a transfer waits for a test run, but not for calls that never ran", async (_, model, use) => {
  const { user, server, threadId, send, compact } = await startThread({ settings: { model } });
  const env = { CODEX_THREAD_ID: threadId };
  const running = async () => (await user.baton(["assess", "--json"], { env })).json().unsafe_reasons;
  const patch = "*** Begin Patch\n*** Update File: missing.js\n@@\n-a\n+b\n*** End Patch";
  const badPatch = model
    ? { items: [{ type: "custom_tool_call", call_id: "call_patch", name: "apply_patch", input: patch }] }
    : tool("apply_patch", patch);
  const refused = { cmd: "make", sandbox_permissions: "require_escalated", justification: "To build" };
  const background = { cmd: "until [ -e .env ]; do sleep 0.2; done; npm test", yield_time_ms: 250 };
  await send(rule, badPatch, use("exec_command", refused), use("exec_command", background));
  expect(await running()).toEqual(["a test run"]);

  await compact();
  await compact();
  expect(notices(await send("Go on.")).at(-1)).toContain("deferred while this runs: a test run");
  const deferred = await user.baton(["codex", "handoff", "--session", threadId]);
  expect([deferred.status, deferred.stderr]).toEqual([1, expect.stringContaining("deferred")]);
  expect(await server.list()).toHaveLength(1);

  const forced = await user.baton([
    "codex",
    "handoff",
    "--session",
    threadId,
    "--now",
    "--archive",
    "--json",
  ]);
  expect(forced.json()).toMatchObject({
    verdict: "HANDOFF VERIFIED",
    source: { blockers: ["unsafe: a test run is under way"] },
  });
  user.write(".env", "");
  await until(async () => (await running()).length === 0, "the end of the test run");
  expect(notices(await send("And now?")).at(-1)).not.toContain("deferred");
});

test("hooks that cannot save or remember anything fail no turn", async () => {
  const { user, codex, model } = await userWithPlugin();
  const state = join(user.home, ".local/state/baton/.state");
  rmSync(state, { recursive: true, force: true });
  user.write(state, "a file in the way");
  user.write(join(user.home, ".config/baton/config.json"), "{");
  for (const args of [[], ["--ephemeral"]]) {
    model.script(overflow(), say("Finished."));
    const { status, stdout, stderr } = await codex.exec(rule, { args });
    expect([status, stdout]).toEqual([0, expect.stringContaining("Finished.")]);
    expect(stdout + stderr).not.toMatch(/hook.*(failed|error)/i);
  }
});
