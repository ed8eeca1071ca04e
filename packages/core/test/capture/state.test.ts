import { describe, expect, test } from "vitest";
import { completeDraft, lastTestRun, sessionFiles } from "../../src/capture/index.js";
import { agent, capture, edit, inputOf, run, user } from "./session.js";

const ask = user("Fix the cart total.");
const finished = { session: { ending: "finished" as const } };
const during = Date.parse("2026-03-04T10:30:00Z");
const treeWith = (...changes: [string, string, number?][]) => ({
  root: "/work/shop",
  git: true,
  identity: { cwd: "/work/shop", branch: "main" },
  changes: changes.map(([path, state, modifiedAt = during]) => ({ path, state, modifiedAt, hash: "0" })),
});

describe("the next action", () => {
  test("of a turn that was cut off starts from the failure, after the last steps", async () => {
    const { role, text, handoff } = await capture([
      ask,
      edit("a.js"),
      edit("b.js", "created"),
      agent("One to go."),
      run("npm test", 1, "not ok 1"),
    ]);
    expect(role("next")).toMatch(/cut off: carry on with the request, starting from the failing `npm test`/);
    expect(text).toContain("- Edited `a.js`\n- Created `b.js`\n- Said: “One to go.”\n- `npm test` exited 1");
    expect(handoff.status).toBe("in_progress");
  });

  test("of a finished turn is to wait, not to do the last request again", async () => {
    const { role } = await capture(
      [ask, user("commit"), run("git commit -m x"), agent("Committed.")],
      finished,
    );
    expect(role("next")).toMatch(/Do not redo.*wait.*“Committed.”/s);
  });

  test("of a finished turn with open tasks is the one in progress", async () => {
    const tasks = [
      { title: "Fix total", status: "done" },
      { title: "Write docs", status: "open", description: "README.md:12" },
      { title: "Add shipping", status: "active" },
    ];
    const { role } = await capture([ask, { type: "tasks", tasks }, agent("Stopping here.")], finished);
    expect(role("next")).toContain("the open task “Add shipping”");
    expect(role("remaining")).toBe("- “Add shipping” (in progress)\n- “Write docs”: “README.md:12”");
    expect(role("done")).toBe("- “Fix total”");
  });

  test.each(["Shall I push?", "Which one?\n1. Redis\n2. Postgres", "要我推送吗？", "どちらにしますか。"])(
    "after %j is to ask the user",
    async (question) => {
      const { role, handoff } = await capture([ask, agent(`Done.\n\n${question}`)], finished);
      expect(role("next")).toContain("Put it to the user");
      expect(role("questions")).toContain(question.split("\n")[0]);
      expect(handoff.status).toBe("blocked");
    },
  );

  test("after an interruption is to ask", async () => {
    expect((await capture([ask], { session: { ending: "interrupted" } })).role("next")).toContain("Ask them");
  });

  test("of the turn that runs Baton is not to hand off again", async () => {
    const pass = run('node "/opt/my plugin/baton.mjs" pass codex', 0, "", { outcome: "unknown" });
    const { role, text } = await capture([ask, edit("a.js"), user("/baton:handoff"), pass], {
      session: { ending: "mid-turn" },
    });
    expect(role("next")).toContain("do not make another");
    expect(text).not.toMatch(/baton\.mjs|\/baton:/);
  });

  test("holds back a plan that was not approved", async () => {
    const plan = { type: "plan", text: "1. Drop the table", approved: false };
    const { role, text } = await capture([ask, plan, user("revise the plan, do not implement yet")]);
    expect(role("next")).toContain("not approved");
    expect(role("user")).toContain("revise the plan, do not implement yet");
    expect(text).toMatch(/not approved.*\n+> 1\. Drop the table/);
  });
});

test("a long approved plan travels as its steps and its path", async () => {
  const steps = Array.from(
    { length: 8 },
    (_, index) => `## Step ${index}\n${"Some detail about how to do it. ".repeat(60)}`,
  );
  const { role } = await capture([
    ask,
    { type: "plan", text: steps.join("\n"), approved: true, path: "/home/me/plan.md" },
  ]);
  expect(role("decisions")).toContain("`/home/me/plan.md` (machine-local)");
  expect(role("decisions").match(/> ## Step \d/g)).toHaveLength(8);
});

describe("commands", () => {
  test.each([
    ["npm test", "5 passing", true],
    ["cd app && CI=1 npx vitest run 2>&1", "", true],
    ["set -o pipefail && pytest | tail", "3 passed", true],
    ['go test -run "A|B" ./...', "ok  \tshop\n?  \tshop/cmd [no test files]", true],
    ["npm test | tail -5", "5 passing", false],
    ["npm test || true", "", false],
    ["npm test; echo done", "", false],
    ["pytest -k nothing", "collected 0 items", false],
    ["node --test", "# tests 0\n# pass 0", false],
    ["echo npm test", "", false],
    ["git commit -m 'make npm test pass'", "", false],
  ])("%s printing %j verifies: %s", async (command, output, verifies) => {
    expect((await capture([ask, run(command, 0, output)])).role("verified") !== "").toBe(verifies);
  });

  test.each([
    edit("a.js"),
    edit("a.js", "edited", { subagent: true }),
    run("sed -i s/a/b/ a.js"),
    run("cat > a.js <<EOF\nx\nEOF"),
    run("git stash"),
  ])("a pass is no longer verified after %j", async (change) => {
    const { role } = await capture([ask, run("npm test"), change]);
    expect(role("verified")).toBe("");
    expect(role("open")).toContain("no test has run since");
  });

  test.each([
    run("git checkout -b fix"),
    run("rm /tmp/x.log"),
    run("git commit -am x"),
    edit("/home/me/plan.md"),
  ])("a pass stands after %j", async (step) => {
    expect((await capture([ask, run("npm test"), step])).role("verified")).toContain("`npm test`");
  });

  test.each([
    [[run("npm test -- cart", 1), run("npm test")], false],
    [[run("KEY=1 npm test 2>&1 | tail", 1), edit("a.js"), run("npm test")], false],
    [[run("npm run lint && npm test", 1), run("npm test && npm run lint")], false],
    [[run("rg coupon src", 1), run("ls nowhere", 2), run("git diff --quiet", 1)], false],
    [[run("TZ=UTC npm test", 1), run("npm test")], true],
    [[run("npm test", 1), run("npm test -- cart")], true],
    [[run("cd api && npm test", 1), run("cd web && npm test")], true],
    [[run("npm test", 1), run("npm test", 0, "", { outcome: "unknown" })], true],
    [[run("npm test | tail", 0, "2 failed")], true],
  ])("after %j a failure stands: %s", async (events, stands) => {
    const { text } = await capture([ask, ...events]);
    expect(/^## Failing/m.test(text)).toBe(stands);
  });

  test.each([
    [
      `--- FAIL: TestTotal\n    quantity is ignored\n${"ok  \tshop/other\n".repeat(200)}FAIL`,
      "quantity is ignored",
    ],
    [
      `${"FAIL\tshop/a [setup failed]\nFAIL\tshop/b [setup failed]\nFAIL\tshop/c [x]\n"}open /cache: operation not permitted`,
      "not permitted",
    ],
    [
      `${"noise\n".repeat(50_000)}\u001b[31mAssertionError: expected 409, got 500\u001b[0m`,
      "`AssertionError: expected 409, got 500`",
    ],
    ["Saldo stimmt nicht", "Saldo stimmt nicht"],
  ])("a failure shows its telling lines (%#)", async (output, line) => {
    expect((await capture([ask, run("make test", 1, output)])).role("open")).toContain(line);
  });

  test("a failure says what happened around it", async () => {
    const { role, text } = await capture([
      ask,
      run("npm test"),
      run("npm test", 1),
      edit("a.js"),
      run("python x.py", 1),
      run("python3 x.py"),
    ]);
    expect(role("open")).toContain("`a.js` changed; it was not run again. It had passed earlier");
    expect(role("open")).not.toContain("x.py");
    expect(text).toContain("- `python x.py` exited 1\n- `python3 x.py` exited 0\n");
  });

  test("declined and running commands are named as such", async () => {
    const { text, role } = await capture([
      ask,
      run("git push", 1, "", { outcome: "declined" }),
      run("npm run dev", 0, "", { outcome: "running" }),
    ]);
    expect(text).toContain("`git push` was declined, and did not run");
    expect(text).toContain("`npm run dev` was still running");
    expect(role("open")).toBe("");
  });

  test("the last test run is the last with a result", async () => {
    const { digest } = await inputOf([ask, run("npm test", 1), run("npm run lint"), run("pytest | tail")]);
    expect(lastTestRun(digest)).toEqual({ command: "npm test", passed: false });
  });

  test("commits are listed however quietly they were made", async () => {
    const { role } = await capture([
      ask,
      run("git commit -m One", 0, "[main 1234abc] One"),
      run("git commit -q -F - <<'EOF'\nTwo\n\nWhy\nEOF"),
      run("git commit -q --amend --no-edit"),
    ]);
    expect(role("done")).toBe("- “Two”\n- `1234abc` “One”");
  });
});

describe("files", () => {
  test("git tells the session's work from the user's, and what was reverted", async () => {
    const events = [
      ask,
      edit("/work/shop/a.js"),
      edit("undone.js"),
      edit("/etc/hosts"),
      run("npm run codegen"),
    ];
    const tree = treeWith(
      ["a.js", "edited"],
      ["gen.js", "new"],
      ["mine.js", "edited", 1],
      ["later.js", "new", Date.parse("2026-03-05")],
    );
    const { role } = await capture(events, { tree });
    expect(role("files").split("\n")).toEqual([
      "- Edited, uncommitted: `a.js`",
      "- Edited, but git shows no change now (reverted or ignored): `undone.js`",
      "- Edited: `/etc/hosts` (machine-local)",
      "- Changed during the session, by a command or by hand: `gen.js`",
      "- Modified after the session's last record: `later.js`",
      "- Also uncommitted, with no sign that this session changed it: `mine.js`",
    ]);
    expect(sessionFiles((await inputOf(events)).digest, tree)).toEqual(["a.js", "undone.js", "gen.js"]);
  });

  test("without a tree, commands show what they changed and reverted", async () => {
    const { role, handoff } = await capture(
      [
        ask,
        edit("tax.js"),
        run("git checkout -- tax.js"),
        run("sed -i 's/a b/c.d/' cart.js && rm -f TODO.md"),
      ],
      {
        session: { branch: "fix", commit: "1234abc" },
      },
    );
    expect(role("files")).toBe(
      "- Edited, then reverted: `tax.js`\n- Written by a command: `cart.js`\n- Moved or removed by a command: `TODO.md`",
    );
    expect(handoff.workspace).toEqual({ cwd: "/work/shop", branch: "fix", head: "1234abc" });
  });

  test.each([
    ["/work/shop/web", "src/a.js", treeWith(), "web/src/a.js"],
    ["C:\\shop", "c:\\shop\\src\\a.js", undefined, "src/a.js"],
    ["/link/shop", "/link/shop/src/a.js", treeWith(), "src/a.js"],
  ])("from %s, %s is relative", async (cwd, path, tree, shown) => {
    expect(sessionFiles((await inputOf([ask, edit(path)], { session: { cwd } })).digest, tree)).toEqual([
      shown,
    ]);
  });

  test("a rule that is only in an instruction file is pointed at", async () => {
    expect(
      (await capture([{ type: "instructions", path: "/work/shop/CLAUDE.md" }, ask])).role("references"),
    ).toContain("`CLAUDE.md`");
  });
});

describe("the agent's words", () => {
  test("a revert marks a dead end in any language, with its reason", async () => {
    const reason = "Bytte skattesats, men testet misslyckas fortfarande.";
    const { role } = await capture([
      ask,
      run("npm test", 1),
      agent(reason),
      agent("Ångrar."),
      run("git restore tax.js"),
      agent("Klart."),
    ]);
    expect(role("failed")).toBe(`- “${reason}” Then: “Ångrar.”`);
  });

  test("a description of the bug is no dead end", async () => {
    const { role } = await capture([
      ask,
      agent("The button doesn't work because the transaction is rolled back."),
    ]);
    expect(role("failed")).toBe("");
  });

  test("the agent's own choice is not the user's", async () => {
    const { role, text } = await capture([
      ask,
      agent("I chose Redis for the cache, as it is already deployed."),
      user("Now the docs, please, in full."),
      agent("Done."),
    ]);
    expect(role("user") + role("decisions")).not.toContain("Redis");
    expect(text).toMatch(/the agent said.*\n+- On turn 1: “I chose Redis/);
  });

  test("a research session keeps its finding and what it read", async () => {
    const finding = `${"I looked at several places. ".repeat(20)}The leak is in the pool's reaper.\n${"More could be said on it. ".repeat(20)}`;
    const { text, role } = await capture(
      [user("Why does it leak?"), edit("pool.go", "read"), agent(finding)],
      finished,
    );
    expect(text).toContain("The leak is in the pool's reaper.");
    expect(role("other")).toContain("- Read `pool.go`");
  });

  test("a summary stands in for turns that are missing, and “go on” is not the title", async () => {
    const files = Array.from({ length: 200 }, (_, index) => `   - The file number ${index} was read.`).join(
      "\n",
    );
    const summary = `1. Request:\n   - Stop the crash on start.\n2. Files:\n${files}\n3. Errors:\n   - The root cause is an empty base commit.\n4. Next:\n   - Test it.`;
    const { text, handoff } = await capture([{ type: "compaction", summary }, user("go on")]);
    expect(text).toMatch(/Stop the crash on start.*The root cause is an empty base commit/s);
    expect(handoff.title).not.toBe("go on");
  });
});

test.each([
  [
    "Fix the cart total, then add coupon codes. Write the tests first.",
    "Fix the cart total, then add coupon codes",
    "coupon",
  ],
  ["hi\nThe export drops rows above 1. Why does it do that?", "The export drops rows above 1", "export"],
  ["请修复购物车的优惠券计算错误。", "请修复购物车的优惠券计算错误", "计算"],
  ["カートの合計を直してください。", "カートの合計を直してください", "カート"],
])("%j gives a title and keywords", async (request, title, keyword) => {
  const { handoff } = await capture([user(request)]);
  expect(handoff.title).toBe(title);
  expect(handoff.keywords).toContain(keyword);
});

test("a session without turns is refused, and a greeting is trivial", async () => {
  await expect(inputOf([agent("Hello")])).rejects.toMatchObject({ code: "no-turns" });
  expect((await inputOf([user("hi"), agent("Hello")])).digest.trivial).toBe(true);
  expect((await inputOf([ask, edit("a.js")])).digest.trivial).toBe(false);
});

test("the tree's path is dropped only where a path starts with it", async () => {
  const output = "Error: /app/src/app/main.py imports https://cdn.example/app/lib.js";
  const events = [ask, run("cd /app && pytest ./app/ /app/tests --rootdir /app/", 1, output)];
  const { role } = await capture(events, { session: { cwd: "/app" } });
  expect(role("open")).toContain("`pytest ./app/ tests --rootdir /app/`");
  expect(role("open")).toContain("Error: src/app/main.py imports https://cdn.example/app/lib.js");
});

test("a draft hides only the files that it names in full", async () => {
  const input = await inputOf([ask, edit("data.js"), edit("index.js"), edit("cart.js")]);
  const sections = [
    { role: "done" as const, heading: "Done", text: "data.json, lib/index.js and ./cart.js." },
  ];
  const draft = { version: 1 as const, title: "Cart", summary: "", keywords: [], createdAt: "", sections };
  const files = completeDraft(draft, input).handoff.sections.find(({ role }) => role === "files");
  expect(files?.text).toBe("- Edited: `data.js`, `index.js`");
});
