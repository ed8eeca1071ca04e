import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { claudeAdapter } from "../../../adapter-claude/src/index.js";
import { capture, draft, printed } from "./operations.js";

/** A user with a long session, and a host to start that keeps what it was given. */
function longSession(steps = 300) {
  const user = scratch();
  const program = user.write("../bin/toy", "");
  chmodSync(program, 0o755);
  user.env.PATH = `${dirname(program)}${delimiter}${user.env.PATH}`;
  const session = startTranscript("claude", user).user("Port the importer.");
  for (let step = 0; step < steps; step++)
    session.say(`Table ${step} has a legacy column, which I will map by hand.`).run(`./port.sh ${step}`);
  session.usageLimit().save();
  const received = { text: "" };
  const prepare = async ({ text }) => {
    received.text = text;
    return { command: program, args: [], warnings: [] };
  };
  const adapters = [claudeAdapter(), { name: "toy", deliver: { kind: "launch", program: "toy", prepare } }];
  const baton = libraryFor(user, { adapters });
  return {
    user,
    baton,
    received,
    pass: (options) => baton.pass({ host: "toy", source: session.id, ...options }),
  };
}

test("a launch gets and stores up to 32,000 characters, and the rest keep 8,000", async () => {
  const { user, received, pass } = longSession();
  const { path, id } = await pass({ headless: true });
  for (const { length } of [received.text, user.read(path)])
    expect(length > 15_000 && length <= 32_000).toBe(true);
  for (const shown of [await pass({ print: true }), await pass({ print: true, source: id })]) {
    expect(shown.text.length).toBeLessThanOrEqual(8000);
    expect(shown.text).toContain("./port.sh 299");
    expect(shown.warnings.join()).toContain("A launch would send more");
  }
  expect((await capture(user)).text.length).toBeLessThanOrEqual(8000);
});

test("a budget that the user chose governs a launch, even at the usual size", async () => {
  const { baton, received, pass } = longSession();
  await pass({ headless: true, budget: 5000 });
  expect(received.text.length).toBeLessThanOrEqual(5000);
  await baton.changeConfig("budget", ["8000"]);
  await pass({ headless: true });
  expect(received.text.length).toBeLessThanOrEqual(8000);
  expect((await pass({ print: true })).warnings.join()).not.toContain("A launch");
});

test("a small session stays small, with no word of a larger launch", async () => {
  const { received, pass } = longSession(2);
  expect((await pass({ print: true })).warnings.join()).not.toContain("A launch");
  await pass({ headless: true });
  expect(received.text.length).toBeLessThan(1500);
});

test("a delivery orders the rules that the successor does not load, and ends on how to recall", async () => {
  const user = scratch();
  user.write("CLAUDE.md", "Prices are integer cents.\n");
  const source = startTranscript("claude", user).user("Fix the total.").usageLimit().save();
  const text = await printed(user, "codex", { source });
  expect(text).toContain("Read `CLAUDE.md` first");
  expect(text).toMatch(/More: `baton recall shop-\w+\/fix-total KEYWORDS`.*\n<\/baton-handoff>/);
  expect(await printed(user, "claude", { source })).not.toContain("Read `CLAUDE.md`");
});

test("a capture has one next action: the agent's own, until the work moves on", async () => {
  const user = scratch();
  const session = startTranscript("claude", user).user("Add coupons.").edit("cart.js");
  session.save();
  await libraryFor(user).create({ draft: { text: draft() }, session: session.id });
  const nextActions = async () => (await capture(user, session.id)).text.match(/^## Next action.*\n.*/gm);
  expect(await nextActions()).toEqual([expect.stringContaining("upper-case the code")]);
  const timestamp = new Date(Date.now() + 60_000).toISOString();
  session.message("user", "Now the invoice.", { timestamp }).save();
  expect(await nextActions()).toEqual([expect.stringContaining("carry on with the")]);
});
