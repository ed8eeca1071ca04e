import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "@baton-handoff/test-support";
import { libraryFor } from "@baton-handoff/test-support/library";
import { addCheckpoint, changeDatabase, createDatabase } from "./database.mjs";

export const standIn = fileURLToPath(new URL("stand-in.mjs", import.meta.url));

/** A scratch user whose repository is a planned GSD project, with the stand-in as its server. */
export function gsdProject(behaviour = {}) {
  const user = scratch();
  const database = join(user.cwd, ".gsd/gsd.db");
  createDatabase(database);
  user.write(".git/info/exclude", ".gsd\n.gsd-worktrees\n.mcp.json\n");

  function serve(next = {}, entry = {}) {
    const server = {
      command: process.execPath,
      // Optimizing SQLite's WebAssembly would take two thirds of the time of each start.
      args: ["--liftoff-only", standIn],
      env: { STAND_IN: JSON.stringify(next) },
      ...entry,
    };
    user.write(".mcp.json", JSON.stringify({ mcpServers: { "gsd-workflow": server } }));
  }
  serve(behaviour);

  const change = (edit, options?) => changeDatabase(database, edit, options);
  const log = () => {
    const path = join(user.cwd, ".gsd/stand-in.jsonl");
    const lines = existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
    return lines.map((line) => JSON.parse(line));
  };
  return {
    ...user,
    library: libraryFor(user),
    database,
    serve,
    change,
    sql: (statements: string) => change((db) => db.exec(statements)),
    checkpoint: (unit: string, nextAction: string, fields = {}) =>
      change((db) =>
        addCheckpoint(db, unit, { confirmedContext: `Notes on ${unit}.`, nextAction, ...fields }),
      ),
    /** The checkpoint rows, read without Baton. */
    rows: () => change((db) => db.all("SELECT * FROM workflow_work_checkpoints ORDER BY project_revision")),
    /** Each start of the server. */
    starts: () => log().filter((entry) => entry.pid),
    saves: () => log().filter((entry) => entry.name === "gsd_checkpoint_save"),
  };
}
