import { existsSync } from "node:fs";
import { copyFile, mkdtemp, open, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { type Env, messageOf, systemCode, tempDirectory } from "@baton-handoff/core/internal/system";

export type Query = (sql: string) => unknown[];

/** The part of `node:sqlite` that is used. Node 20's types lack it. */
interface NodeSqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true },
  ) => { exec(sql: string): void; prepare(sql: string): { all(): unknown[] }; close(): void };
}

const busyTimeoutMs = 3000;
const node20TieringBudget = 1_800_000;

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

function readWithNode<T>({ DatabaseSync }: NodeSqlite, path: string, read: (query: Query) => T): T {
  const database = new DatabaseSync(path, { readOnly: true });
  try {
    database.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}; BEGIN`);
    return read((sql) => database.prepare(sql).all());
  } finally {
    database.close();
  }
}

function ignoreAbsence(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
}

/** Changes when the main file is written or the WAL starts over. Commits appended to the WAL harm no copy. */
async function generationOf(path: string): Promise<string> {
  const { mtimeNs, size } = await stat(path, { bigint: true });
  const walHeader = Buffer.alloc(32);
  const wal = await open(`${path}-wal`).catch(ignoreAbsence);
  await wal?.read(walHeader).finally(() => wal.close());
  return `${mtimeNs} ${size} ${walHeader.toString("hex")}`;
}

async function copyAtRest(path: string, copy: string): Promise<void> {
  for (const deadline = Date.now() + busyTimeoutMs; Date.now() < deadline; await sleep(25)) {
    const before = await generationOf(path);
    // Without a WAL, as under WSL, a journal means that a write is half done.
    if (existsSync(`${path}-journal`)) continue;
    await Promise.all([rm(copy, { force: true }), rm(`${copy}-wal`, { force: true })]);
    await copyFile(path, copy);
    await copyFile(`${path}-wal`, `${copy}-wal`).catch(ignoreAbsence);
    if (before === (await generationOf(path)) && !existsSync(`${path}-journal`)) return;
  }
  throw new Error("database is locked");
}

/** V8 would spend longer optimising SQLite than the whole command takes, and an exit waits for it. */
async function loadWasmSqlite(): Promise<typeof import("node-sqlite3-wasm")> {
  setFlagsFromString(`--wasm-tiering-budget=${2 ** 30}`);
  try {
    return (await import("node-sqlite3-wasm")).default;
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${node20TieringBudget}`);
  }
}

/** This build cannot share locks with GSD, so it is only ever given a copy. */
async function readWithWasm<T>(copy: string, read: (query: Query) => T): Promise<T> {
  const { Database } = await loadWasmSqlite();
  const database = new Database(copy, { readOnly: true });
  try {
    // It has no shared memory, and reads a WAL only in this mode.
    database.exec("PRAGMA locking_mode = EXCLUSIVE");
    return read((sql) => database.all(sql));
  } finally {
    database.close();
  }
}

/** Runs `read` on one consistent view of a database that may be in use, rows in its WAL included. */
export async function readDatabase<T>(path: string, env: Env, read: (query: Query) => T): Promise<T> {
  const sqlite = loadNodeSqlite();
  try {
    // Where the WAL has no index on disk, even a reader would create one and leave it behind.
    if (sqlite && existsSync(`${path}-shm`)) return readWithNode(sqlite, path, read);
  } catch (error) {
    // A sandbox may forbid the writing that a reader does to the WAL's index.
    if (!/unable to open|readonly database/.test(messageOf(error))) throw error;
  }
  const directory = await mkdtemp(join(tempDirectory(env), "baton-gsd-"));
  try {
    const copy = join(directory, "gsd.db");
    await copyAtRest(path, copy);
    return sqlite ? readWithNode(sqlite, copy, read) : await readWithWasm(copy, read);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
