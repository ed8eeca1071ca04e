// 1.x and 2.x share a file, with tables of their own. It has tables of credentials too, which no query names.

import {
  asNumber,
  asObjects,
  asText,
  type Json,
  parseObject,
  type Query,
  type Recorder,
  type SessionRow,
} from "@baton-handoff/core/kit";

export interface OpencodeSession extends SessionRow {
  /** Whose tables hold it. */
  version: 1 | 2;
  updatedAt: number;
  headless: boolean;
  /** The message from which `/undo` dropped the rest. The rows stay until the next prompt. */
  revertedFrom?: string;
  /** In 2.x, the directory as seen from the top of the repository. */
  subpath?: string;
}

/** A session's last prompt, and its last message if that alone tells how it ended. */
interface Ends {
  prompt?: Json;
  settled?: Json;
}

const pageSize = 40;
const listed = "(SELECT value FROM json_each(?))";
const newestFirst = { 1: "ORDER BY time_created DESC, id DESC", 2: "ORDER BY seq DESC" };
const messageTable = { 1: "message", 2: "session_message" };
/** SQLite's own functions fail the whole query on one damaged row. */
const field = (column: string, key: string): string =>
  `CASE WHEN json_valid(${column}) THEN json_extract(${column}, '$.${key}') END`;

/** `opencode run` in 1.x forbids questions, as there is nobody to answer. */
export function forbidsQuestions(rules: string): boolean {
  return /"permission": ?"question",[^}]*"action": ?"deny"/.test(rules);
}

function selectSessions(version: 1 | 2): string {
  // 2.x does not mark a headless run, but notes when a person has seen the end of a turn.
  const ofV2 =
    version === 2
      ? ", 'path', path, 'unseen', time_idle AND time_viewed IS NULL AND version NOT LIKE '1.%'"
      : "";
  // One text is much quicker to take from SQLite than thousands of cells.
  return `SELECT json_group_array(json_object('id', id, 'parent_id', parent_id, 'directory', directory,
      'permission', permission, 'time_created', time_created, 'time_updated', time_updated,
      'reverted', ${field("revert", "messageID")} ${ofV2})) AS list
    FROM ${version === 2 ? "session_v2" : "session"}`;
}

const selectEnds = {
  1: `SELECT value AS id,
    (SELECT data FROM message WHERE session_id = value ${newestFirst[1]} LIMIT 1) AS last,
    (SELECT (SELECT json_group_array(json(data)) FROM part WHERE message_id = m.id AND ${field("data", "type")} = 'text'
        AND ${field("data", "synthetic")} IS NOT 1)
      FROM message m WHERE session_id = value AND ${field("m.data", "role")} = 'user'
        AND EXISTS (SELECT 1 FROM part p WHERE message_id = m.id AND ${field("p.data", "type")} = 'text'
          AND ${field("p.data", "synthetic")} IS NOT 1 AND ${field("p.data", "ignored")} IS NOT 1)
      ${newestFirst[1]} LIMIT 1) AS prompt
    FROM json_each(?)`,
  2: `SELECT value AS id,
    (SELECT CASE WHEN m.type = 'idle' THEN data END FROM session_message m WHERE session_id = value ${newestFirst[2]} LIMIT 1) AS last,
    (SELECT data FROM session_message m WHERE session_id = value AND m.type = 'user' ${newestFirst[2]} LIMIT 1) AS prompt
    FROM json_each(?)`,
};

function endsOf(version: 1 | 2, row: Json): Ends {
  const last = parseObject(asText(row.last));
  if (version === 2) {
    const prompt = parseObject(asText(row.prompt));
    return { prompt: prompt && { ...prompt, type: "user" }, settled: last && { ...last, type: "idle" } };
  }
  const parts = parseObject(`{"parts":${asText(row.prompt)}}`)?.parts;
  const isSettled = last?.role === "assistant" && !last.summary && (last.error || last.finish === "stop");
  return {
    prompt: parts ? { info: { role: "user" }, parts } : undefined,
    settled: isSettled ? { info: last } : undefined,
  };
}

/** Gives messages in the shapes of `opencode export`: `{info, parts}` in 1.x, and an object with a `type` in 2.x. */
export class Database {
  private readonly query: Query;
  private readonly tables: ReadonlySet<unknown>;

  constructor(query: Query) {
    this.query = query;
    this.tables = new Set(
      query("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name),
    );
  }

  /** 2.x copies each session of 1.x under the same id. The copy that was worked on last counts. */
  sessions(): OpencodeSession[] {
    const sessions = new Map<string, OpencodeSession>();
    const hasV2 = this.tables.has("session_v2");
    const versions = hasV2
      ? this.tables.has("session")
        ? ([2, 1] as const)
        : ([2] as const)
      : ([1] as const);
    for (const version of versions) {
      for (const row of asObjects(JSON.parse(asText(this.query(selectSessions(version))[0]?.list)))) {
        const [id, updatedAt] = [asText(row.id), asNumber(row.time_updated) ?? 0];
        if (updatedAt <= (sessions.get(id)?.updatedAt ?? -1)) continue;
        sessions.set(id, {
          id,
          version,
          updatedAt,
          startedAt: asNumber(row.time_created),
          cwd: asText(row.directory) || undefined,
          subagent: Boolean(row.parent_id),
          headless: row.unseen === 1 || forbidsQuestions(asText(row.permission)),
          subpath: asText(row.path),
          revertedFrom: asText(row.reverted) || undefined,
        });
      }
    }
    return [...sessions.values()];
  }

  ends(sessions: readonly OpencodeSession[]): Map<string, Ends> {
    const ends = new Map<string, Ends>();
    for (const version of [1, 2] as const) {
      const ids = sessions.filter((session) => session.version === version).map(({ id }) => id);
      const rows = ids.length > 0 ? this.query(selectEnds[version], JSON.stringify(ids)) : [];
      for (const row of rows) ends.set(asText(row.id), endsOf(version, row));
    }
    return ends;
  }

  /** In order: all of them, or only the `last` few. */
  *messages(
    { id, version }: Pick<OpencodeSession, "id" | "version">,
    to: Recorder,
    last = -1,
  ): Generator<Json> {
    const parse = ({ data }: Json): Json[] => {
      const record = parseObject(asText(data));
      if (!record) to.warn("Skipped a damaged record in the session.");
      return record ? [record] : [];
    };
    const table = messageTable[version];
    const order = this.query(
      `SELECT id FROM ${table} WHERE session_id = ? ${newestFirst[version]} LIMIT ?`,
      id,
      last,
    );
    const ids = order.map((row) => row.id).reverse();
    for (let start = 0; start < ids.length; start += pageSize) {
      const page = JSON.stringify(ids.slice(start, start + pageSize));
      const parts = this.parts(version, id, page);
      for (const row of this.query(
        `SELECT * FROM ${table} WHERE id IN ${listed} ${newestFirst[version]}`,
        page,
      ).reverse()) {
        const own = parts.filter((part) => part.message_id === row.id).flatMap(parse);
        for (const data of parse(row)) {
          if (version === 1) yield { info: { ...data, id: row.id }, parts: own };
          else
            yield {
              ...data,
              id: row.id,
              type: row.type,
              updated: row.time_updated,
              ...(own.length > 0 && { content: own }),
            };
        }
      }
    }
  }

  private parts(version: 1 | 2, session: string, messages: string): Json[] {
    if (version === 1)
      return this.query(
        `SELECT message_id, data FROM part WHERE message_id IN ${listed} ORDER BY message_id, id`,
        messages,
      );
    if (!this.tables.has("session_part")) return [];
    const select = `SELECT message_id, json_insert(data, '$.type', type) AS data FROM session_part
      WHERE session_id = ? AND message_id IN ${listed} AND json_valid(data) ORDER BY message_id, ordinal`;
    return this.query(select, session, messages);
  }
}
