import { closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { BatonError, type Env, fileError, messageOf, systemCode } from "../system/index.js";
import type { Json } from "./json.js";
import { type Connection, type Engine, nodeEngine, type SqlValue, wasmEngine } from "./sqlite-engines.js";

/** Runs one statement, with a value for each `?`. Its rows are of one moment; a later query may see later commits. */
export type Query = (sql: string, ...values: SqlValue[]) => Json[];

export interface DatabaseOptions {
  env: Env;
  /** A sentence that tells the user how to mend a damaged file. */
  repair?: string;
}

const patienceMs = 3000;
const retryMs = 25;
const sqliteMagic = "SQLite format 3\0";

/** Empty for a file that is absent. */
function firstBytes(path: string, length: number): Buffer {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    if (systemCode(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** Whether the file is a SQLite database, going by its header. */
export function isDatabase(path: string): boolean {
  try {
    return firstBytes(path, sqliteMagic.length).toString("latin1") === sqliteMagic;
  } catch {
    return false;
  }
}

/**
 * Changes when the main file is written or the WAL starts over. Commits appended to the WAL harm no reader.
 * Undefined while the main file is half written: a journal's first byte is set just before that begins.
 */
function generationOf(path: string): string | undefined {
  if (firstBytes(`${path}-journal`, 1)[0]) return undefined;
  const { mtimeNs, size } = statSync(path, { bigint: true });
  return `${mtimeNs} ${size} ${firstBytes(`${path}-wal`, 32).toString("hex")}`;
}

/** Runs queries beside a writer. One that the writer may have disturbed is run again on a new connection. */
class Reader {
  private readonly path: string;
  private readonly engine: Engine;
  private connection: Connection | undefined;
  private generation: string | undefined;

  constructor(path: string, engine: Engine) {
    this.path = path;
    this.engine = engine;
  }

  query(sql: string, values: SqlValue[]): Json[] {
    const deadline = Date.now() + patienceMs;
    for (;;) {
      const rows = this.attempt(sql, values);
      if (rows) return rows;
      this.close();
      if (Date.now() > deadline) throw new Error("database is locked");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryMs);
    }
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  private attempt(sql: string, values: SqlValue[]): Json[] | undefined {
    if (!this.connection) this.generation = generationOf(this.path);
    if (this.generation === undefined) return undefined;
    const disturbed = (): boolean => generationOf(this.path) !== this.generation;
    try {
      this.connection ??= this.engine(this.path);
      const rows = this.connection.all(sql, values);
      return this.connection.locks || !disturbed() ? rows : undefined;
    } catch (error) {
      if (disturbed() || /is locked/.test(messageOf(error))) return undefined;
      throw error;
    }
  }
}

function canRead(engine: Engine, path: string): boolean {
  let connection: Connection | undefined;
  try {
    connection = engine(path);
    connection.all("PRAGMA user_version", []);
    return true;
  } catch {
    return false;
  } finally {
    connection?.close();
  }
}

function explain(path: string, cause: unknown, repair = "Restore it from a backup."): BatonError {
  const message = messageOf(cause);
  const failure = (problem: string): BatonError =>
    new BatonError("unreadable", `${path} ${problem}`, { cause });
  if (cause instanceof BatonError) return cause;
  if (/is locked/.test(message)) {
    return failure(
      "is locked by another program. Try again when that has finished writing. If it crashed, start it once so that it recovers the file.",
    );
  }
  if (/malformed JSON/.test(message)) return failure(`holds a damaged record. ${repair}`);
  if (/malformed|not a database/.test(message))
    return failure(`is damaged (SQLite cannot read it). ${repair}`);
  if (/no such (?:table|column)|cannot join/.test(message)) {
    const problem = `${path} has other tables than this Baton knows (${message}). Update Baton.`;
    return new BatonError("unsupported-version", problem, { cause });
  }
  return fileError("read", path, cause);
}

/**
 * Lends `read` a database that may be in use, with the rows in its WAL. The database is neither copied nor written to.
 * A query that names a missing table or column throws the code `unsupported-version`.
 */
export async function readDatabase<T>(
  path: string,
  { env, repair }: DatabaseOptions,
  read: (query: Query) => T | Promise<T>,
): Promise<T> {
  const explained = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (cause) {
      throw explain(path, cause, repair);
    }
  };
  // The WAL lies beside the file itself, not beside a link to it.
  const real = explained(() => realpathSync.native(path));
  const native = nodeEngine();
  const reader = new Reader(real, native && canRead(native, real) ? native : await wasmEngine(env));
  try {
    return await read((sql, ...values) => explained(() => reader.query(sql, values)));
  } finally {
    reader.close();
  }
}
