import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { sourceId, sourceThreadWithHandoff } from "@baton-handoff/test-support/source-thread";
import { expect, test } from "vitest";

test("with no Codex, the validated packet is printed", async () => {
  const { user, id } = await sourceThreadWithHandoff();
  const git = user.git("--exec-path");
  const { status, stdout, stderr } = user.baton(["codex", "handoff", id], { env: { PATH: git } });
  expect(status).toBe(1);
  expect(stderr).toContain("Codex is not installed");
  expect(stdout).toMatch(/^HANDOFF UNVERIFIED.*# Codex Context/s);
  const text = stdout.slice(stdout.indexOf("# Codex Context Handoff"));
  expect((await libraryFor(user).validate([{ text }], { format: "codex" }))[0].errors).toEqual([]);
});

test("the exit status is 1 unless the thread is verified and an archival that was asked for is confirmed", async () => {
  const { user, codex, id, made } = await sourceThreadWithHandoff({
    faults: { "thread/section/move": "ignore" },
  });
  const handoff = (...flags: string[]) => user.baton(["codex", "handoff", id, ...flags]);
  expect(handoff()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^HANDOFF MOBILE VISIBILITY/) });
  codex.set({ faults: { "thread/archive": "ignore" } });
  expect(handoff("--archive")).toMatchObject({ status: 1, stdout: expect.stringContaining("Not archived") });
  expect(user.baton(["codex", "archive", sourceId, "--wait"]).status).toBe(1);
  expect(handoff("--another", "--no-archive", "--requested").status).toBe(0);
  expect(made()).toHaveLength(2);
});

test("without Codex, install exits 2 and uninstall has nothing to change", () => {
  const user = scratch({ git: false });
  const run = (...args: string[]) => user.baton(args, { env: { PATH: "" } });
  expect(run("install", "codex")).toMatchObject({ status: 2, stderr: expect.stringContaining("--out DIR") });
  expect(run("uninstall", "codex").stdout).toContain("nothing to change");
});

test("the decision commands take every flag, and refuse ones that contradict each other", () => {
  const { baton } = scratch({ git: false });
  const decide = (line: string) => baton(["codex", ...line.split(" "), "--json"]);
  const plan =
    "archive-plan --destination-verified --destination-discoverable --packet-available --source-thread-id t --source-host-id h --goal-status active";
  const able = "--api-available --confirmation-available";
  expect(decide(`${plan} ${able} --authorized`).json()).toMatchObject({
    decision: "archive-ready",
    archive: true,
  });
  expect(decide(`${plan} --already-archived`).json().decision).toBe("archive-confirmed");
  const unsafe = decide(`${plan} ${able} --standing-preference --unsafe build --unsafe upload`);
  expect([unsafe.status, unsafe.json().blockers]).toEqual([0, ["unsafe: build", "unsafe: upload"]]);

  const result = "archive-result --goal-status none";
  expect(decide(`${result} --destination-verified --archive-confirmed`).json().decision).toBe(
    "archive-confirmed",
  );
  expect(decide(`${result} --destination-regression --failure busy`).json().decision).toBe(
    "archive-prohibited",
  );
  expect(decide(`${result} --archive-confirmed --failure busy`).status).toBe(2);
  expect(decide(`${plan} --destination-regression`).status).toBe(2);
  expect(decide("archive-plan --destination-verified").status).toBe(2);
});
