import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { handleEvent } from "../src/lifecycle/index.js";
import { readHookSettings } from "../src/lifecycle/settings.js";
import { recordPassed } from "../src/store/index.js";
import { settingsPath, settingsSchema } from "../src/store/settings/index.js";

/** A host of the test's own, which counts bytes and repeats the health instruction. */
function host(ownHooks = {}) {
  const { cwd, env, write } = scratch({ git: false });
  const state = { use: { usedTokens: 0, window: 1000 }, saves: [], errors: [] };
  const hooks = {
    measure: () => state.use,
    contextLimit: { size: 2000, unit: "bytes" },
    invocation: "$handoff",
    repeatsHealth: true,
    describeHandover: (_, authorized) => (authorized ? "Move on." : "Ask first."),
    ...ownHooks,
  };
  const save = async (job) => void state.saves.push(job);
  const restore = async ({ limit }) => ({ id: "own", text: "あ".repeat(Math.floor(limit.size / 3)) });
  const lifecycle = {
    host: "test",
    hooks,
    env,
    work: { save, restore, suggestPass: async () => "baton pass other" },
    saveDetached: save,
    report: (error) => state.errors.push(error),
  };
  const session = { sessionId: "s1", transcript: write("t.jsonl", ""), cwd, subagent: false };
  const send = async (type, more) =>
    (await handleEvent({ ...session, type, text: "", call: { id: "c" }, ...more }, lifecycle)).context;
  const fill = (usedTokens) => {
    state.use.usedTokens = usedTokens;
    return send("tool-end");
  };
  return {
    state,
    env,
    send,
    fill,
    configure: (settings) => write(settingsPath(env), JSON.stringify(settings)),
  };
}

test("each level warns once, and again after a compaction", async () => {
  const { send, fill } = host();
  expect(await fill(699)).toBeUndefined();
  expect(await fill(700)).toMatch(/70% full, so a checkpoint is due/);
  expect(await fill(849)).toBeUndefined();
  expect(await fill(850)).toMatch(/85% full, so a handoff is due.*Ask first\.$/);
  expect(await fill(990)).toBeUndefined();
  await send("start", { source: "compact" });
  expect(await fill(900)).toMatch(/handoff is due/);
  expect(await fill(710)).toBeUndefined();
});

test("settings move the thresholds, authorize the move and switch autopilot on", async () => {
  const { fill, configure } = host();
  configure({ thresholds: { checkpoint: 0.2, handoff: 0.4 }, autopilot: true });
  expect(await fill(200)).toMatch(/Autopilot is on/);
  configure({ thresholds: { checkpoint: 0.2, handoff: 0.4 }, freshThread: true });
  expect(await fill(400)).toMatch(/Move on\.$/);
  expect(await host({ authorizes: () => true }).fill(900)).toMatch(/Move on\.$/);
});

test("hooks have the settings' own defaults, also in place of a bad value", () => {
  const { env, configure } = host();
  configure({ thresholds: { checkpoint: 70, handoff: "high" }, autopilot: "false" });
  expect(settingsSchema.parse({})).toMatchObject(readHookSettings(env, expect.unreachable));
});

test("a handoff waits for a running test, a subagent's too", async () => {
  const { send, fill } = host();
  const call = { id: "t", command: "npm test -- --token=hunter2" };
  await send("tool-start", { call, subagent: true });
  await send("tool-start", { call: { id: "b", command: "baton create - <<'X'\nnpm run build\nX" } });
  expect(await fill(900)).toMatch(/deferred while this runs: a test run\. /);
  expect(await fill(910)).toBeUndefined();
  await send("tool-end", { call, subagent: true });
  expect(await fill(920)).toMatch(/Before anything else.*save a handoff/);
});

test("only the root's compactions count, each once, and the instruction repeats on later turns", async () => {
  const { state, send } = host();
  await send("compacting", { subagent: true });
  await send("compacted", { subagent: true });
  expect([await send("prompt"), state.saves]).toEqual([undefined, []]);

  await send("compacting");
  await send("compacted");
  const injected = await send("start", { source: "compact" });
  expect(injected).toMatch(/^あ.*compacted once, so a checkpoint is due/s);
  expect(Buffer.byteLength(injected)).toBeLessThanOrEqual(2000);
  expect(state.saves).toHaveLength(1);
  expect(await send("prompt")).toBeUndefined();
  expect(await send("prompt")).toMatch(/compacted once/);

  await send("compacted");
  expect(await send("start", { source: "compact" })).toMatch(/compacted 2 times, so a handoff is due/);
  await send("turn-end");
  expect(await send("prompt")).toMatch(/compacted 2 times/);
});

test("a nearly spent quota warns once and saves the session", async () => {
  const { state, fill } = host();
  const resetsAt = new Date(Date.now() + 3_600_000).toISOString();
  state.use.quota = { usedPercent: 89, resetsAt };
  expect([await fill(1), state.saves]).toEqual([undefined, []]);
  state.use.quota = { usedPercent: 95, resetsAt };
  expect(await fill(1)).toMatch(/usage limit is 95% spent/);
  expect(state.saves).toHaveLength(1);
  expect(await fill(1)).toBeUndefined();
});

test("a session is told once of each pass, unless the work is coming back", async () => {
  const { env, send } = host();
  const pass = (ago) =>
    recordPassed(env, "test", "s1", {
      id: "shop/x",
      to: "Codex",
      at: new Date(Date.now() - ago).toISOString(),
    });
  await pass(120_000);
  expect(await send("prompt")).toMatch(/passed on to Codex 2 min ago, as shop\/x/);
  expect(await send("prompt")).toBeUndefined();
  await pass(0);
  expect(await send("prompt", { text: "[Baton handoff shop/y] Carry on." })).toBeUndefined();
  expect(await send("prompt")).toBeUndefined();
});
