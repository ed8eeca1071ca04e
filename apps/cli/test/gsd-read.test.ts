import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { expect, test } from "vitest";
import { addEvent } from "../../../packages/adapter-gsd/test/support/database.mjs";
import { gsdProject } from "../../../packages/adapter-gsd/test/support/project.js";

function withCheckpoints() {
  const project = gsdProject();
  project.checkpoint("M001", "Start shipping.");
  project.checkpoint("M001/S01", "Start weighing.", { kind: "pause" });
  project.checkpoint("M001/S01/T01", "Find the scale.");
  project.checkpoint("M001/S01/T01", "Weigh the tube.", { unresolved: "Do not change the Parcel type." });
  project.checkpoint("M001/S01/T02", "Price the islands.", {
    confirmedContext: "Zones.\n\n## Next Action\n\nNot this.",
  });
  const nextOf = (source: string) =>
    project
      .baton(["convert", source, "--to", "json"])
      .json()
      .sections.filter(({ role }) => role === "next")
      .map(({ text }) => text);
  return { ...project, nextOf };
}

test("gsd: is the head of the unit in flight, and any checkpoint can be named", () => {
  const { nextOf, baton } = withCheckpoints();
  expect(nextOf("gsd:")).toEqual(["Weigh the tube."]);
  expect(nextOf("gsd:m001/s01")).toEqual(["Start weighing."]);
  expect(nextOf("gsd:M001/S01/T01@1")).toEqual(["Find the scale."]);
  expect(nextOf("gsd:M001/S01/T02")).toEqual(["Price the islands."]);
  expect(baton(["resume", "gsd:"]).stdout).toContain("Do not change the Parcel type.");
  expect(baton(["show", "gsd:M001/S01/T01@1"]).stderr).toContain("gsd:M001/S01/T01 is newer");
});

test("checkpoints are listed and searched", () => {
  const { baton } = withCheckpoints();
  const listed = baton(["list", "--json"]).json();
  expect(listed.map(({ id }) => id).sort()).toEqual(
    ["M001", "M001/S01", "M001/S01/T01", "M001/S01/T01@1", "M001/S01/T02"].map((unit) => `gsd:${unit}`),
  );
  expect(listed.filter(({ title }) => title.endsWith("(superseded)"))).toHaveLength(1);
  expect(baton(["search", "price", "zones", "--json"]).json()[0].id).toBe("gsd:M001/S01/T02");
});

test("a stale head is not resumed unless it is named", () => {
  const { baton, change, sql, nextOf } = withCheckpoints();
  change((db) => addEvent(db, "workflow.task.replanned", "M001/S01/T01"));
  expect(baton(["show", "gsd:"]).stderr).toMatch(/would not resume.*has changed since.*Name one of: gsd:/);
  expect(baton(["show", "gsd:M001/S01/T01"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("replanned"),
  });
  sql("UPDATE workflow_item_lifecycles SET lifecycle_status = 'completed' WHERE task_id = 'T01'");
  expect(nextOf("gsd:")).toEqual(["Price the islands."]);
});

test("says what is missing", () => {
  const { baton } = gsdProject();
  expect(baton(["show", "gsd:"]).stderr).toMatch(/T01 is in flight, and has no checkpoint.*baton pass gsd/);
  expect(baton(["show", "gsd:M009"]).stderr).toContain("M009 is not planned");
  expect(scratch().baton(["show", "gsd:"]).stderr).toContain("no GSD project");
});

test("a newer database is read with a warning while its tables allow, and then only spoils its own entries", () => {
  const { baton, sql } = withCheckpoints();
  sql("PRAGMA user_version = 60");
  expect(baton(["show", "gsd:"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("newer GSD (schema 60)"),
  });
  sql("ALTER TABLE workflow_work_checkpoints RENAME TO checkpoints");
  expect(baton(["show", "gsd:"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Update Baton"),
  });
  baton(["create", "-"], { input: "# Zones\n\n## Next action\nPrice them.\n" });
  const listing = baton(["list", "--json"]);
  expect(listing.json()).toMatchObject([{ title: "Zones" }]);
  expect(listing.stderr).toContain("newer GSD");
});

test("a database in the middle of a write is called locked", () => {
  const { baton, write } = withCheckpoints();
  write(".gsd/gsd.db-journal", "unfinished");
  expect(baton(["show", "gsd:"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is locked.*Try again/),
  });
});

test("finds the files of older releases and of get-shit-done, but not quarantined ones", () => {
  const { baton, write } = scratch();
  const found = [
    ".gsd/phases/01-checkout/01-01-CONTINUE.md",
    ".gsd/milestones/M001/slices/S01/continue.md",
    ".planning/phases/03-zones/.continue-here.md",
    ".continue-here.md",
  ].map((path) => write(path, "# Continue\n\n## Next Action\nPrice the islands.\n"));
  found.push(
    write(".planning/HANDOFF.json", JSON.stringify({ version: "1.0", phase: "3", next_action: "Price." })),
  );
  write(".gsd/quarantine/01-01-CONTINUE.md", "# Old\n");
  write(".planning/ROADMAP.md", "# Roadmap\n");
  const listed = baton(["list", "--json"]).json();
  expect(listed.map(({ path }) => path).sort()).toEqual(found.sort());
});

test("the installed skill is not named handoff, covers the five steps and runs a Baton that reads the database", () => {
  const { baton, read, home, cwd, env } = withCheckpoints();
  const path = join(home, ".agents/skills/baton-gsd/SKILL.md");
  expect(baton(["install", "gsd"]).status).toBe(0);
  const skill = read(path);
  expect(skill).toMatch(/^---\nname: baton-gsd\n/);
  expect(skill).toMatch(
    /in flight[\s\S]*gsd_task_complete.*gsd_decision_save.*capture_thought[\s\S]*gsd_checkpoint_save[\s\S]*gsd_project_snapshot[\s\S]*bg_shell/,
  );
  const runtime = /`node ["']?([^`"']+)["']?`/.exec(skill)?.[1];
  expect(execFileSync(process.execPath, [runtime, "show", "gsd:"], { cwd, env, encoding: "utf8" })).toContain(
    "Weigh the tube.",
  );
  expect(baton(["doctor"]).stdout).toContain("baton-gsd is installed");
  rmSync(runtime);
  expect(baton(["doctor"]).stdout).toMatch(/which is missing[\s\S]*baton install gsd/);
  baton(["uninstall", "gsd"]);
  expect([dirname(path), dirname(runtime)].filter(existsSync)).toEqual([]);
});
