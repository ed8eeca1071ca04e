import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { findProgram } from "@baton-handoff/core/internal/system";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { create } from "./drafts.js";

const hasScript = process.platform === "linux" && findProgram("script", process.env) !== undefined;

test.runIf(hasScript)("slow work shows progress on a terminal, and clears it before the result", async () => {
  const user = scratch();
  const { id } = create(user);
  const waits = `#!/bin/sh\nuntil [ -e "$HOME/go" ]; do sleep 0.1; done\nexec "${findProgram("git", user.env)}" "$@"`;
  const slowGit = user.write("../bin/git", waits);
  chmodSync(slowGit, 0o755);
  const env = { ...user.env, NO_COLOR: "1", PATH: dirname(slowGit) + delimiter + user.env.PATH };
  const line = `"${process.execPath}" "${builtCli}" verify ${id}`;
  const terminal = spawn("script", ["-qec", line, "/dev/null"], { cwd: user.cwd, env });
  let screen = "";
  terminal.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
    if (screen.includes("Working…")) user.write("../home/go", "");
  });
  await once(terminal, "close");
  expect(screen).toMatch(/^(?:\rWorking… \d+ s)+\r +\rHANDOFF VERIFIED/);
});
