import { spawnSync } from "node:child_process";
import { builtCli, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";

test("a file that is no transcript exits 2 with the cause", () => {
  const user = scratch({ git: false });
  const run = user.baton(["capture", user.write("session.jsonl", "")]);
  expect(run).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("is empty") });
});

test.each(["claude", "codex"] as const)(
  "%s: lines of 50 MB are read in under 200 MiB, and keep their ends",
  (host) => {
    const user = scratch();
    const output = `${"a line of the log\n".repeat(2_700_000)}Error: expected 409, got 500`;
    const path = startTranscript(host, user)
      .user("Fix it")
      .run("make", output)
      .run("npm test", output, 1)
      .user("Go on")
      .save();
    const probe = user.write(
      "../probe.cjs",
      'process.on("exit", () => console.error(process.resourceUsage().maxRSS));',
    );
    const args = ["--require", probe, builtCli, "capture", path, "--out", "-"];
    // A child of this large process would inherit its peak, so a small one stands between.
    const relay = `require("child_process").spawnSync(process.execPath, ${JSON.stringify(args)}, { stdio: "inherit" })`;
    const { stdout, stderr } = spawnSync(process.execPath, ["-e", relay], { ...user, encoding: "utf8" });
    for (const fact of ["Fix it", "Go on", "expected 409, got 500"]) expect(stdout).toContain(fact);
    expect(stderr).not.toContain("damaged");
    expect(Number(stderr.trim().split("\n").at(-1)) / 1024).toBeLessThan(200);
  },
);
