import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { checkout, type User } from "./user.js";

/** The fixture that is cloned for each host that keeps a session in files. */
const fileCases = [
  "claude/usage-limit",
  "codex/usage-limit",
  "gemini/usage-limit",
  "qwen/usage-limit",
  "copilot/usage-limit",
  "pi/usage-limit",
  "gsd/jobs-and-questions",
  "cursor/plan-and-limit",
];

function openCase(name: string): {
  directory: string;
  expected: Record<"id" | "cwd" | "folder" | "transcript", string>;
} {
  const directory = join(checkout, "fixtures/sessions", name);
  return { directory, expected: JSON.parse(readFileSync(join(directory, "expected.json"), "utf8")) };
}

function slugOf(path: string): string {
  return path.slice(1).replace(/[^a-z0-9]/gi, "-");
}

function cloneFiles(user: User, name: string, count: number): void {
  const { directory, expected } = openCase(name);
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "expected.json")
    .map((entry) => join(entry.parentPath, entry.name));
  for (const file of files) {
    const moved = (text: string): string =>
      text.replaceAll(expected.cwd, user.cwd).replaceAll(slugOf(expected.cwd), slugOf(user.cwd));
    const path = moved(join(expected.folder, relative(directory, file)));
    const content = moved(readFileSync(file, "utf8"));
    for (let number = 0; number < count; number++) {
      // Some hosts name a file after the first eight characters of its id alone.
      const renamed = (text: string): string =>
        text.replaceAll(expected.id.slice(0, 8), number.toString(16).padStart(8, "0"));
      user.write(join(user.home, renamed(path)), renamed(content));
    }
  }
}

function cloneRows(user: User, count: number): void {
  const { directory, expected } = openCase("opencode/version-1");
  const path = user.write(join(user.home, expected.folder, expected.transcript), "");
  copyFileSync(join(directory, expected.transcript), path);
  const { Database } = createRequire(join(checkout, "packages/core/package.json"))("node-sqlite3-wasm");
  const database = new Database(path);
  database.exec("PRAGMA foreign_keys = OFF; PRAGMA page_size = 4096; VACUUM; BEGIN");
  database.run("UPDATE session SET directory = ?", user.cwd);
  for (const table of ["session", "message", "part"]) {
    const columns = database
      .all(`PRAGMA table_info(${table})`)
      .map(({ name }: { name: string }) =>
        /^(?:session_|message_)?id$/.test(name) ? `${name} || ?1` : name,
      );
    const owner = table === "session" ? "id" : "session_id";
    for (let number = 0; number < count; number++) {
      database.run(`INSERT INTO ${table} SELECT ${columns} FROM ${table} WHERE ${owner} = ?2`, [
        `-${number}`,
        expected.id,
      ]);
    }
  }
  database.exec("COMMIT");
  database.close();
}

/** Gives every host this many sessions, all in the user's project. */
export function fillEveryHost(user: User, count: number): void {
  for (const name of fileCases) cloneFiles(user, name, count);
  cloneRows(user, count);
}
