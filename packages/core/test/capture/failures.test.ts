import { describe, expect, test } from "vitest";
import { agent, capture, edit, run, user } from "./session.js";

const ask = user("Fix the cart total.");
const finished = { session: { ending: "finished" as const } };
const fix = edit("a.js");
const errands = ["one", "two", "three", "four", "five"].map((name) => run(`./${name}.sh`));

describe("a failure", () => {
  test.each([
    [[run("bun run lint:fix", 1), fix, run("bun run lint")]],
    [[run("npm run test -- --verbose", 1), fix, run("npm test")]],
    [[run("npm run lint && npm test", 1), fix, run("npm run lint"), run("npm test")]],
    [[run("go test -run Total -v ./cart", 1), fix, run("go test ./...")]],
    [[run("pytest tests/cart.py::total", 1), fix, run("pytest -q tests/cart.py")]],
    [[run("npm test -- cart", 1), fix, run("npm test | tail", 0, "9 passing")]],
    [[run("npx jest cart", 1), fix, run("npm test")]],
    [[run("pytest", 127, "sh: pytest: command not found"), run("uv run tox")]],
    [[run("npm test", 127, "sh: npm: command not found"), run("docker exec app npm test")]],
    [[run("npm test | grep FAIL", 1)]],
    [[run("docker ps | grep redis", 1)]],
    [[run("npm run dev", 143)]],
    [[run("git add a && git commit -m One", 128), run("git add src/a && git commit -m One")]],
    [[run("docker compose up", 127), ...errands, user("Now the docs.")]],
  ])("does not stand after %j", async (events) => {
    const { text, role, handoff } = await capture([ask, ...events]);
    expect(text).not.toMatch(/^## Failing/m);
    expect(role("next") + handoff.summary).not.toMatch(/fail/);
  });

  test.each([
    [[run("npm run test:e2e", 1), fix, run("npm test")]],
    [[run("go test ./api", 1), fix, run("go test ./web/...")]],
    [[run("npm run lint && npm test", 1), fix, run("npm run lint")]],
    [[run("npm test", 1), run("npm test | grep total")]],
    [[run("npm test", 1), fix, run("npm test", 0, "No tests found")]],
    [[run("npm test | grep FAIL", 0, "FAIL cart.spec.js")]],
    [[run("bun test | tail -3", 0, " 8 pass\n 2 fail")]],
    [[run("npx eslint . | tail", 0, "✖ 3 problems (3 errors, 0 warnings)")]],
    [[run("git push", 1, "rejected"), run("git fetch")]],
    [[run("npm run migrate", 1), run("npm run seed")]],
  ])("stands after %j", async (events) => {
    expect((await capture([ask, ...events])).text).toMatch(/^## Failing/m);
  });

  test("that edits followed is neither the state nor where to start", async () => {
    const { role, text } = await capture([ask, run("npm test", 1), fix]);
    expect(role("next")).not.toContain("npm test");
    expect(text).toContain("## Failing when last run\n");
  });

  test("that the agent put aside is listed, but is not where to start", async () => {
    const { role } = await capture([
      ask,
      fix,
      run("tsc", 2, "old.ts: error TS2339: x"),
      run("git commit -am One"),
    ]);
    expect(role("open")).toContain("TS2339");
    expect(role("next")).not.toContain("tsc");
  });

  test("does not hold up a review that changed nothing", async () => {
    const events = [
      user("Review this branch."),
      run("go test ./...", 1, "bind: not permitted"),
      agent("No findings."),
    ];
    const { role } = await capture(events, finished);
    expect(role("open")).toContain("not permitted");
    expect(role("next")).not.toContain("go test");
  });

  test("shows the step that ran, not the looking around before it", async () => {
    const command = `grep -rn "${"total|".repeat(100)}" src | head -100 && go test ./... 2>&1`;
    expect((await capture([ask, run(command, 1)])).role("open")).toContain("`… && go test ./...` exited 1");
  });
});

test("a piped run gives its tally, and is still no proof", async () => {
  const { role } = await capture([
    ask,
    fix,
    run("npx jest | tail", 0, "Tests:   51 passed, 51 total\nTime: 2 s"),
  ]);
  expect(role("open")).toMatch(/printed `Tests: 51 passed, 51 total`.*hid its exit status/);
  expect(role("verified")).toBe("");
});

test("a script that writes files outdates a pass", async () => {
  const script = run(`python3 -c "open('a.js', 'w').write('x')"`);
  expect((await capture([ask, run("npm test"), script])).role("verified")).toBe("");
});

test("only commands that leave something behind are mentioned, once each", async () => {
  const commands = [
    "gh run view 7 --log",
    "curl localhost:3000",
    "npm install a",
    "npm install b",
    "git push",
    "node -e 1",
  ];
  const { text } = await capture([ask, ...commands.map((command) => run(command))], finished);
  expect(text).toContain("- `git push` exited 0 [outside the tree]\n");
  expect(text).not.toContain("Also run");
  const later = Array.from({ length: 500 }, (_, index) => edit(`part-${index % 2}.js`));
  const long = await capture([ask, ...commands.map((command) => run(command)), ...later], finished);
  expect(long.text).toContain("- Also run: `npm install b`\n");
});

test("commits and pull requests are what git and gh printed", async () => {
  const { role } = await capture([
    ask,
    run("git commit -qm One && git log --oneline -1", 0, "1234abc One"),
    run("git commit -m Lost | tail", 0, "fatal: failed to write commit object"),
    run("git commit -m Two && git push", 1, "[main 5678def] Two\nrejected"),
    run("gh pr create --fill", 0, "https://github.com/shop/shop/pull/7\n"),
  ]);
  expect(role("done")).toBe(
    "- Pull request: `https://github.com/shop/shop/pull/7`\n- `5678def` “Two”\n- `1234abc` “One”",
  );
});

describe("a file", () => {
  const swap = (removed: string, added: string) => edit("a.js", "edited", { change: { removed, added } });

  test.each([
    [[swap("floor", "round"), swap("round", "floor")], "Edited, then reverted"],
    [[swap("floor", "round"), swap("x", "y"), swap("round", "floor")], "Edited"],
    [[fix, swap("floor", "round"), swap("round", "floor")], "Edited"],
    [[swap("same", "same"), swap("same", "same")], "Edited"],
    [[edit("a.js", "created"), run("rm a.js")], "Created, then deleted"],
  ])("after %j is: %s", async (events, group) => {
    expect((await capture([ask, ...events])).role("files")).toBe(`- ${group}: \`a.js\``);
  });

  test("whose write was declined is not changed, whatever the agent says", async () => {
    const events = [ask, edit("a.js", "declined"), agent("I created a.js.")];
    const { role } = await capture(events, finished);
    expect(role("files")).toBe("");
    expect(role("open")).toContain("write to `a.js` was declined");
    expect((await capture([...events, fix], finished)).role("open")).not.toContain("declined");
  });

  test("that the shell printed counts as read", async () => {
    const { role } = await capture([ask, run("sed -n '1,90p' src/pool.go && cat $(go env GOROOT)/os.go")]);
    expect(role("other")).toContain("- Read `src/pool.go`");
  });
});

test.each([
  ".venv/bin/python -m pytest -q",
  "/usr/bin/python3 -m unittest",
  ".venv\\Scripts\\pytest tests",
  "coverage run -m pytest",
  "pdm run pytest",
  "docker compose exec -T web pytest",
  "docker compose -f ci.yml run --rm -e CI=1 web bin/rails test",
  "mvn clean test",
  "./gradlew clean test",
  "yarn workspace api test",
  "php artisan test",
  "php vendor/bin/phpunit",
  "xcodebuild -scheme Shop test",
  "ng test",
])("a failure behind a pipe is seen in %s", async (command) => {
  const { text } = await capture([ask, fix, run(`${command} 2>&1 | tail`, 0, "FAILED test_total\n1 failed")]);
  expect(text).toMatch(/^## Failing.*\n.*FAILED test_total/m);
});
