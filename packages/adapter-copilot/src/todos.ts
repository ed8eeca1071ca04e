// The agent keeps its task list in a SQL table. The events hold only the statements, and `session.db` the result.

import type { Env, Task } from "@baton-handoff/core";
import { asText, type Json, readDatabase, taskStatus } from "@baton-handoff/core/kit";

type Row = Record<string, string>;

const literal = "'(?:[^']|'')*'";
const statements = new RegExp(`(?:${literal}|[^;'])+`, "g");
const tuples = new RegExp(String.raw`\(((?:${literal}|\([^()]*\)|[^'()])*)\)`, "g");
const values = new RegExp(String.raw`(?:${literal}|\([^()]*\)|[^',()])+`, "g");
const beforeWhere = new RegExp(String.raw`^((?:${literal}|[^'])*?)(?:\bWHERE\b([\s\S]*))?$`, "i");

function unquoted(value: string): string {
  return value
    .trim()
    .replace(/^'([\s\S]*)'$|^"([\s\S]*)"$/, "$1$2")
    .replaceAll("''", "'");
}

function listIn(text: string): string[] {
  return (text.match(values) ?? []).map(unquoted);
}

function taskOf({ id, title, description, status }: Json): Task {
  return {
    title: asText(title) || asText(id),
    description: asText(description) || undefined,
    status: taskStatus(status),
  };
}

/** Follows the simple statements that agents write, for a transcript that has no database beside it. */
export class TodoTable {
  private rows: Row[] = [];

  /** Returns the list if the query wrote to it. */
  run(query: string): Task[] | undefined {
    const wrote = (query.match(statements) ?? []).map((statement) =>
      this.apply(statement.replace(/^(?:\s*--.*\n)*/, "").trim()),
    );
    return wrote.includes(true) ? this.rows.map(taskOf) : undefined;
  }

  private apply(statement: string): boolean {
    const [, columns, inserted = ""] =
      /^(?:INSERT|REPLACE)[\w\s]{0,16} INTO todos\s*\(([^)]*)\)\s*VALUES([\s\S]*)/i.exec(statement) ?? [];
    if (columns) {
      const names = listIn(columns);
      for (const [, tuple = ""] of inserted.split(/\bON CONFLICT\b/i)[0]?.matchAll(tuples) ?? []) {
        const row: Row = Object.fromEntries(listIn(tuple).map((value, index) => [names[index], value]));
        const known = row.id && this.rows.find(({ id }) => id === row.id);
        if (!known) this.rows.push(row);
        else if (!/^INSERT OR IGNORE/i.test(statement)) Object.assign(known, row);
      }
      return true;
    }
    const [, verb, rest = ""] =
      /^(UPDATE|DELETE)\s+(?:FROM\s+)?todos\b(?:\s+SET\b)?([\s\S]*)/i.exec(statement) ?? [];
    if (!verb) return false;
    const [, changes = "", condition] = beforeWhere.exec(rest) ?? [];
    const chosen = this.where(condition);
    if (verb.toUpperCase() === "DELETE") this.rows = this.rows.filter((row) => !chosen.includes(row));
    for (const change of changes.match(values) ?? []) {
      const [, name, value = ""] = /^\s*(\w+)\s*=\s*(['"][\s\S]*)/.exec(change) ?? [];
      if (name) for (const row of chosen) row[name] = unquoted(value);
    }
    return true;
  }

  /** A condition that is not one `=` or `IN` chooses nothing. */
  private where(condition: string | undefined): Row[] {
    if (condition === undefined) return this.rows;
    const [, name = "", one, many] =
      /^\s*(\w+)\s*(?:=\s*('[^']*'|"[^"]*")|IN\s*\(([^()]*)\))\s*$/i.exec(condition) ?? [];
    const wanted = listIn(one ?? many ?? "");
    return this.rows.filter((row) => wanted.includes(row[name] ?? (name === "status" ? "pending" : "")));
  }
}

export function readTodos(database: string, env: Env): Promise<Task[]> {
  return readDatabase(database, { env }, (query) =>
    query("SELECT id, title, description, status FROM todos ORDER BY rowid").map(taskOf),
  );
}

/** Older releases keep the list as Markdown. */
export function checklistIn(text: string): Task[] {
  return [...text.matchAll(/^\s*[-*] \[(.)\] (.+)/gm)].map(([, mark = "", title = ""]) => ({
    title: title.trim(),
    status: /x/i.test(mark) ? "done" : "open",
  }));
}
