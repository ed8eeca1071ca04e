// Small databases with the columns of GSD's that Baton reads. Plain JavaScript, so that the stand-in server can load it.

import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import sqlite from "node-sqlite3-wasm";

const schema = `
  CREATE TABLE project_authority (project_id TEXT, revision INTEGER);
  CREATE TABLE milestones (id TEXT PRIMARY KEY, title TEXT, status TEXT DEFAULT 'active',
    depends_on TEXT DEFAULT '[]', sequence INTEGER DEFAULT 0);
  CREATE TABLE slices (milestone_id TEXT, id TEXT, title TEXT, status TEXT DEFAULT 'pending',
    depends TEXT DEFAULT '[]', sequence INTEGER DEFAULT 0);
  CREATE TABLE tasks (milestone_id TEXT, slice_id TEXT, id TEXT, title TEXT, status TEXT DEFAULT 'pending',
    sequence INTEGER DEFAULT 0);
  CREATE TABLE artifacts (path TEXT PRIMARY KEY, artifact_type TEXT, milestone_id TEXT, slice_id TEXT,
    task_id TEXT, imported_at TEXT DEFAULT '');
  CREATE TABLE workflow_item_lifecycles (lifecycle_id TEXT PRIMARY KEY, project_id TEXT, milestone_id TEXT,
    slice_id TEXT, task_id TEXT, lifecycle_status TEXT DEFAULT 'ready');
  CREATE TABLE workflow_domain_events (project_revision INTEGER, event_type TEXT, entity_id TEXT);
  CREATE TABLE workflow_work_checkpoints (checkpoint_id TEXT PRIMARY KEY, project_id TEXT, scope_key TEXT,
    lifecycle_id TEXT, checkpoint_kind TEXT, sequence INTEGER, previous_checkpoint_id TEXT,
    confirmed_context TEXT, unresolved_summary TEXT, evidence_summary TEXT, suggested_next_action TEXT,
    created_at TEXT, operation_id TEXT, project_revision INTEGER, authority_epoch INTEGER);
  INSERT INTO project_authority VALUES ('shop', 0);
  PRAGMA user_version = 48;`;

/** Changes a database and, as GSD does, leaves the change in the WAL unless `flush` is set. */
export function changeDatabase(path, change, { flush = false } = {}) {
  const directory = mkdtempSync(join(dirname(path), "work-"));
  const work = join(directory, "gsd.db");
  const copy = (from, to) => {
    for (const suffix of ["", "-wal"]) {
      rmSync(to + suffix, { force: true });
      if (existsSync(from + suffix)) copyFileSync(from + suffix, to + suffix);
    }
  };
  copy(path, work);
  const database = new sqlite.Database(work);
  try {
    database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    database.exec("PRAGMA synchronous = OFF");
    const result = change(database);
    if (flush) database.close();
    copy(work, path);
    return result;
  } finally {
    if (database.isOpen) database.close();
    rmSync(directory, { recursive: true });
  }
}

function nextRevision(database) {
  return database.get("UPDATE project_authority SET revision = revision + 1 RETURNING revision").revision;
}

export function addEvent(database, type, entity) {
  database.run("INSERT INTO workflow_domain_events VALUES (?, ?, ?)", [nextRevision(database), type, entity]);
}

export function planUnit(database, unit, title) {
  const ids = unit.split("/");
  const table = ["milestones (", "slices (milestone_id,", "tasks (milestone_id, slice_id,"][ids.length - 1];
  database.run(`INSERT INTO ${table} id, title) VALUES (${ids.map(() => "?")}, ?)`, [...ids, title]);
  const row = [unit, ids[0], ids[1] ?? null, ids[2] ?? null];
  database.run("INSERT INTO workflow_item_lifecycles VALUES (?, 'shop', ?, ?, ?, 'ready')", row);
}

/** Extends the unit's chain. Undefined for a unit that is not planned. */
export function addCheckpoint(database, unit, fields, chain = "continue") {
  const [milestone, slice = null, task = null] = unit.split("/");
  const item = database.get(
    "SELECT * FROM workflow_item_lifecycles WHERE milestone_id = ? AND slice_id IS ? AND task_id IS ?",
    [milestone, slice, task],
  );
  if (!item) return undefined;
  const scope = `${chain}:${unit}`.toLowerCase();
  const head = database.get(
    "SELECT * FROM workflow_work_checkpoints WHERE scope_key = ? ORDER BY sequence DESC",
    scope,
  );
  const saved = { checkpointId: randomUUID(), sequence: (head?.sequence ?? 0) + 1 };
  const texts = [fields.confirmedContext, fields.unresolved, fields.evidence, fields.nextAction];
  database.run(`INSERT INTO workflow_work_checkpoints VALUES (${Array(15).fill("?")})`, [
    ...[saved.checkpointId, item.project_id, scope, item.lifecycle_id, fields.kind ?? "handoff"],
    ...[saved.sequence, head?.checkpoint_id ?? null, ...texts.map((text = "") => text.trim())],
    ...[new Date().toISOString(), randomUUID(), nextRevision(database), 0],
  ]);
  return saved;
}

/** One milestone with two slices, of which the first is planned into two tasks. */
export function createDatabase(path) {
  mkdirSync(dirname(path), { recursive: true });
  const plan = (database) => {
    database.exec(schema);
    planUnit(database, "M001", "Checkout");
    planUnit(database, "M001/S01", "Shipping");
    planUnit(database, "M001/S02", "Receipts");
    planUnit(database, "M001/S01/T01", "Weigh parcels");
    planUnit(database, "M001/S01/T02", "Price zones");
    database.exec(
      "INSERT INTO artifacts VALUES ('phases/01-checkout/01-01-PLAN.md', 'PLAN', 'M001', 'S01', NULL, '')",
    );
    addEvent(database, "workflow.milestone.planned", "M001");
    addEvent(database, "workflow.slice.planned", "M001/S01");
  };
  changeDatabase(path, plan, { flush: true });
}
