import { join, resolve } from "node:path";
import type { Env, Sessions } from "@baton-handoff/core";
import { homeDirectory, namesIn, type Query, type Recorder, sqliteSessions } from "@baton-handoff/core/kit";
import { Conversation } from "./conversation.js";
import { Database, type OpencodeSession } from "./database.js";
import { isExport, readExport } from "./export.js";
import { Log } from "./log.js";
import { tools } from "./tools.js";

/** Enough to see past a few of the user's own `!` commands. */
const recentMessages = 8;

export function dataDirectory(env: Env): string {
  return join(env.XDG_DATA_HOME || join(homeDirectory(env), ".local", "share"), "opencode");
}

/** A build from another channel than the stable one has a database of its own. */
function databases(env: Env): string[] {
  const directory = dataDirectory(env);
  if (env.OPENCODE_DB) return [resolve(directory, env.OPENCODE_DB)];
  // 2.x has copied the sessions of its preview's database into the main one.
  const names = namesIn(directory).filter((name) => /^opencode(?!-next\.)(?:-[\w.-]+)?\.db$/.test(name));
  return names.map((name) => join(directory, name));
}

/** A new version adds tables of its own, and leaves the older ones stale. */
function newestVersion(tables: ReadonlySet<string>): number {
  return Math.max(...Array.from(tables, (name) => Number(/^session_v(\d+)$/.exec(name)?.[1] ?? 1)));
}

function readEnds(
  query: Query,
  sessions: readonly { session: OpencodeSession; to: Recorder }[],
  log: Log,
): void {
  const database = new Database(query);
  const ends = database.ends(sessions.map(({ session }) => session));
  for (const { session, to } of sessions) {
    to.describe({ headless: session.headless });
    const { prompt, settled } = ends.get(session.id) ?? {};
    const conversation = new Conversation(session, to, { log });
    if (session.revertedFrom) conversation.read(database.messages(session, to));
    else {
      const last = settled ? [settled] : database.messages(session, to, recentMessages);
      conversation.read([...(prompt ? [prompt] : []), ...last]);
    }
  }
}

const inDatabase = sqliteSessions<OpencodeSession>({
  label: "OpenCode",
  tools,
  // 1.x sets this only when Baton started it.
  callingVariable: "OPENCODE_SESSION_ID",
  instructionFiles: ["AGENTS.md"],
  databases: ({ env }) => databases(env),
  detect: (tables) =>
    newestVersion(tables) > 1 || ["session", "message", "part"].every((name) => tables.has(name)),
  isNewer: (tables) => newestVersion(tables) > 2,
  sessions: (query) => new Database(query).sessions(),
  read(query, session, to, { env }) {
    const database = new Database(query);
    const messagesOf = (id: string) => database.messages({ id, version: session.version }, to);
    to.describe({ headless: session.headless });
    new Conversation(session, to, { log: new Log(dataDirectory(env)), messagesOf }).read(
      messagesOf(session.id),
    );
  },
  readEnds: (query, sessions, { env }) => readEnds(query, sessions, new Log(dataDirectory(env))),
});

export const opencodeSessions: Sessions = {
  ...inDatabase,
  detect: async (path) => isExport(path) || inDatabase.detect(path),
  read: async (path, options) =>
    isExport(path) ? readExport(path, options) : inDatabase.read(path, options),
};
