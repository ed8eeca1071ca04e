// What a capture says in its own voice is true, or absent.
import { describe, expect, test } from "vitest";
import { agent, call, capture, edit, notice, run, user } from "./session.js";

const ask = user("Add gift cards to the checkout.");
const commit = run("git commit -am Cards", 0, "[cards 1a2b3c4] Cards");
const tasks = { type: "tasks", tasks: [{ title: "Add the table", status: "active" }] };

describe("the branch and commit", () => {
  const session = { branch: "old", commit: "a".repeat(40) };

  test.each([
    [[run("git checkout main && git branch -D old", 1, "Switched to branch 'main'\nerror")], "main"],
    [[run("git status -sb", 0, "## release-1.2...origin/release-1.2 [gone]")], "release-1.2"],
    [[commit], "cards"],
    [[run("git switch -c quiet")], "quiet"],
    [[run("git checkout -q main")], undefined],
    [[run("git -C ../other status", 0, "On branch other")], "old"],
    [[run("cat notes.md", 0, "On branch other")], "old"],
  ])("after %j are on %s", async (steps, branch) => {
    const { handoff } = await capture([ask, ...steps], { session });
    expect(handoff.workspace.branch).toBe(branch);
    expect(handoff.workspace.head).toBe(branch === "old" ? session.commit : undefined);
  });

  test("leave out the commit that the session has moved on from", async () => {
    const { handoff } = await capture([ask, run("git pull")], { session });
    expect([handoff.workspace.branch, handoff.workspace.head]).toEqual(["old", undefined]);
  });

  test("are not those of a scratch repository", async () => {
    const scratch = run("cd /tmp/try && git init && git commit -m first", 0, "[main 9f8e7d6] first");
    expect((await capture([ask, scratch])).role("done")).toBe("");
  });
});

describe("nothing is called failing", () => {
  const failure = run("npm test", 1, "not ok 1 - spends in parts");

  test.each([
    [[run("git stash && npm test; git stash pop", 1, "not ok 1 - spends in parts")]],
    [[run("git stash"), failure, run("git stash pop")]],
    [[run("./probe.sh", 1, "no such host"), edit("card.ts"), run("npm test")]],
  ])("after %j", async (steps) => {
    expect((await capture([ask, edit("card.ts"), ...steps])).text).not.toContain("## Failing");
  });

  test("unless it failed before the work was put aside", async () => {
    const { text } = await capture([ask, failure, run("git stash && git pull && git stash pop")]);
    expect(text).toContain("## Failing when last run");
  });

  test("for a line that reports a pass", async () => {
    const output = "(pass) fails on a missing card\n(fail) spends in parts\n[  OK  ] rejects an invalid code";
    const { role } = await capture([ask, run("bun test", 1, output)]);
    expect(role("open")).toContain("exited 1: `(fail) spends in parts`\n");
  });
});

test("tasks are not said to be in progress once a commit has followed the list", async () => {
  expect((await capture([ask, tasks, edit("card.ts")])).role("remaining")).toContain("(in progress)");
  const { text, role } = await capture([ask, tasks, edit("card.ts"), commit]);
  expect(text).toContain("## Open tasks (as last listed: later steps may have done some)");
  expect(role("remaining")).toBe("- “Add the table”");
});

test("the title leaves work that was committed", async () => {
  const later = [user("6"), agent("That is the rounding bug."), user("ok do it"), edit("src/round.ts")];
  const { handoff } = await capture([ask, edit("card.ts"), commit, agent("Committed."), ...later]);
  expect(handoff.title).toBe("Changes to round.ts");
});

test("feedback on a declined step is acted on, and is no interruption", async () => {
  const feedback = user("Call it a voucher.", { via: "rejection", about: "the plan" });
  const { text, role } = await capture([ask, feedback], { session: { ending: "interrupted" } });
  expect(role("next")).toContain("act on their words in the latest request (turn 2)");
  expect(text).not.toContain("interrupted");
});

test("a subagent's thread carries on with its own order", async () => {
  const events = [ask, notice("agent", "Review the change. Edit nothing."), run("git diff")];
  expect((await capture(events, { session: { automated: true } })).role("next")).toContain("not the user's");
  expect((await capture(events)).role("next")).toContain("carry on with the request");
});

test("a transcript that begins after a compaction says so", async () => {
  const { text } = await capture([{ type: "compaction", summary: "Cards were planned." }, ask]);
  expect(text).toContain("The transcript begins after a compaction.");
});

test("a failed edit is told only while the agent may try it again", async () => {
  const slip = call("Edit", { path: "gone.ts" }, "No such file", { kind: "event", outcome: "failed" });
  expect((await capture([ask, slip])).text).toContain("gone.ts");
  expect((await capture([ask, slip], { session: { ending: "finished" } })).text).not.toContain("gone.ts");
});

test("a file that was not there is not said to be read", async () => {
  const { text } = await capture([
    ask,
    run("cat gone.ts; true", 0, "cat: gone.ts: No such file or directory"),
  ]);
  expect(text).not.toMatch(/(?:Read|searched:) `gone/);
});

test("lines of an edit that were not neighbours are set apart", async () => {
  const change = { removed: "keep();", added: "open();\nkeep();\nclose();\nlog();" };
  expect((await capture([ask, edit("card.ts", "edited", { change })])).text).toContain(
    "added `open(); … close(); ⏎ log();`",
  );
});

test.each([
  `for f in *.md; do area=$(grep "^area:" "$f" | cut -c6-); done`,
  `gh api repos/a/b/issues/1/comments -f body='It'\\''s done\nAlso fixed the docs'`,
  "tracker close 412",
])("%s leaves no command in use", async (command) => {
  const edits = Array.from({ length: 200 }, (_, index) => edit(`part-${index}.ts`));
  expect((await capture([ask, run(command), ...edits], { budget: 3000 })).text).not.toContain("- Commands:");
});

test.each([
  [[run("git restore card.ts"), agent("Now fix the docs.")]],
  [[agent("That is why your command did not work without a token.")]],
])("%j is no dead end", async (steps) => {
  expect((await capture([ask, ...steps, edit("docs.md")])).role("failed")).toBe("");
});

test.each([
  'Why is <baton-handoff id="x"> printed twice? Never touch the ledger.',
  'Why is <baton-handoff id="x"> printed? Never touch the ledger.\n<baton-handoff id="y">\nOld.\n</baton-handoff>',
])("a user who speaks of Baton's mark loses no words: %j", async (words) => {
  const { role } = await capture([ask, user(words)]);
  expect(role("user")).toContain("Never touch the ledger.");
  expect(role("user")).not.toContain("Old.");
});

describe("commits", () => {
  const second = run("git commit -am Form", 0, "[cards 5d6e7f8] Form");

  test.each(["git reset HEAD~", "git reset --soft HEAD^", "git reset --hard 1a2b3c4"])(
    "leave out what %s took off the branch",
    async (command) => {
      expect((await capture([ask, commit, second, run(command)])).role("done")).toBe("- `1a2b3c4` “Cards”");
    },
  );

  test("say which other repository they are in", async () => {
    const { role } = await capture([ask, { ...commit, cwd: "/work/docs" }]);
    expect(role("done")).toContain("“Cards” in `/work/docs`");
  });
});

test.each([
  "error: unrecognized subcommand 'bun'",
  'stats.go:9:2: "time" imported and not used',
  "2 issues:",
])("a piped check that printed %s has failed", async (output) => {
  expect((await capture([ask, run("make check | tail", 0, output)])).text).toContain("## Failing");
});

test("tests that a commit's hook ran are not denied, and the compiler's error is the cause", async () => {
  const noise = ["A", "B", "C"].map((name) => `error: item ${name.repeat(9)} failed`).join("\n");
  const hook = run("git commit -am Cards", 1, `${noise}\n12 passed\ncard.ts(3,1): error TS18046: unknown`);
  const { text, role } = await capture([ask, run("npm test"), edit("card.ts"), hook]);
  expect(text).not.toContain("no test has run");
  expect(role("open")).toContain("TS18046");
});

test("a subagent's report is told once, and ends the agent's wait for it", async () => {
  const wait = call("wait", {}, "The ledger is late.", { kind: "subagent" });
  const { text } = await capture([ask, wait, notice("agent", "The ledger is late.")]);
  expect(text.split("The ledger is late.")).toHaveLength(2);
  const waiting = await capture([ask, agent("Waiting for the review."), notice("agent", "All clear.")]);
  expect(waiting.role("next")).not.toContain("Waiting");
});

test("the title leaves a question that was answered", async () => {
  const question = user("Which of the findings still apply to the cart?");
  const events = [ask, agent("Done."), question, agent("Two do."), user("Do all of them"), edit("cart.ts")];
  expect((await capture(events)).handoff.title).toBe("Changes to cart.ts");
});

test("a plan is not called unapproved once work on it has begun, on a later hop either", async () => {
  const planned = [ask, { type: "plan", text: "# Cards\n- Add the table.", approved: false }];
  expect((await capture(planned)).text).toContain("not approved");
  const first = await capture([...planned, user("Sounds right."), edit("card.ts")]);
  const parents = new Map([["p", first.handoff]]);
  const second = await capture([{ type: "handoff", id: "p" }], { parents, session: { id: "session-2" } });
  for (const { text } of [first, second]) expect(text).toMatch(/work on it has begun\).*Add the table/s);
});

test("the files that a search found are named when its output is cut", async () => {
  const search = run("rg -n redeem", 0, "src/cards/redeem.ts:3:redeem()\nsrc/cards/redeem.ts:9:redeem()");
  const edits = Array.from({ length: 200 }, (_, index) => edit(`part-${index % 3}.ts`));
  const { text } = await capture([ask, search, ...edits], { budget: 3000 });
  expect(text).toContain("Files that the last searches found: `src/cards/redeem.ts`");
});

test("an error that passing tests print is no failure", async () => {
  const { text } = await capture([ask, run("bun test | tail", 0, "error: item 3 failed\n 12 pass\n 0 fail")]);
  expect(text).not.toMatch(/Failing|failures/);
});

test("another worktree is not where the work is once the session has come back", async () => {
  const away = [run("npm test", 0, "", { cwd: "/work/review" }), edit("/work/review/card.ts")];
  const back = ["git stash", "git fetch", "git rebase main"].map((command) => run(command));
  expect((await capture([ask, ...away])).text).toContain("The latest work was not");
  expect((await capture([ask, ...away, ...back])).text).not.toContain("The latest work was not");
});

test.each([
  ["busted spec/cards", true],
  ["git add notes.md", false],
])("after a further request, the failure of %s stands: %s", async (command, stands) => {
  const { text } = await capture([
    ask,
    run(command, 1, "it went wrong"),
    agent("That failed."),
    user("Go on."),
  ]);
  expect(text.includes("## Failing")).toBe(stands);
});
