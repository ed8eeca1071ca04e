import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { standInCodex } from "@baton-handoff/test-support/stand-in-codex";
import { expect, test } from "vitest";
import { connectAppServer, startThread, withServer } from "../src/app-server/index.js";
import { codexLauncher } from "../src/launch/index.js";

function setUp(state = {}) {
  const user = scratch({ git: false });
  const codex = standInCodex(user, state);
  const start = async (env = {}) =>
    withServer(await connectAppServer({ cwd: user.cwd, env: { ...user.env, ...env } }), startThread);
  return { user, codex, start };
}

test("with no daemon, a private app-server is used and then ended", async () => {
  const { codex, start } = setUp();
  expect(await start()).toBe(codex.state().threads[0]?.id);
  expect(codex.running()).toEqual([]);
});

test("a missing Codex is named", async () => {
  const { user, start } = setUp();
  await expect(start({ PATH: join(user.base, "nothing") })).rejects.toThrow("Codex is not installed");
});

test.each(["initialize", "thread/start"])(
  "a hang in %s ends at the limit, with no process left",
  async (method) => {
    const { codex, start } = setUp({ faults: { [method]: "hang" } });
    await expect(start({ BATON_CODEX_TIMEOUT: "3" })).rejects.toThrow(`did not answer ${method} within 3 s`);
    expect(codex.state().pids).toHaveLength(2);
    await expect.poll(codex.running).toEqual([]);
  },
);

test("a crash is reported in Codex's words, without its secrets or escapes", async () => {
  const key = `sk-proj-${"aB3dE5fG7h".repeat(5)}`;
  const { start } = setUp({
    faults: { initialize: "crash" },
    complaint: `\x1b[31mError: bad key ${key}\nbye`,
  });
  await expect(start()).rejects.toThrow("app-server stopped (exit 101, Error: bad key <REDACTED>)");
});

test("inside the sandbox the message points to the MCP tool", async () => {
  const { start } = setUp({ faults: { initialize: "crash" }, complaint: "Error: Read-only file system" });
  await expect(start()).rejects.toThrow("use Baton's MCP tool");
});

test.each(["unknown", "ignore"])(
  "an old app-server (%s) asks for an update, and no id is made up",
  async (fault) => {
    const { start } = setUp({ faults: { "thread/start": fault } });
    await expect(start()).rejects.toThrow(/does not support thread\/start.*Update Codex/);
  },
);

function launch(faults: object, request: object) {
  const { user, codex } = setUp({ faults });
  const base = {
    handoff: { title: "Totals" },
    prompt: "Go on.",
    file: "/state/handoff.md",
    args: [],
    headless: false,
  };
  return codexLauncher.prepare({ ...user, ...base, program: codex.program, ...request });
}

test("a launch falls back to a prompt in which nothing is a mention", async () => {
  const text = "Run $deploy, [$x](y) or [@app](app://z); it costs $ 5.";
  const { stdin, args, warnings } = await launch(
    { "thread/inject_items": "unknown" },
    { text, headless: true },
  );
  expect(args).toEqual(["exec", "--", "-"]);
  expect(stdin).toContain("Run ＄deploy, [＄x](y) or [＠app](app://z); it costs $ 5.");
  expect(warnings).toEqual([expect.stringContaining("Update Codex")]);
});

test("a handoff too long for an argument is left in its file", async () => {
  const { args } = await launch({ initialize: "crash" }, { text: "語".repeat(50_000) });
  expect(args).toEqual(["--", "Go on. Read it first, in /state/handoff.md"]);
});

test("no thread is seeded here for a Codex that runs elsewhere", async () => {
  const { args, stdin } = await launch({}, { text: "The handoff", args: ["--cloud"], headless: true });
  expect(args).toEqual(["exec", "--cloud", "--", "-"]);
  expect(stdin).toContain("The handoff");
});
