import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import type {
  ReadOptions,
  SessionInfo,
  SessionQuery,
  SessionReading,
  Sessions,
} from "../adapter/sessions.js";
import { requestIn } from "../model/marks.js";
import { BatonError, type Place } from "../system/index.js";
import { asTime } from "./json.js";
import { Outline } from "./jsonl/outline.js";
import { withinTest } from "./query.js";
import {
  addFacts,
  createRecorder,
  newerFormatWarning,
  type RecordedHost,
  type Recorder,
  type SessionFacts,
} from "./recorder.js";
import { isDatabase, type Query, readDatabase } from "./sqlite.js";

/** A session as its own row describes it. A host may add whatever else its `read` needs. */
export interface SessionRow {
  id: string;
  cwd?: string;
  /** As text, or in milliseconds since 1970. */
  updatedAt: string | number;
  startedAt?: string | number;
  /** A subagent's session is never listed. */
  subagent?: boolean;
}

/** A host that keeps its sessions in SQLite. Baton runs no statement but those that it gives. */
export interface SqliteHost<Row extends SessionRow = SessionRow>
  extends RecordedHost,
    Pick<Sessions, "instructionFiles"> {
  /** The variable in which the host gives its commands the session's id. */
  callingVariable?: string;
  /** Where the host keeps its databases. SQLite is not loaded unless one exists. */
  databases(place: Place): Iterable<string>;
  /** Whether a database with these tables is this host's. */
  detect(tables: ReadonlySet<string>): boolean;
  /** Whether these tables are of a newer format, whose sessions the reader misses. It is then a warning. */
  isNewer?(tables: ReadonlySet<string>): boolean;
  /** Every session in the database, in any order. */
  sessions(query: Query): Iterable<Row>;
  /** Tells the recorder what happened in the session. Query a few rows at a time, to keep memory bounded. */
  read(query: Query, session: Row, to: Recorder, place: Place): void | Promise<void>;
  /**
   * For a listing: tells each session's recorder its last prompt and then its ending, in few queries.
   * Without it, every listed session is read whole.
   */
  readEnds?(query: Query, sessions: readonly { session: Row; to: Recorder }[], place: Place): void;
}

const updateTime = ({ updatedAt }: SessionRow): string => asTime(updatedAt) ?? new Date(0).toISOString();

function newestFirst<Session extends Pick<SessionRow, "updatedAt">>(sessions: Session[]): Session[] {
  const timeOf = ({ updatedAt }: Session): number => new Date(updatedAt).getTime() || 0;
  return sessions.sort((a, b) => timeOf(b) - timeOf(a));
}

function tablesOf(query: Query): Set<string> {
  return new Set(
    query("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => String(name)),
  );
}

/** `readDatabase`, with the host named in the error for tables that are not as expected. */
async function readHostDatabase<T>(
  { label }: RecordedHost,
  path: string,
  { env }: Place,
  read: (query: Query) => Promise<T>,
): Promise<T> {
  try {
    return await readDatabase(path, { env }, read);
  } catch (cause) {
    if (!(cause instanceof BatonError) || cause.code !== "unsupported-version" || !cause.cause) throw cause;
    const message = `${path} has other tables than Baton knows. ${newerFormatWarning(label)}`;
    throw new BatonError("unsupported-version", message, { cause });
  }
}

function listDatabase<Row extends SessionRow>(
  host: SqliteHost<Row>,
  path: string,
  wanted: SessionQuery,
): Promise<SessionInfo[]> {
  const isWithin = withinTest(wanted);
  return readHostDatabase(host, path, wanted, async (query) => {
    const rows = [...host.sessions(query)].filter(
      ({ id, cwd, subagent }) => !subagent && id.startsWith(wanted.id ?? "") && isWithin(cwd),
    );
    const waiting = newestFirst(rows).map((session) => ({ session, to: new Outline() }));
    const limit = wanted.limit || waiting.length;
    let outlines: typeof waiting = [];
    while (waiting.length > 0 && outlines.filter(({ to }) => to.end).length < limit) {
      const batch = waiting.splice(0, limit);
      if (host.readEnds) host.readEnds(query, batch, wanted);
      else for (const { session, to } of batch) await host.read(query, session, to, wanted);
      outlines = outlines.concat(batch);
    }
    if (host.isNewer?.(tablesOf(query)) || outlines.some(({ to }) => to.isUnknown && !to.end))
      wanted.onWarning?.(newerFormatWarning(host.label));
    // A session in which nothing was asked has nothing to hand off.
    return outlines
      .filter(({ to }) => to.end || wanted.id !== undefined)
      .map(({ session, to }) => ({
        id: session.id,
        path,
        headless: false,
        ...addFacts<SessionFacts>({ cwd: session.cwd }, to.facts),
        updatedAt: updateTime(session),
        ...(to.end ?? { ending: "finished" }),
        lastRequest: to.prompts.map(requestIn).findLast(Boolean),
      }));
  });
}

async function listSqlite<Row extends SessionRow>(
  host: SqliteHost<Row>,
  wanted: SessionQuery,
): Promise<SessionInfo[]> {
  let sessions: SessionInfo[] = [];
  for (const path of host.databases(wanted)) {
    try {
      if (existsSync(path)) sessions = sessions.concat(await listDatabase(host, path, wanted));
    } catch (error) {
      if (!(error instanceof BatonError)) throw error;
      wanted.onWarning?.(error.message);
    }
  }
  return newestFirst(sessions);
}

/** The session that was asked for. Without an id, the newest, and one of this directory if there is any. */
function chooseRow<Row extends SessionRow>(rows: Row[], { id, cwd, env }: ReadOptions): Row | undefined {
  if (id !== undefined) return rows.find((row) => row.id === id);
  const sessions = newestFirst(rows.filter(({ subagent }) => !subagent));
  const isHere = withinTest({ cwd, env, within: cwd });
  return sessions.find((session) => isHere(session.cwd)) ?? sessions[0];
}

function readSqlite<Row extends SessionRow>(
  host: SqliteHost<Row>,
  path: string,
  options: ReadOptions,
): Promise<SessionReading> {
  return readHostDatabase(host, path, options, async (query) => {
    const fix = "Run `baton sessions` to see the sessions that Baton can read.";
    const rows = [...host.sessions(query)];
    const session = chooseRow(rows, options);
    if (!session) {
      throw new BatonError("not-found", `${path} holds no ${options.id ? "such " : ""}session. ${fix}`);
    }
    const to = createRecorder(host, options);
    const count = rows.filter(({ subagent }) => !subagent).length;
    if (options.id === undefined && count > 1) {
      to.warn(`${path} holds ${count} sessions, and ${session.id} was read. Name another by its id. ${fix}`);
    }
    if (host.isNewer?.(tablesOf(query))) to.warn(newerFormatWarning(host.label));
    to.describe({ cwd: session.cwd });
    await host.read(query, session, to, options);
    const times = { startedAt: asTime(session.startedAt), updatedAt: updateTime(session) };
    return { id: session.id, path, headless: false, ...times, ...to.finish() };
  });
}

/** The sessions of a host that keeps them in SQLite. The database is neither copied nor written to. */
export function sqliteSessions<Row extends SessionRow>(host: SqliteHost<Row>): Sessions {
  const { callingVariable, instructionFiles, recordsResults } = host;
  return {
    instructionFiles,
    recordsResults,
    calling: ({ env }) => (callingVariable && env[callingVariable]) || undefined,
    list: (query) => listSqlite(host, query),
    // The contract gives `detect` no environment, and a link to the database needs the temp directory.
    detect: async (path) =>
      isDatabase(path) &&
      readDatabase(path, { env: { TMPDIR: tmpdir() } }, (query) => host.detect(tablesOf(query))),
    read: (path, options) => readSqlite(host, path, options),
  };
}
