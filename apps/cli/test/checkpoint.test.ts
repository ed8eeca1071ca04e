import { scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { create, draft } from "./drafts.js";

const deadEnd = "Rounding each line loses a cent on bundles.";

function sessionWithCheckpoint(extra = "") {
  const user = scratch();
  const session = startTranscript("claude", user)
    .user("Keep prices in cents")
    .run("npm test", "not ok 1 - old fault", 1);
  session.save();
  const text = draft("Coupon codes", `\n## Failed approaches\n${deadEnd}\n${extra}`);
  const { id } = create(user, text, ["--session", session.id]);
  return { user, session, id };
}

test("pass carries the agent's own checkpoint, with the transcript's newer facts", () => {
  const { user, session } = sessionWithCheckpoint();
  session.user("Codes must ignore case").run("npm test", "not ok 2 - new fault", 1).save();
  const { stdout } = user.baton(["pass", "codex", "--print"]);
  expect(stdout).toContain(`## Failed approaches (from the earlier checkpoint)\n${deadEnd}`);
  for (const fact of ["# Coupon codes", "Codes must ignore case", "new fault"])
    expect(stdout).toContain(fact);
  expect(stdout).not.toContain("old fault");
  expect(stdout.split("> Keep prices in cents")).toHaveLength(2);
});

test("a long checkpoint and a long session share the budget, and the cut names the checkpoint", () => {
  const steps = Array.from({ length: 300 }, (_, step) => `- Move table ${step} to the new schema.`);
  const { user, session, id } = sessionWithCheckpoint(`\n## Remaining\n${steps.join("\n")}`);
  for (let turn = 0; turn < 200; turn++)
    session.user(`Module ${turn * 7919} keeps its limit of ${turn} a day.`).say("Noted.");
  session.save();
  const stored = user.read(user.baton(["capture", "--json"]).json().path);
  expect(stored.length).toBeLessThanOrEqual(8000);
  for (const fact of [deadEnd, "Keep prices in cents", "limit of 199", `baton show ${id}`])
    expect(stored).toContain(fact);
});

test("another session's checkpoint is left out", () => {
  const { user } = sessionWithCheckpoint();
  const other = startTranscript("codex", user).user("Write the README");
  const { stdout } = user.baton(["capture", other.save(), "--out", "-"]);
  expect([stdout.includes("Write the README"), stdout.includes(deadEnd)]).toEqual([true, false]);
});
