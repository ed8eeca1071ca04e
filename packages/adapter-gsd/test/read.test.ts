import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { expect, test } from "vitest";
import { addEvent } from "./support/database.mjs";
import { gsdProject } from "./support/project.js";

function withCheckpoints() {
  const project = gsdProject();
  project.checkpoint("M001", "Start shipping.");
  project.checkpoint("M001/S01", "Start weighing.", { kind: "pause" });
  project.checkpoint("M001/S01/T01", "Find the scale.");
  project.checkpoint("M001/S01/T01", "Weigh the tube.", { unresolved: "Do not change the Parcel type." });
  project.checkpoint("M001/S01/T02", "Price the islands.", {
    confirmedContext: "Zones.\n\n## Next Action\n\nNot this.",
  });
  const nextOf = async (source: string) =>
    JSON.parse((await project.library.convert(source, { to: "json" })).text)
      .sections.filter(({ role }) => role === "next")
      .map(({ text }) => text);
  const warningsOf = async (source: string) => (await project.library.show(source)).warnings.join("\n");
  return { ...project, nextOf, warningsOf };
}

test("gsd: is the head of the unit in flight, and any checkpoint can be named", async () => {
  const { nextOf, library, warningsOf } = withCheckpoints();
  expect(await nextOf("gsd:")).toEqual(["Weigh the tube."]);
  expect(await nextOf("gsd:m001/s01")).toEqual(["Start weighing."]);
  expect(await nextOf("gsd:M001/S01/T01@1")).toEqual(["Find the scale."]);
  expect(await nextOf("gsd:M001/S01/T02")).toEqual(["Price the islands."]);
  expect((await library.resume("gsd:")).text).toContain("Do not change the Parcel type.");
  expect(await warningsOf("gsd:M001/S01/T01@1")).toContain("gsd:M001/S01/T01 is newer");
});

test("checkpoints are listed and searched", async () => {
  const { library } = withCheckpoints();
  const listed = (await library.list()).hits;
  expect(listed.map(({ id }) => id).sort()).toEqual(
    ["M001", "M001/S01", "M001/S01/T01", "M001/S01/T01@1", "M001/S01/T02"].map((unit) => `gsd:${unit}`),
  );
  expect(listed.filter(({ title }) => title.endsWith("(superseded)"))).toHaveLength(1);
  expect((await library.search(["price", "zones"])).hits[0].id).toBe("gsd:M001/S01/T02");
});

test("a stale head is not resumed unless it is named", async () => {
  const { library, warningsOf, change, sql, nextOf } = withCheckpoints();
  change((db) => addEvent(db, "workflow.task.replanned", "M001/S01/T01"));
  await expect(library.show("gsd:")).rejects.toThrow(
    /would not resume.*has changed since.*Name one of: gsd:/,
  );
  expect(await warningsOf("gsd:M001/S01/T01")).toContain("replanned");
  sql("UPDATE workflow_item_lifecycles SET lifecycle_status = 'completed' WHERE task_id = 'T01'");
  expect(await nextOf("gsd:")).toEqual(["Price the islands."]);
});

test("says what is missing", async () => {
  const { library } = gsdProject();
  await expect(library.show("gsd:")).rejects.toThrow(
    /T01 is in flight, and has no checkpoint.*baton pass gsd/,
  );
  await expect(library.show("gsd:M009")).rejects.toThrow("M009 is not planned");
  await expect(libraryFor(scratch()).show("gsd:")).rejects.toThrow("no GSD project");
});

test("a newer database is read with a warning while its tables allow, and then only spoils its own entries", async () => {
  const { baton, library, warningsOf, sql } = withCheckpoints();
  sql("PRAGMA user_version = 60");
  expect(await warningsOf("gsd:")).toContain("newer GSD (schema 60)");
  sql("ALTER TABLE workflow_work_checkpoints RENAME TO checkpoints");
  expect(baton(["show", "gsd:"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Update Baton"),
  });
  await library.create({ draft: { text: "# Zones\n\n## Next action\nPrice them.\n" } });
  const listing = await library.list();
  expect(listing.hits).toMatchObject([{ title: "Zones" }]);
  expect(listing.warnings.join()).toContain("newer GSD");
});

test("a database in the middle of a write is called locked", async () => {
  const { library, write } = withCheckpoints();
  write(".gsd/gsd.db-journal", "unfinished");
  await expect(library.show("gsd:")).rejects.toMatchObject({
    code: "unreadable",
    message: expect.stringMatching(/is locked.*Try again/),
  });
});

test("finds the files of older releases and of get-shit-done, but not quarantined ones", async () => {
  const user = scratch();
  const { write } = user;
  const library = libraryFor(user);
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
  const listed = (await library.list()).hits;
  expect(listed.map(({ path }) => path).sort()).toEqual(found.sort());
});

test("the installed skill is not named handoff, covers the five steps and runs a Baton that reads the database", async () => {
  const { library, read, home, cwd, env } = withCheckpoints();
  const path = join(home, ".agents/skills/baton-gsd/SKILL.md");
  await library.install("gsd");
  const diagnosis = async () => JSON.stringify((await library.doctor()).checks);
  const skill = read(path);
  expect(skill).toMatch(/^---\nname: baton-gsd\n/);
  expect(skill).toMatch(
    /in flight[\s\S]*gsd_task_complete.*gsd_decision_save.*capture_thought[\s\S]*gsd_checkpoint_save[\s\S]*gsd_project_snapshot[\s\S]*bg_shell/,
  );
  const runtime = /`node ["']?([^`"']+)["']?`/.exec(skill)?.[1];
  expect(execFileSync(process.execPath, [runtime, "show", "gsd:"], { cwd, env, encoding: "utf8" })).toContain(
    "Weigh the tube.",
  );
  expect(await diagnosis()).toContain("baton-gsd is installed");
  rmSync(runtime);
  expect(await diagnosis()).toMatch(/which is missing[\s\S]*baton install gsd/);
  await library.uninstall("gsd");
  expect([dirname(path), dirname(runtime)].filter(existsSync)).toEqual([]);
});
