import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { draft, session } from "../../../packages/operations/test/support/work.js";

test("a search that finds nothing exits 1, and a shortlist stops for the user to choose", () => {
  const user = scratch();
  user.write("in/a.md", "---\ntitle: Coupons\n---\nBODY_ONLY zeppelin");
  user.write("in/notes.md", "# zeppelin\nBODY_ONLY");
  expect(user.baton(["search", "zeppelin", "--in", "in", "--json"])).toMatchObject({
    status: 1,
    stdout: "[]\n",
  });
  const run = user.baton(["resume", "coupons", "--in", "in"]);
  expect(run.stdout).toMatch(/^Coupons\n[\s\S]*notes\n[\s\S]*unindexed/);
  expect(run.stdout).not.toContain("BODY_ONLY");
  expect(run.stderr).toContain("Once one is chosen");
});

test("resume exits 0 on a match, 1 on drift and 2 for a path that does not exist", () => {
  const user = scratch();
  const flags = ["--files", "a.js,b.js", "--tasks", "Add expiry", "Write docs", "--status", "blocked"];
  const { id } = user.baton(["create", "--json", ...flags], { input: draft() }).json();
  expect(user.baton(["resume", id])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/status: blocked[\s\S]*- b\.js[\s\S]*- Write docs/),
  });
  expect(user.baton(["list"]).stdout).toMatch(/; resumed$/m);
  user.write("README.md", "changed");
  expect(user.baton(["resume", id]).status).toBe(1);
  expect(user.baton(["resume", "notes/gone.md"]).status).toBe(2);
});

test("list shows one entry for one piece of work, and --history and --json every row", () => {
  const user = scratch();
  const one = session(user, "Rename the cart", 10);
  const first = user.baton(["capture", one.save(), "--json"]).json();
  const second = user.baton(["capture", one.user("Cancel the rename").save(), "--json"]).json();
  const { stdout, stderr } = user.baton(["list"]);
  expect(stdout).toMatch(new RegExp(`^.*\\n  ${second.id}\\n  on main; .*\\n  Next: .*\\n$`));
  expect(stderr).toContain("1 earlier handoff");
  expect(user.baton(["list", "--history"]).stdout).toContain(`Superseded by ${second.id}`);
  expect(user.baton(["list", "--json"]).json()).toMatchObject([
    { id: second.id },
    { id: first.id, supersededBy: second.id },
  ]);
  expect(user.baton(["sessions", "rename", "--json"]).json()).toMatchObject([{ id: one.id }]);
  expect(user.baton(["sessions", "zeppelin"]).status).toBe(1);
});

test("--latest stands in for a name, never beside one, and delete needs --yes without a terminal", () => {
  const user = scratch();
  const { id } = user.baton(["create", "--json"], { input: draft() }).json();
  for (const command of [["resume"], ["show"], ["verify"], ["pass", "codex", "--print"]])
    expect(user.baton([...command, "--latest"]).status).toBe(0);
  for (const refused of [["show"], ["show", id, "--latest"], ["resume", id, "--history"]])
    expect(user.baton(refused).status).toBe(2);
  expect(user.baton(["delete", id])).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(user.baton(["delete", id, "--yes"])).toMatchObject({ status: 0, stdout: `Deleted ${id}\n` });
});

test("an empty search names --text, and a HANDOFF.md at the root is mentioned", () => {
  const user = scratch();
  user.write("HANDOFF.md", draft());
  expect(user.baton(["search", "zeppelin"]).stderr).toContain("add --text");
  expect(user.baton(["resume"]).stderr).toContain("HANDOFF.md");
  expect(user.baton([]).stdout).toContain("HANDOFF.md");
});
