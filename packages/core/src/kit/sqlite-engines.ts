// Two ways to open another program's database that neither copy it nor leave anything beside it.

import {
  accessSync,
  constants,
  existsSync,
  linkSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BatonError, type Env, messageOf, tempDirectory } from "../system/index.js";
import type { Json } from "./json.js";

export type SqlValue = string | number | null;

export interface Connection {
  /** Whether it takes SQLite's locks. One that does not can read pages that a writer is changing. */
  locks: boolean;
  all(sql: string, values: SqlValue[]): Json[];
  close(): void;
}

export type Engine = (path: string) => Connection;

/** The part of `node:sqlite` that is used. Node 20's types lack it. */
interface NodeSqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true },
  ) => { prepare(sql: string): { all(...values: SqlValue[]): Json[] }; close(): void };
}

/** Loading it emits an ExperimentalWarning, which means nothing to Baton's users. */
function loadNodeSqlite(): NodeSqlite | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule?.("node:sqlite") as NodeSqlite | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Node's own SQLite, from 22.15. It cannot read a WAL that has no index, or one that is locked. */
export function nodeEngine(): Engine | undefined {
  const sqlite = loadNodeSqlite();
  if (!sqlite) return undefined;
  return (path) => {
    // A plain read-only open would create a missing WAL and its index, and write to the index.
    const locks = existsSync(`${path}-wal`);
    const address = `${pathToFileURL(path)}?${locks ? "readonly_shm=1" : "immutable=1"}`;
    const database = new sqlite.DatabaseSync(address, { readOnly: true });
    return {
      locks,
      all: (sql, values) => database.prepare(sql).all(...values),
      close: () => database.close(),
    };
  };
}

/** Windows lets only administrators make a symbolic link. */
const link = process.platform === "win32" ? linkSync : symlinkSync;

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A private folder with a link to the database, named `db`, and one to its WAL. */
function linkInTemp(path: string, env: Env): string {
  let directory: string | undefined;
  try {
    directory = mkdtempSync(join(tempDirectory(env), "baton-sqlite-"));
    link(path, join(directory, "db"));
  } catch (cause) {
    if (directory) rmSync(directory, { recursive: true, force: true });
    const advice = "Baton reads it through a link, so check that the temp directory is writable";
    throw new BatonError("unreadable", `Cannot read ${path} (${messageOf(cause)}). ${advice}.`, { cause });
  }
  return directory;
}

/**
 * SQLite in WebAssembly, for any Node. It locks by making a folder beside the database, which no other
 * program heeds, so it is given a link in a folder of Baton's own.
 */
export async function wasmEngine(env: Env): Promise<Engine> {
  // V8 would optimize SQLite in the background, which takes several times the CPU that the queries do.
  (await import("node:v8")).setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  const { Database } = (await import("node-sqlite3-wasm")).default;
  return (path) => {
    const directory = linkInTemp(path, env);
    const remove = (): void => rmSync(directory, { recursive: true, force: true });
    try {
      // It opens a WAL for writing, though it writes nothing, and a sandbox may forbid that.
      const wal = `${path}-wal`;
      if (isWritable(wal)) link(wal, join(directory, "db-wal"));
      else if (existsSync(wal)) writeFileSync(join(directory, "db-wal"), readFileSync(wal));
      const database = new Database(join(directory, "db"), { readOnly: true });
      // It has no shared memory, and reads a WAL only in this mode.
      database.exec("PRAGMA locking_mode = EXCLUSIVE");
      return {
        locks: false,
        all: (sql, values) => database.all(sql, values),
        close() {
          database.close();
          remove();
        },
      };
    } catch (error) {
      remove();
      throw error;
    }
  };
}
