// The files in fixtures/stored/captures-1 were written by the first release. They are never edited.
import { join } from "node:path";
import { fixtures, scratch } from "@baton-handoff/test-support";
import { startTranscript } from "@baton-handoff/test-support/transcripts";
import { expect, test } from "vitest";
import { capture } from "./operations.js";

/** The capture of a session that began from a frozen one. */
async function nextHop(name: string, work = (session) => session) {
  const user = scratch();
  const path = join(fixtures, "stored/captures-1", `${name}.md`);
  const session = startTranscript("codex", { ...user, number: 99 }).user(`[Baton handoff ${path}] Carry on.`);
  return (await capture(user, work(session.user("Now the invoice.")).usageLimit().save())).text;
}

const giftCards = [
  "> Add gift cards to the checkout.",
  "After the agent's “Shall the balance live in Redis or in Postgres?”:\n   > Postgres",
  "Answering “Do cards expire?”:\n   > After two years",
  "> カードの番号は平文で保存しないでください。",
  "2. Redeem a card in parts.",
  "deadlocks under two workers",
  "`npm test -- cards` exited 1: `not ok 1 - keeps the rest of a balance`",
  "“Redeem a card in parts”",
  "`cards.js`",
];

test.each([
  ["cut-off", giftCards, ["Since then", "tax.js", "notes.txt", "First run"]],
  ["second-hop", [...giftCards, "Turns 1–6 are from", "`refund.js`"], ["No test run", "notes.txt"]],
  ["research", ["> Why does the pool leak? Change nothing."], ["pool.go", "wait for"]],
  ["cut-to-fit", ["2. > Never translate a brand name.", "153. Latest request"], ["152 turns"]],
  [
    "with-checkpoint",
    ["Add coupon codes to the cart.", "Do not change the price table.", "loses a cent", "must ignore case"],
    ["Changed: `cart.js`", "turn 2)"],
  ],
])("the released capture %s carries through a hop", async (name, kept, dropped) => {
  const text = await nextHop(name);
  expect(kept.filter((fact) => !text.includes(fact))).toEqual([]);
  expect(dropped.filter((fact) => text.includes(fact))).toEqual([]);
});

test("a released capture's failure and task are settled by the next session", async () => {
  const text = await nextHop("cut-off", (session) =>
    session.run("npm test", "# pass 3").tasks([{ title: "Redeem a card in parts", status: "completed" }]),
  );
  expect(text).not.toMatch(/keeps the rest of a balance|## Remaining/);
});
