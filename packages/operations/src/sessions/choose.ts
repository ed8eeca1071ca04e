import { statSync } from "node:fs";
import { basename } from "node:path";
import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { notATranscript, withTranscript } from "@baton-handoff/core/internal/kit/transcripts";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readPassed } from "@baton-handoff/core/internal/store";
import { messageOf, realPath, shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { findFile } from "../sources/read.js";
import { findCallingSession } from "./calling.js";
import { describeSession } from "./describe.js";
import {
  findSessions,
  type HostSession,
  type SessionHost,
  type SessionRef,
  type SessionSummary,
  sessionHosts,
  summarizeSession,
} from "./list.js";

/** A session that hit a limit this long before the newest one is still the one that was meant. */
const limitWindowMs = 60 * 60_000;
/** Sessions that were last active this close together are as likely as each other. */
const tieWindowMs = 2 * 60_000;
const maxChoices = 8;

/** Asks the user which session they mean. */
export type ChooseSession = (sessions: SessionSummary[]) => Promise<SessionSummary>;

export interface SessionChoice {
  /** A session id, the start of one, or a transcript's path. */
  session?: string;
  host?: string;
  /** The host that the work is going to, whose sessions are not guessed at. */
  destination?: string;
  /** The command's own words, for the lines that an ambiguous choice offers. */
  words: readonly string[];
  choose?: ChooseSession;
}

/** The host whose transcript the file is. A host that cannot tell does not claim it. */
export async function detectTranscript(
  context: Context,
  hosts: readonly SessionHost[],
  path: string,
): Promise<SessionRef | undefined> {
  if (!statSync(path).isFile()) return undefined;
  for (const adapter of hosts) {
    try {
      if (await adapter.sessions.detect(path)) return { adapter, path };
    } catch (error) {
      context.warn(`${labelOf(adapter)} could not tell whether the file is its own: ${messageOf(error)}`);
    }
  }
  return undefined;
}

/** Those that pass the test, unless none does. */
function prefer(sessions: HostSession[], test: (session: HostSession) => boolean): HostSession[] {
  const passing = sessions.filter(test);
  return passing.length > 0 ? passing : sessions;
}

function near(sessions: HostSession[], windowMs: number): HostSession[] {
  const newest = Date.parse(sessions[0]?.updatedAt ?? "");
  return sessions.filter((session) => !(newest - Date.parse(session.updatedAt) > windowMs));
}

function likeliest(context: Context, sessions: HostSession[]): HostSession[] {
  const attended = prefer(sessions, ({ headless }) => !headless);
  const isWaiting = ({ adapter, id, updatedAt }: HostSession): boolean => {
    const passed = readPassed(context.env, adapter.name, id);
    return !passed || passed.at < updatedAt;
  };
  const atLimit = near(attended, limitWindowMs).filter(
    (one) => one.ending === "usage-limit" && isWaiting(one),
  );
  return prefer(near(atLimit.length > 0 ? atLimit : attended, tieWindowMs), isWaiting);
}

async function settle(context: Context, sessions: HostSession[], choice: SessionChoice): Promise<SessionRef> {
  const [first] = sessions;
  if (first && sessions.length === 1) return first;
  const offered = sessions.slice(0, maxChoices).map((one) => summarizeSession(context, one.adapter, one));
  const chosen = await choice.choose?.(offered);
  const session = sessions.find(
    ({ adapter, id, path }) => adapter.name === chosen?.host && id === chosen.id && path === chosen.path,
  );
  if (session) return session;
  const lines = offered.map(
    (one) =>
      `  ${shellLine([...context.command, ...choice.words, one.id])}\n      ${describeSession(one)}: "${one.lastRequest ?? ""}"`,
  );
  throw new BatonError("ambiguous", `Several sessions are as likely. Run one of these:\n${lines.join("\n")}`);
}

async function fromFile(context: Context, path: string, choice: SessionChoice): Promise<SessionRef> {
  const hosts = sessionHosts(context, choice.host);
  const claimed = await detectTranscript(context, hosts, path);
  if (!claimed) {
    return withTranscript(path, (file) => {
      throw notATranscript(file, hosts.map(labelOf).join(" or "));
    });
  }
  // A file that is named after an id holds one session, so the host's others need not be listed.
  if (/[0-9a-f]{8}/.test(basename(path))) return claimed;
  const file = realPath(path);
  const held = (await findSessions(context, [claimed.adapter], {})).filter(
    (session) => realPath(session.path) === file,
  );
  return held.length > 0 ? settle(context, held, choice) : claimed;
}

/** An id is matched as typed, and then in lower case, as a UUID may be typed in capitals. */
async function fromId(context: Context, typed: string, choice: SessionChoice): Promise<SessionRef> {
  for (const id of new Set([typed, typed.toLowerCase()])) {
    const sessions = await findSessions(context, sessionHosts(context, choice.host), { id });
    const exact = prefer(sessions, (session) => session.id === id);
    if (exact.length > 0) return settle(context, exact, choice);
  }
  const message = `There is no session or file named ${safeLine(typed)}. See what there is: baton sessions`;
  throw new BatonError("not-found", withCauses(context, message));
}

/** A host that could not be read may be why nothing was found, so the error takes over its warnings. */
function withCauses(context: Context, message: string): string {
  return [message, ...context.warnings.splice(0)].join("\n");
}

export async function chooseTranscript(context: Context, choice: SessionChoice): Promise<SessionRef> {
  const hosts = sessionHosts(context, choice.host);
  if (choice.session) {
    const path = findFile(context, choice.session);
    return path ? fromFile(context, path, choice) : fromId(context, choice.session, choice);
  }
  const calling = await findCallingSession(context, choice.host);
  if (calling) return calling;

  const { root } = await context.project();
  const others = choice.host ? hosts : hosts.filter(({ name }) => name !== choice.destination);
  const sessions = await findSessions(context, others, { within: root });
  if (sessions.length > 0) return settle(context, likeliest(context, sessions), choice);
  throw new BatonError(
    "nothing-found",
    withCauses(
      context,
      `No ${others.map(labelOf).join(" or ")} session ran in ${root}. Run this in the session's project, or see: baton sessions --all`,
    ),
  );
}
