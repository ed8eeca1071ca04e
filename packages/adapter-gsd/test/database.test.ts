import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { propertyRuns } from "@baton-handoff/test-support";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { readState } from "../src/database/index.js";
import { findGsdProject, requireGsdProject } from "../src/project.js";
import { parseUnit, splitUnit } from "../src/unit.js";
import { addCheckpoint, addEvent, createDatabase, planUnit } from "./support/database.mjs";
import { gsdProject } from "./support/project.js";

const read = ({ cwd, env }) => readState(requireGsdProject(cwd), env);
const setStatus = (unit: string, status: string) =>
  `UPDATE workflow_item_lifecycles SET lifecycle_status = '${status}' WHERE lifecycle_id = '${unit}';`;

test("reads rows that are only in the WAL, and leaves GSD's folder and the temp directory as they were", async () => {
  const project = gsdProject();
  project.checkpoint("M001/S01/T01", "Weigh the tube — 2 kg ✓");
  project.change((db) => addCheckpoint(db, "M001/S01/T01", { nextAction: "Recover." }, "task"));
  const folder = dirname(project.database);
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "hex")]);
  const before = contents();
  expect(readFileSync(project.database, "utf8")).not.toContain("Weigh the tube");

  const { checkpoints } = await read(project);
  expect(checkpoints).toMatchObject([{ unit: "M001/S01/T01", nextAction: "Weigh the tube — 2 kg ✓" }]);
  expect(contents()).toEqual(before);
  expect(readdirSync(project.temp)).toEqual([]);
});

test("a commit that is half written to the WAL is not read", async () => {
  const project = gsdProject();
  project.checkpoint("M001", "Whole.");
  project.checkpoint("M001", "Torn.");
  truncateSync(`${project.database}-wal`, readFileSync(`${project.database}-wal`).length - 100);
  expect((await read(project)).checkpoints.map(({ nextAction }) => nextAction)).toEqual(["Whole."]);
});

describe("a head is stale", () => {
  test.each([
    ["workflow.task.replanned", "M001/S01/T01", "workflow.task.replanned"],
    ["task.reopened", "M001/S01/T01", "task.reopened"],
    ["artifact.saved", "T01-SUMMARY.md", "artifact.saved"],
    ["workflow.task.replanned", "M001/S01/T02", null],
    ["artifact.saved", "phases/01-checkout/01-01-PLAN.md", null],
    ["checkpoint.saved", "M001/S01/T01", null],
  ])("after %s of %s: %s", async (type, entity, expected) => {
    const project = gsdProject();
    project.sql("INSERT INTO artifacts VALUES ('T01-SUMMARY.md', 'SUMMARY', 'M001', 'S01', 'T01', '')");
    project.change((db) => addEvent(db, "workflow.task.planned", "M001/S01/T01"));
    project.checkpoint("M001/S01/T01", "Weigh.");
    project.change((db) => addEvent(db, type, entity));
    expect((await read(project)).checkpoints[0].staleBecause).toBe(expected);
  });
});

describe("the unit in flight", () => {
  const tasksDone = setStatus("M001/S01/T01", "completed") + setStatus("M001/S01/T02", "cancelled");
  test.each([
    ["is the first open task", "SELECT 1", "M001/S01/T01"],
    ["follows the planned order", "UPDATE tasks SET sequence = 3 - substr(id, 2)", "M001/S01/T02"],
    ["is a task that was started out of turn", setStatus("M001/S01/T02", "in_progress"), "M001/S01/T02"],
    ["is the slice when its tasks are closed", tasksDone, "M001/S01"],
    [
      "waits for a slice that it depends on",
      `UPDATE slices SET depends = '["S02"]' WHERE id = 'S01'`,
      "M001/S02",
    ],
    ["is never in a parked milestone", "UPDATE milestones SET status = 'parked'", undefined],
  ])("%s", async (_, sql, expected) => {
    const project = gsdProject();
    project.sql(sql);
    expect((await read(project)).active?.name).toBe(expected);
  });
});

describe("the project", () => {
  test("is found from a subdirectory, but not from another repository inside it", () => {
    const project = gsdProject();
    const deep = dirname(project.write("src/parcels/weigh.ts", ""));
    expect(findGsdProject(deep)).toEqual({
      root: project.cwd,
      workRoot: project.cwd,
      database: project.database,
    });
    project.git("init", "-q", "src");
    expect(findGsdProject(deep)).toBeUndefined();
  });

  test.each([
    [".gsd-worktrees", false],
    [".gsd/worktrees", false],
    [".gsd-worktrees", true],
    [".gsd/worktrees", true],
  ])("has one database for a worktree in %s (linked .gsd: %s)", async (container, linked) => {
    const project = gsdProject();
    project.change((db) => planUnit(db, "M002-k3x9ab", "Returns"));
    const state = linked ? join(project.home, "0a1b2c") : dirname(project.database);
    if (linked) {
      renameSync(dirname(project.database), state);
      symlinkSync(state, dirname(project.database), "junction");
    }
    const workRoot = join(
      container === ".gsd/worktrees" ? join(state, "worktrees") : join(project.cwd, container),
      "M002-k3x9ab",
    );
    project.git("worktree", "add", "-q", workRoot);
    createDatabase(join(workRoot, ".gsd/gsd.db"));

    expect(findGsdProject(workRoot)).toEqual({
      root: project.cwd,
      workRoot,
      database: join(state, "gsd.db"),
    });
    expect((await read({ ...project, cwd: workRoot })).active?.name).toBe("M002-k3x9ab");
  });
});

describe("a database that cannot be read", () => {
  test.each([
    [
      "PRAGMA user_version = 60; ALTER TABLE workflow_work_checkpoints DROP evidence_summary",
      /newer GSD \(schema 60\).*Update Baton/,
    ],
    [
      "PRAGMA user_version = 30; DROP TABLE workflow_work_checkpoints",
      /before 1\.16\.1 \(schema 30\).*Update GSD/,
    ],
    [
      `PRAGMA user_version = 0; DROP TABLE workflow_work_checkpoints;
      CREATE TABLE schema_version (version INTEGER); INSERT INTO schema_version VALUES (21), (22)`,
      /before 1\.16\.1 \(schema 22\).*Update GSD/,
    ],
    ["DROP TABLE workflow_item_lifecycles", /is damaged .*gsd doctor/],
  ])("%s", async (sql, message) => {
    const project = gsdProject();
    project.sql(sql);
    await expect(read(project)).rejects.toThrow(message);
  });

  test.each([
    ["empty", (bytes: Buffer) => bytes.subarray(0, 0)],
    ["cut short", (bytes: Buffer) => bytes.subarray(0, 5000)],
    ["text", () => Buffer.from("version https://git-lfs.github.com/spec/v1\n".repeat(20))],
  ])("is called damaged when it is %s", async (_, damage) => {
    const project = gsdProject();
    writeFileSync(project.database, damage(readFileSync(project.database)));
    await expect(read(project)).rejects.toThrow(/gsd\.db is damaged/);
    expect(readdirSync(project.temp)).toEqual([]);
  });

  test("says so when it needs a link, and the link has nowhere to go", async () => {
    const project = gsdProject();
    project.checkpoint("M001", "Only in the WAL.");
    const env = { TMPDIR: join(project.base, "gone") };
    await expect(read({ ...project, env })).rejects.toThrow(/temp directory is writable/);
  });
});

test.skipIf(!process.getBuiltinModule?.("node:sqlite"))(
  "with node:sqlite, reads in place beside a writer, whose open transaction is neither seen nor harmed",
  async () => {
    const project = gsdProject();
    project.checkpoint("M001", "Committed.");
    const script = `const db = new (require("node:sqlite").DatabaseSync)(process.argv[1]);
      db.exec("BEGIN IMMEDIATE; UPDATE workflow_work_checkpoints SET suggested_next_action = 'Later.'");
      console.log("open");
      process.stdin.on("end", () => db.exec("COMMIT")).resume();`;
    const writer = spawn(process.execPath, ["-e", script, project.database]);
    onTestFinished(() => void writer.kill());
    await once(writer.stdout, "data");

    const noTemp = { ...project, env: { TMPDIR: join(project.base, "gone") } };
    expect((await read(noTemp)).checkpoints[0].nextAction).toBe("Committed.");
    expect(project.baton(["show", "gsd:M001"])).toMatchObject({ status: 0, stderr: "" });
    writer.stdin.end();
    expect(await once(writer, "exit")).toEqual([0, null]);
    expect((await read(project)).checkpoints[0].nextAction).toBe("Later.");
  },
);

test("a typed unit is refused or splits into ids that spell it again", () => {
  const typed = fc.array(
    fc.oneof(fc.constantFrom("M001", "s01", "/", "/", " ", ".."), fc.string({ maxLength: 3 })),
  );
  fc.assert(
    fc.property(typed, (parts) => {
      const text = parts.join("");
      let unit: string;
      try {
        unit = parseUnit(text);
      } catch (error) {
        expect(error).toMatchObject({ code: "usage" });
        return;
      }
      expect(Object.values(splitUnit(unit)).join("/")).toBe(text.trim().replace(/\/$/, ""));
    }),
    propertyRuns(),
  );
});
