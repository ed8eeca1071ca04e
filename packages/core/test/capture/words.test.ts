import { describe, expect, test } from "vitest";
import { longSession } from "./long-session.js";
import { agent, capture, edit, run, user } from "./session.js";
import { voices } from "./voices.js";

const [english] = voices;
const worked = (turns: string[]) => [
  ...turns.flatMap((turn, index) => [
    user(turn),
    edit(`src/part-${index % 30}.ts`),
    agent(`Step ${index} is done. Shall I go on?`),
  ]),
  run("npm test", 1, "not ok 1 - totals add up"),
];

describe.each(voices)("a long session in $language", (voice) => {
  test.each([50, 150, 300])("keeps at least 23 of its 24 facts among %i turns", async (count) => {
    const turns = longSession(voice, count, count + Number(process.env.BATON_SEED ?? 1));
    const { text, role, handoff } = await capture(worked(turns));
    expect(turns.join("").length).toBeGreaterThan(2 * 8000);
    expect(text.length).toBeLessThanOrEqual(8000);
    expect(voice.facts.filter((fact) => !role("user").includes(fact)).length).toBeLessThanOrEqual(1);
    expect(role("open")).toContain("totals add up");
    expect(text).toMatch(/Cut to fit: .*turns.*`baton recall/);
    expect(handoff.language).toBe(voice.language);
  });
});

test("every turn is there, word for word and in order, when they fit", async () => {
  const turns = ["Fix the total.\n\n  Keep   the spacing.", "ok", "ok", "Then add coupons."];
  const { role, text } = await capture(turns.map((turn) => user(turn)));
  expect(role("user")).toBe(
    "1. Opening request:\n   > Fix the total.\n   >\n   >   Keep   the spacing.\n2. > ok\n3. > ok\n4. Latest request:\n   > Then add coupons.",
  );
  expect(text).not.toContain("Cut to fit");
});

test("a long request keeps its start and its end", async () => {
  const middle = Array.from(
    { length: 900 },
    (_, index) => `Paragraph ${index} describes screen ${index}.`,
  ).join(" ");
  const { role } = await capture([
    user(`Redesign the landing page. ${middle} Do it without changing the concept`),
  ]);
  expect(role("user")).toMatch(/Redesign the landing page\..*\[…\].*without changing the concept$/s);
});

test.each([2500, 3000, 4000, 5000])(
  "a turn is not kept while a later one on its subject is cut (%i)",
  async (budget) => {
    const turns = longSession(english, 200, 3);
    turns.splice(20, 0, "Session tokens belong in Memcached, sharded across seventeen regional clusters.");
    turns.splice(120, 0, "ok, not Memcached then");
    const { role } = await capture(worked(turns), { budget });
    expect(role("user")).toContain("not Memcached then");
  },
);

test("two rules that differ only in a number both stay", async () => {
  const turns = longSession(english, 300, 4);
  turns.splice(10, 0, "hands off migrations/0042");
  turns.splice(90, 0, "hands off migrations/0057");
  const { role } = await capture(worked(turns));
  expect(role("user")).toMatch(/0042.*0057/s);
});

test("thousands of numbered nudges leave one, and the count of the rest", async () => {
  const nudges = Array.from({ length: 5000 }, (_, index) => user(`ok, continue with batch ${index}`));
  const { role, text } = await capture([
    user("Port the importer."),
    ...nudges.slice(0, 9),
    user("CSV files are Latin-1."),
    ...nudges.slice(9),
  ]);
  expect(role("user").match(/^\d+\./gm)).toEqual(["1.", "11.", "5002."]);
  expect(text).toContain("4,999 of the user's 5,002 turns");
});

test("the error in a log that was just pasted outlasts the rest of the log", async () => {
  const line = (index: number) => `2026-03-04T10:00:00Z INFO request ${index} served`;
  const log = Array.from({ length: 800 }, (_, index) =>
    index === 400 ? "2026-03-04T10:00:00Z TypeError: cart is null" : line(index),
  );
  const { role } = await capture([user(`Why does this crash?\n${log.join("\n")}`)]);
  expect(role("user")).toContain("TypeError: cart is null");
  expect(role("user").length).toBeLessThan(500);
});

test("decisions and short replies say what they answer", async () => {
  const { role } = await capture([
    user("Merge the other branch in."),
    agent("I see two remotes. Which branch should I merge?"),
    user("origin/main"),
    user("Fully autonomous", { via: "answer", about: "How should I work?" }),
    user("keep the backups", { via: "rejection", about: "rm -rf backups" }),
  ]);
  expect(role("user")).toContain("Which branch should I merge?”:\n   > origin/main");
  expect(role("user")).toContain("Answering “How should I work?”:\n   > Fully autonomous");
  expect(role("user")).toContain("Declining “rm -rf backups”:\n   > keep the backups");
});

test("a budget in bytes holds for Chinese", async () => {
  const measure = (handoff: unknown) => Buffer.byteLength(JSON.stringify(handoff));
  const { handoff, role } = await capture(worked(longSession(voices[1], 300, 5)), { measure });
  expect(measure(handoff)).toBeLessThanOrEqual(8000);
  expect(voices[1].facts.filter((fact) => !role("user").includes(fact))).toEqual([]);
});
