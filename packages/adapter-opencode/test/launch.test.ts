import { chmodSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { describe, expect, test } from "vitest";
import { opencodeLauncher } from "../src/launch.js";

/** Starts a stand-in that only knows its version. The real hosts' tests show that the command lines work. */
function withVersion(version: string) {
  const user = scratch({ git: false });
  const program = user.write(join(user.home, "opencode"), `#!/bin/sh\necho ${version}\n`);
  chmodSync(program, 0o755);
  const start = (fields = {}, env = {}) =>
    opencodeLauncher.start({
      cwd: user.cwd,
      env: { ...user.env, ...env },
      program,
      args: [],
      headless: false,
      ...fields,
    });
  return { ...user, start };
}

describe.skipIf(process.platform === "win32")("a start", () => {
  test("of 1.x adds Baton's plugin to the user's own, and does without it where it cannot", async () => {
    const { start } = withVersion("1.19.5");
    const own = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "m", plugin: ["mine"] }) };
    const { args, env } = await start({ prompt: "Ask @team" }, own);
    expect(args).toEqual(["--prompt=Ask @team "]);
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
      model: "m",
      plugin: ["mine", expect.stringMatching(/^file:/)],
    });
    const pure = await start({ args: ["--pure"], resumeSession: "ses_a", prompt: "Go on." });
    expect(pure.args).toEqual(["--pure", "--session", "ses_a", "--mini", "--prompt=Go on."]);
  });

  test("of 2.x chooses the session's id, and under supervision keeps out of the background service", async () => {
    const { start } = withVersion("opencode v2.2.5");
    const { args, sessionId, stdin } = await start({ headless: true, supervised: true, prompt: "Go." });
    expect([args, stdin]).toEqual([["run", "--standalone", "--session", sessionId], "Go."]);
    expect(sessionId).toMatch(/^ses_\w{26}$/);
    expect(await start({ args: ["--continue"] })).toMatchObject({
      args: ["--continue"],
      sessionId: undefined,
    });
  });

  test("that is headless says when it will not be able to edit", async () => {
    const { start, write } = withVersion("1.19.5");
    const warnings = async (...args: string[]) => (await start({ headless: true, args })).warnings;
    expect(await warnings()).toEqual([]);
    expect(await warnings("--agent", "plan")).toHaveLength(1);
    write("opencode.json", JSON.stringify({ permission: { edit: "ask" } }));
    expect(await warnings()).toEqual([expect.stringMatching(/not be able to edit.*--auto/)]);
    expect(await warnings("--auto")).toEqual([]);
  });
});
