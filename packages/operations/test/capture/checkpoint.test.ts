import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { capture, draft, printed } from "./operations.js";

const deadEnd = "Rounding each line loses a cent on bundles.";

async function sessionWithCheckpoint(extra = "") {
  const user = scratch();
  const session = startTranscript("claude", user)
    .user("Keep prices in cents")
    .run("npm test", "not ok 1 - old fault", 1);
  session.save();
  const text = draft(`\n## Failed approaches\n${deadEnd}\n${extra}`);
  const { id } = await libraryFor(user).create({ draft: { text }, session: session.id });
  return { user, session, id };
}

test("pass carries the agent's own checkpoint, with the transcript's newer facts", async () => {
  const { user, session } = await sessionWithCheckpoint();
  session.user("Codes must ignore case").run("npm test", "not ok 2 - new fault", 1).save();
  const text = await printed(user, "codex");
  expect(text).toContain(`## Failed approaches (from the earlier checkpoint)\n${deadEnd}`);
  for (const fact of ["# Coupon codes", "Codes must ignore case", "new fault"]) expect(text).toContain(fact);
  expect(/## Failing[^#]*/.exec(text)?.[0]).not.toContain("old fault");
  expect(text.split("> Keep prices in cents")).toHaveLength(2);
});

test("a long checkpoint and a long session share the budget, and the cut names the checkpoint", async () => {
  const steps = Array.from({ length: 300 }, (_, step) => `- Move table ${step} to the new schema.`);
  const { user, session, id } = await sessionWithCheckpoint(`\n## Remaining\n${steps.join("\n")}`);
  for (let turn = 0; turn < 200; turn++)
    session.user(`Module ${turn * 7919} keeps its limit of ${turn} a day.`).say("Noted.");
  session.save();
  const { text: stored } = await capture(user);
  expect(stored.length).toBeLessThanOrEqual(8000);
  for (const fact of [deadEnd, "Keep prices in cents", "limit of 199", `baton show ${id}`])
    expect(stored).toContain(fact);
});

test("another session's checkpoint is left out", async () => {
  const { user } = await sessionWithCheckpoint();
  const other = startTranscript("codex", user).user("Write the README");
  const { text } = await capture(user, other.save());
  expect([text.includes("Write the README"), text.includes(deadEnd)]).toEqual([true, false]);
});
