import { BatonError, type SessionEvent } from "@baton-handoff/core";
import { readSession } from "@baton-handoff/core/internal/kit/transcripts";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { fold, parseQuery, type Term } from "@baton-handoff/core/internal/store/discovery";
import { messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import type { Context } from "../context.js";
import {
  findRepositorySessions,
  findSessions,
  type HostSession,
  type SessionSummary,
  sessionHosts,
  summarizeSession,
} from "./list.js";

export interface SessionsOptions {
  host?: string;
  /** Every project's sessions, not only this repository's. */
  all?: boolean;
  /** Default: no limit. */
  limit?: number;
  /** Only sessions in which the user said all of these words. */
  keywords?: readonly string[];
}

/** The line of the user's that holds most of the terms, if the user said them all in this session. */
async function findWords(
  context: Context,
  session: HostSession,
  terms: readonly Term[],
): Promise<string | undefined> {
  const missing = new Set(terms);
  let best = { line: "", count: 0 };
  const onEvent = (event: SessionEvent): void => {
    if (event.type !== "user") return;
    const folded = fold(event.text);
    if (!terms.some(({ isIn }) => isIn(folded))) return;
    // Redacted before it is split, as a secret can span lines.
    for (const line of redactText(event.text).text.split("\n")) {
      const held = terms.filter(({ isIn }) => isIn(fold(line)));
      for (const term of held) missing.delete(term);
      if (held.length > best.count) best = { line, count: held.length };
    }
  };
  const { adapter, path, id } = session;
  try {
    await readSession(adapter.sessions, path, {
      id,
      cwd: context.cwd,
      env: context.env,
      skim: true,
      onEvent,
    });
  } catch (error) {
    if (!(error instanceof BatonError && error.code === "no-turns"))
      context.warn(`Session ${id} was not searched: ${messageOf(error)}`);
  }
  return missing.size === 0 ? safeLine(best.line) : undefined;
}

/** Newest first. With keywords, each session is read whole. */
export async function listSessions(
  context: Context,
  { host, all, limit, keywords = [] }: SessionsOptions = {},
): Promise<SessionSummary[]> {
  const terms = parseQuery(keywords);
  if (keywords.length > 0 && terms.length === 0)
    throw new BatonError("usage", "Give at least one word to search for.");
  const hosts = sessionHosts(context, host);
  const needed = terms.length === 0 ? limit : undefined;
  const sessions = all
    ? await findSessions(context, hosts, { limit: needed })
    : await findRepositorySessions(context, hosts, needed);
  const summarize = (session: HostSession): SessionSummary =>
    summarizeSession(context, session.adapter, session);
  if (terms.length === 0) return sessions.slice(0, limit).map(summarize);

  const found: SessionSummary[] = [];
  for (const [index, session] of sessions.entries()) {
    if (found.length === limit) break;
    context.onProgress?.(index / sessions.length);
    const match = await findWords(context, session, terms);
    if (match !== undefined) found.push({ ...summarize(session), match });
  }
  return found;
}
