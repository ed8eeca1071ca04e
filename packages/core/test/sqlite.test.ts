import {
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@baton-handoff/test-support";
import sqlite from "node-sqlite3-wasm";
import { expect, onTestFinished, test } from "vitest";
import { isDatabase, type Query, readDatabase } from "../src/kit/sqlite.js";

/** A database whose writer stays open. Without `wal` it has a rollback journal. */
function liveDatabase({ wal = true } = {}) {
  const user = scratch({ git: false, name: "my app #1?" });
  const path = join(user.cwd, "data", "host.db");
  mkdirSync(dirname(path));
  const writer = new sqlite.Database(path);
  onTestFinished(() => void (writer.isOpen && writer.close()));
  if (wal) writer.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL");
  writer.exec("CREATE TABLE notes (id INTEGER PRIMARY KEY, text); INSERT INTO notes (text) VALUES ('first')");
  const read = <T>(use: (query: Query) => T, file = path) => readDatabase(file, { env: user.env }, use);
  return { ...user, path, writer, read };
}

const texts = (query: Query) => query("SELECT text FROM notes ORDER BY id").map(({ text }) => text);

test("reads rows that are only in the WAL of a locked database, and changes nothing", async () => {
  const { path, read, temp } = liveDatabase();
  const files = () => readdirSync(dirname(path)).filter((name) => !name.endsWith(".lock"));
  const contents = () => files().map((name) => [name, readFileSync(join(dirname(path), name), "hex")]);
  const before = contents();
  expect(readFileSync(path, "utf8")).not.toContain("first");
  const copies = await read((query) => {
    expect(texts(query)).toEqual(["first"]);
    return readdirSync(temp, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  });
  if (process.platform !== "win32") expect(copies).toEqual([]);
  expect(contents()).toEqual(before);
  expect(readdirSync(temp)).toEqual([]);
});

test("leaves no WAL beside a database that was closed", async () => {
  const { path, writer, read } = liveDatabase();
  writer.close();
  expect(await read(texts)).toEqual(["first"]);
  expect(readdirSync(dirname(path))).toEqual(["host.db"]);
});

test("binds values, and refuses to write", async () => {
  const { read } = liveDatabase();
  const text = "'); DROP TABLE notes; -- 重量";
  expect(await read((query) => query("SELECT ? AS text, ? AS time", text, 1798282093490))).toEqual([
    { text, time: 1798282093490 },
  ]);
  await expect(read((query) => query("DELETE FROM notes"))).rejects.toThrow(/readonly/);
});

test("a query after the writer has emptied its WAL into the database sees whole commits", async () => {
  const { writer, read } = liveDatabase();
  await read((query) => {
    expect(texts(query)).toEqual(["first"]);
    writer.exec("INSERT INTO notes (text) VALUES ('second'); PRAGMA wal_checkpoint(TRUNCATE)");
    writer.exec("INSERT INTO notes (text) VALUES ('third')");
    expect(texts(query)).toEqual(["first", "second", "third"]);
  });
});

test.each([true, false])("an open transaction is not seen (WAL: %s)", async (wal) => {
  const { writer, read } = liveDatabase({ wal });
  writer.exec("BEGIN EXCLUSIVE; UPDATE notes SET text = 'uncommitted'");
  expect(await read(texts)).toEqual(["first"]);
});

test.skipIf(process.platform === "win32")("finds the WAL of a database behind a link", async () => {
  const { path, home, read } = liveDatabase();
  symlinkSync(path, join(home, "link.db"));
  expect(await read(texts, join(home, "link.db"))).toEqual(["first"]);
});

test.skipIf(process.platform === "win32")("reads rows five gigabytes into a database", async () => {
  const { path, writer, read } = liveDatabase();
  writer.close();
  // The file is sparse. Its header counts the hole as pages, so that a new table lands after it.
  const bytes = readFileSync(path);
  bytes.writeUInt32BE((5 * 2 ** 30) / bytes.readUInt16BE(16), 28);
  writeFileSync(path, bytes);
  truncateSync(path, 5 * 2 ** 30);
  const again = new sqlite.Database(path);
  again.exec("PRAGMA locking_mode = EXCLUSIVE; CREATE TABLE far (text); INSERT INTO far VALUES ('last')");
  again.close();
  expect(statSync(path).size).toBeGreaterThan(5 * 2 ** 30);
  expect(await read((query) => query("SELECT text FROM far"))).toEqual([{ text: "last" }]);
});

test("names a missing table, a missing file and a file of another kind", async () => {
  const { path, cwd, write, read } = liveDatabase();
  const other = write("other.db", "not a database ".repeat(20));
  await expect(read((query) => query("SELECT * FROM gone"))).rejects.toMatchObject({
    code: "unsupported-version",
  });
  await expect(read(texts, join(cwd, "gone.db"))).rejects.toMatchObject({ code: "not-found" });
  await expect(read(texts, other)).rejects.toThrow(/other\.db is damaged/);
  expect([path, other, cwd].map(isDatabase)).toEqual([true, false, false]);
});
