import { expect, test } from "vitest";
import { completeDraft } from "../../src/capture/index.js";
import { ceFormat } from "../../src/documents/formats/index.js";
import { readLoose } from "../../src/documents/freeform/index.js";
import { markHandoff, textOfRole } from "../../src/model/index.js";
import { agent, capture, documentOf, edit, inputOf, run, user } from "./session.js";
import { voices } from "./voices.js";

const delivered = (id: string) => ({ type: "handoff", id }) as const;
const from = (parents: object, id = "session-2") => ({
  parents: new Map(Object.entries(parents)),
  session: { id },
});
const first = async () =>
  (
    await capture([
      user("Add coupons.\n\n> a quoted line\n1. an item"),
      agent("Which table?"),
      user("promos"),
      edit("coupon.js"),
      agent("The cache approach deadlocks, so I reverted it."),
      { type: "tasks", tasks: ["Write docs", "Backfill"].map((title) => ({ title, status: "open" })) },
      run("npm test -- coupon", 1, "not ok 1 - ignores case"),
    ])
  ).handoff;

test("a parent's turns come first, as they were, and its state is marked as earlier", async () => {
  const parent = await first();
  const { role, text, handoff } = await capture(
    [delivered("p"), user("Codes are upper case now."), edit("cart.js")],
    from({ p: parent }),
  );
  expect(role("user")).toBe(
    `Turns 1–2 are from earlier sessions.\n\n${textOfRole(parent, "user").replace("Latest request. ", "")}\n3. Latest request:\n   > Codes are upper case now.`,
  );
  expect(handoff).toMatchObject({ parent: "p", title: parent.title });
  for (const fact of ["ignores case", "deadlocks", "Write docs", "coupon.js"]) {
    expect(handoff.sections.findLast((section) => section.text.includes(fact))?.heading).toContain(
      "(from earlier sessions)",
    );
  }
  expect(text).not.toContain("no edit is recorded");
});

test("what this session settled is not carried", async () => {
  const events = [
    delivered("p"),
    run("npm test"),
    { type: "tasks", tasks: [{ title: "Write docs", status: "done" }] },
    agent("Fixed."),
  ];
  const { role } = await capture(events, from({ p: await first() }));
  expect(role("open")).toBe("");
  expect(role("remaining")).toBe("- “Backfill”");
  expect(role("next")).toContain("the work that was handed over");
});

test("`baton resume` delivers a handoff, and is not work", async () => {
  const parent = await first();
  const resume = run("baton resume p", 0, markHandoff("p", documentOf(parent)));
  const { role, text, handoff } = await capture(
    [user("/baton resume p"), resume, user("go")],
    from({ p: parent }),
  );
  expect(handoff.parent).toBe("p");
  expect(role("user")).toMatch(/^1\. Opening request:\n {3}> Add coupons/m);
  expect(text).not.toContain("resume p");
});

test("a mark in any other command's output delivers nothing", async () => {
  const { digest } = await inputOf([user("Look at it."), run("cat notes.md", 0, markHandoff("p", "text"))]);
  expect(digest.parents).toEqual([]);
});

test("a session's own handoff is not its parent", async () => {
  const { role, handoff } = await capture(
    [user("Add coupons."), delivered("own")],
    from({ own: await first() }, "session-1"),
  );
  expect(handoff.parent).toBeUndefined();
  expect(role("user")).toBe("1. > Add coupons.");
});

test("a parent that is gone is named", async () => {
  const { text, warnings } = await capture([delivered("gone"), user("Go on with it.")]);
  expect(text).toContain("`gone`, which could not be read");
  expect(warnings).toHaveLength(1);
});

test("work that comes back does not repeat the turns that it left with", async () => {
  const before = [user("Use tabs in every file."), user("yes")];
  const away = await capture(
    [delivered("a"), user("Make it spaces."), user("yes")],
    from({ a: (await capture(before)).handoff }),
  );
  const { role } = await capture(
    [...before, delivered("b"), user("Ship it.")],
    from({ b: away.handoff }, "session-1"),
  );
  expect(role("user").match(/> .*/g)).toEqual([
    "> Use tabs in every file.",
    "> yes",
    "> Make it spaces.",
    "> yes",
    "> Ship it.",
  ]);
  expect(role("user")).toContain("Turns 3–4 are from");
});

test("`since` keeps only what followed the handoff", async () => {
  const events = [
    user("Something else entirely."),
    edit("old.js"),
    delivered("p"),
    user("Codes are upper case now."),
    edit("new.js"),
  ];
  const { text, handoff } = await capture(events, { ...from({ p: await first() }), since: "p" });
  expect(text).toMatch(/only what happened after.*upper case.*new\.js/s);
  expect(text).not.toMatch(/Something else|old\.js|Add coupons|deadlocks/);
  expect(handoff.parent).toBe("p");
});

test("a foreign handoff's judgement outlasts three hops, and is never the user's words", async () => {
  let parent = readLoose(
    "# Importer\n\n## Goal\nPort the importer.\n\n## Constraints\n- No new dependencies\n\n## Decisions\n- Streams, as files reach 2 GB\n\n## Verified\n- Tests pass\n\n## Oddities\nRow 9 is cursed.\n\n## Next steps\nWire up the CLI.\n",
  );
  for (const hop of [1, 2, 3]) {
    const { role, text } = await capture(
      [delivered("p"), edit(`${hop}.js`)],
      from({ p: parent }, `session-${hop}`),
    );
    expect([role("goal"), role("constraints"), role("decisions"), role("user"), role("verified")]).toEqual([
      "- Port the importer.",
      "- No new dependencies",
      "- Streams, as files reach 2 GB",
      "",
      "",
    ]);
    expect(text).toMatch(/Wire up the CLI.*Row 9 is cursed/s);
    parent = ceFormat.parse(text);
  }
});

test.each([
  ["varied", voices.flatMap(({ facts, language }) => (/Chinese|Japanese/.test(language) ? [] : facts))],
  [
    "numbered",
    Array.from(
      { length: 80 },
      (_, index) => `Service ${index} listens on port ${8000 + index} and nowhere else.`,
    ),
  ],
])("%s rules totalling 3,000 characters survive ten hops word for word", async (_, source) => {
  const turns = Array.from({ length: 50 }, (_, index) =>
    [source[index], source[index + 50]].join(" ").trim(),
  );
  expect(turns.join("").length).toBeGreaterThanOrEqual(3000);
  let text = "";
  for (let hop = 0; hop < 10; hop++) {
    const events = turns
      .slice(hop * 5, hop * 5 + 5)
      .flatMap((turn, index) => [
        user(turn),
        edit(`src/hop-${hop}/file-${index}.ts`),
        agent("That is in. Anything else?"),
      ]);
    const failure = run(
      `npm test -- hop-${hop}`,
      1,
      `FAIL hop-${hop}.spec.ts\nAssertionError: expected ${hop} to be 409`,
    );
    const start = hop === 0 ? [] : [delivered("p")];
    ({ text } = await capture(
      [...start, ...events, failure],
      from(hop === 0 ? {} : { p: ceFormat.parse(text) }, `session-${hop}`),
    ));
    expect(text.length).toBeLessThanOrEqual(8000);
  }
  expect(turns.filter((turn) => text.split(`> ${turn}\n`).length !== 2)).toEqual([]);
  expect(text).toContain("expected 9 to be 409");
});

const work = [
  user("Add coupons to the checkout page."),
  user("Codes are case-insensitive, as marketing asked."),
  edit("coupon.js"),
  edit("cart.js"),
  run("npm test", 1, "not ok 1 - ignores case"),
  run("baton create - <<EOF\n# Coupons\nEOF", 0, "", { outcome: "unknown" }),
];

test("a draft stays whole, and gains the facts that it lacks", async () => {
  const draft = readLoose(
    "# Coupons\n\n## Constraints\nCodes are case-insensitive, as marketing asked.\n\n## Next action\nFix `coupon.js`.\n",
  );
  const { handoff } = completeDraft(draft, await inputOf(work));
  expect(handoff.sections.slice(0, draft.sections.length)).toEqual(draft.sections);
  expect(handoff).toMatchObject({ title: "Coupons", source: { kind: "draft", sessionId: "session-1" } });
  expect(textOfRole(handoff, "user")).toBe("1. Opening request:\n   > Add coupons to the checkout page.");
  expect(textOfRole(handoff, "files")).toBe("- Edited: `cart.js`");
  expect(textOfRole(handoff, "open")).toContain("ignores case");
  expect(textOfRole(handoff, "next")).toBe("Fix `coupon.js`.");
});

test("a draft that uses up the budget still gains the user's words", async () => {
  const draft = readLoose(`# Coupons\n\n## Decisions\n${"- We chose this over that.\n".repeat(400)}`);
  const { handoff, warnings } = completeDraft(draft, await inputOf(work));
  expect(handoff.sections.slice(0, draft.sections.length)).toEqual(draft.sections);
  expect(textOfRole(handoff, "user")).toMatch(/checkout page.*case-insensitive/s);
  expect(warnings.join()).toContain("over the budget");
});

test("a rule that only a draft quotes reaches the next hop", async () => {
  const draft = readLoose("# Coupons\n\n## Notes\nCodes are case-insensitive, as marketing asked.\n");
  const { handoff } = completeDraft(draft, await inputOf(work));
  const { text } = await capture([delivered("p"), user("Go on with it.")], from({ p: handoff }));
  expect(text).toContain("as marketing asked");
  expect(text).not.toContain("Cut to fit");
});

test("what happened since a handoff keeps that handoff's title", async () => {
  const parent = await first();
  const events = [delivered("p"), user("Tax is 19 percent, on top of the net price.")];
  const { handoff } = await capture(events, { ...from({ p: parent }), since: "p" });
  expect(handoff.title).toBe(parent.title);
  expect(handoff.summary).toMatch(/net price\.”$/);
});
