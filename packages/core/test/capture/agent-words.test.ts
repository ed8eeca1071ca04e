import { describe, expect, test } from "vitest";
import { agent, capture, edit, run, user } from "./session.js";

const ask = user("Review the cart module.");
const finished = { session: { ending: "finished" as const } };
const findings = Array.from(
  { length: 11 },
  (_, index) => `${index + 1}. **Finding ${index + 1}** is in src/part${index}.ts`,
);
const report = `The review found these problems.\n\n${findings.join("\n")}`;
const tasks = (count: number) => ({
  type: "tasks",
  tasks: Array.from({ length: count }, (_, index) => ({ title: `Fix claim ${index}`, status: "open" })),
});

describe("the closing words", () => {
  test("of a report that ends on a list or a rule are its opening", async () => {
    const { role, text } = await capture([ask, agent(`${report}\n\n──────────`)], finished);
    expect(role("next")).toContain("begins: “The review found these problems.”");
    expect(text).not.toContain("───");
  });

  test.each([
    ["`git status` shows `?? a.js` now.", false],
    ["Why did it fail?\nThe key was stale.", false],
    ["Which store?\n1. Redis\n2. Postgres\n\nLet me know.", true],
    ["Two things to settle:\n1. Keep the old route?\n2. Bump the version?", true],
  ])("%j are a question: %s", async (message, asks) => {
    expect((await capture([ask, agent(message)], finished)).role("questions") !== "").toBe(asks);
  });

  test("are a question while the question tool waits, but not once the agent went on", async () => {
    const waiting = { session: { ending: "mid-turn" as const } };
    const events = [ask, agent("Which store should I use?")];
    expect((await capture(events, waiting)).role("next")).toContain("Put it to the user");
    expect((await capture([...events, edit("a.js")], waiting)).role("questions")).toBe("");
  });
});

test("a turn that was cut off keeps the message that its request answers", async () => {
  const { text } = await capture([
    ask,
    agent(report),
    user("fix all of them"),
    agent("Starting."),
    user("also keep the old route"),
    edit("a.js"),
  ]);
  expect(findings.filter((finding) => !text.includes(finding))).toEqual([]);
});

test.each(["7", "option 7 please", "7 looks like the one to start with"])(
  "the reply %j carries the option that it picks",
  async (reply) => {
    const { role } = await capture([ask, agent(`${report}\n\nWhich one first?`), user(reply)]);
    expect(role("user")).toContain("After the agent's “7. Finding 7 is in src/part6.ts”");
  },
);

test("an old message keeps what the agent found, and loses what it was about to do", async () => {
  const { text } = await capture([
    ask,
    agent("Let me look at how the totals are computed in this module."),
    agent("The **discount** is applied twice, once in each helper. Let me check the callers:"),
    ...Array.from({ length: 500 }, (_, index) => edit(`part-${index % 2}.js`)),
  ]);
  expect(text).toMatch(/out of date\)\n+- “The discount is applied twice, once in each helper.”\n/);
  expect(text).not.toContain("Let me");
});

describe("a compaction summary", () => {
  const summaryOf = (quote: string) => ({
    type: "compaction",
    summary: `1. Errors and fixes:\n   - The base commit was empty.\n2. All user messages:\n   - "${quote}"\n3. Pending Tasks:\n   - Commit the fix.`,
  });
  const after = [run("git commit -am Fix"), agent("Committed.")];

  test("is left out when the transcript has all that it sums up", async () => {
    const { text } = await capture([ask, summaryOf("Review the cart module."), ...after], finished);
    expect(text).not.toContain("base commit");
  });

  test("stands in for turns that are lost, without the to-do list that the work overtook", async () => {
    const { text } = await capture([ask, summaryOf("It crashes whenever I start it"), ...after], finished);
    expect(text).toContain("The base commit was empty.");
    expect(text).not.toContain("Commit the fix");
  });

  test("of the turn that was cut off is kept whole", async () => {
    expect((await capture([ask, summaryOf("Review the cart module.")])).text).toContain("Commit the fix");
  });
});

describe("an approved plan", () => {
  const steps = Array.from(
    { length: 6 },
    (_, index) => `## Step ${index}\n${"Here is a detail of it. ".repeat(40)}`,
  );
  const opening = [
    { type: "plan", text: `# Plan: Tree view for the context tab\n${steps.join("\n")}`, approved: true },
    user("Implement the plan.", { via: "plan-approval" }),
    edit("tree.tsx"),
  ];

  test("names the work that opens with it, and is what to carry on with", async () => {
    const { handoff, role } = await capture(opening);
    expect(handoff.title).toBe("Tree view for the context tab");
    expect(role("next")).toContain("carry on with the approved plan");
  });

  test("shrinks to its outline once it has been worked through, when room is short", async () => {
    const talk = Array.from({ length: 40 }, (_, index) =>
      user(
        `Keep ${(index * 7919).toString(36)} apart from ${(index * 104_729).toString(36)}, as the warehouse asked for that last spring.`,
      ),
    );
    const { role } = await capture([...talk, ...opening, agent("Done.")], finished);
    expect(role("decisions")).toContain("1 file changed after it");
    expect(role("decisions").match(/## Step/g)).toHaveLength(6);
    expect(role("decisions").length).toBeLessThan((await capture(opening)).role("decisions").length * 0.7);
  });
});

test("a task list that the user has long left behind is not the next action", async () => {
  const later = ["Now the logo.", "And the footer.", "Then the favicon."].map((text) => user(text));
  const { role, text } = await capture([ask, tasks(2), ...later, agent("Done.")], finished);
  expect(role("next")).not.toContain("Fix claim");
  expect(text).toContain("## Open tasks (not updated for several turns)\n");
});

test("a slight opening does not name a large job alone", async () => {
  const { handoff } = await capture([user("can you look at review.md"), user("Fix each claim."), tasks(17)]);
  expect(handoff.title).toBe("look at review.md, then a list of 17 tasks");
});

test("a request that was only acknowledged is still to do", async () => {
  const events = [ask, edit("a.js"), user("Fix the 409 case next."), agent("Looking at it now.")];
  expect((await capture(events, finished)).role("next")).toContain("work that is still to do");
  const done = events.toSpliced(3, 0, edit("b.js"));
  expect((await capture(done, finished)).role("next")).toContain("Do not redo what is done");
});
