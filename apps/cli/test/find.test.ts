import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { draft } from "../../../packages/operations/test/support/work.js";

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
  expect(run.stderr).toContain("Choose one");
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
