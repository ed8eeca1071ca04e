import { statSync } from "node:fs";
import { basename } from "node:path";
import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { notATranscript, withTranscript } from "@baton-handoff/core/internal/kit/transcripts";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { clip, describeAge, messageOf, realPath, shellLine } from "@baton-handoff/core/internal/system";
import { adapterNamed, type Context } from "../context.js";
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
import { dayMs, findLikeliest, prefer } from "./rank.js";

const maxPassedOver = 3;
const maxChoices = 8;

/** Asks the user which session they mean. */
export type ChooseSession = (sessions: SessionSummary[]) => Promise<SessionSummary>;

export interface SessionChoice {
  /** A session id, the start of one, or a transcript's path. */
  session?: string;
  host?: string;
  /** The host that the work is going to, whose own sessions are less likely. */
  destination?: string;
  /** The command's own words, for the lines that an ambiguous choice offers. */
  words: readonly string[];
  /** What follows the session in those lines. */
  flags?: readonly string[];
  choose?: ChooseSession;
}

async function claims(context: Context, adapter: SessionHost, path: string): Promise<boolean> {
  try {
    return await adapter.sessions.detect(path);
  } catch (error) {
    context.warn(`${labelOf(adapter)} could not tell whether the file is its own: ${messageOf(error)}`);
    return false;
  }
}

async function sessionsInFile(context: Context, adapter: SessionHost, path: string): Promise<HostSession[]> {
  const file = realPath(path);
  const name = basename(file);
  return (await findSessions(context, [adapter], {})).filter(
    (session) =>
      session.path === path || (basename(session.path) === name && realPath(session.path) === file),
  );
}

/** The host whose transcript the file is. No two hosts claim the same file. */
export async function detectTranscript(
  context: Context,
  hosts: readonly SessionHost[],
  path: string,
): Promise<SessionRef | undefined> {
  if (!statSync(path).isFile()) return undefined;
  for (const adapter of hosts) if (await claims(context, adapter, path)) return { adapter, path };
  return undefined;
}

function commandFor(context: Context, { words, flags = [] }: SessionChoice, session: { id: string }): string {
  return shellLine([...context.command, ...words, session.id, ...flags]);
}

/** A session with its last request, and its folder when that is not this one. */
function describeChoice(context: Context, session: SessionSummary): string {
  const { cwd, lastRequest } = session;
  const place = cwd && realPath(cwd) !== realPath(context.cwd) ? `, in ${safeLine(cwd)}` : "";
  return `${describeSession(session)}${place}${lastRequest ? `: "${clip(lastRequest, 100)}"` : ""}`;
}

async function settle(
  context: Context,
  sessions: HostSession[],
  choice: SessionChoice,
): Promise<HostSession> {
  const [first] = sessions;
  if (first && sessions.length === 1) return first;
  const offered = sessions.slice(0, maxChoices).map((one) => summarizeSession(context, one.adapter, one));
  const chosen = await choice.choose?.(offered);
  const session = sessions.find(
    ({ adapter, id, path }) => adapter.name === chosen?.host && id === chosen.id && path === chosen.path,
  );
  if (session) return session;
  const lines = offered.map(
    (one) => `  ${commandFor(context, choice, one)}\n      ${describeChoice(context, one)}`,
  );
  throw new BatonError("ambiguous", `Several sessions are as likely. Run one of these:\n${lines.join("\n")}`);
}

async function fromFile(context: Context, path: string, choice: SessionChoice): Promise<SessionRef> {
  const hosts = sessionHosts(context, choice.host);
  const claimed = await detectTranscript(context, hosts, path);
  if (!claimed) {
    return withTranscript(path, (file) => {
      throw notATranscript(file, choice.host && hosts[0] ? labelOf(hosts[0]) : "known agent's");
    });
  }
  // A file that is named after an id holds one session, so the host's others need not be listed.
  if (/[0-9a-f]{8}/.test(basename(path))) return claimed;
  const held = await sessionsInFile(context, claimed.adapter, path);
  return held.length > 0 ? settle(context, held, choice) : claimed;
}

/** An id is matched as typed, and then in lower case, as a UUID may be typed in capitals. */
export async function sessionsById(context: Context, typed: string, host?: string): Promise<HostSession[]> {
  for (const id of new Set([typed, typed.toLowerCase()])) {
    const sessions = await findSessions(context, sessionHosts(context, host), { id });
    if (sessions.length > 0) return prefer(sessions, (session) => session.id === id);
  }
  return [];
}

/** A host that could not be read may be why nothing was found, so the error takes over its warnings. */
function withCauses(context: Context, message: string): string {
  return [message, ...context.warnings.splice(0)].join("\n");
}

/** The command that was meant, when a host's name stands where a session's belongs. */
function describeHostAsSession(
  context: Context,
  typed: string,
  { words, flags = [] }: SessionChoice,
): string {
  const host = context.adapters.find(({ name }) => name === typed.toLowerCase());
  const line = (...rest: string[]): string => shellLine([...context.command, ...rest, ...flags]);
  if (host && words[0] === "pass") return `\nName only the host that takes over: ${line("pass", host.name)}`;
  if (host?.sessions && words[0] === "capture")
    return `\nFor that host's latest session: ${line("capture", "--host", host.name)}`;
  return "";
}

async function fromId(context: Context, typed: string, choice: SessionChoice): Promise<SessionRef> {
  const sessions = await sessionsById(context, typed, choice.host);
  if (sessions.length > 0) return settle(context, sessions, choice);
  const readable = context.warnings.length > 0 ? " that can be read" : "";
  const message = `There is no session or file named ${safeLine(typed)}${readable}. See what there is: baton sessions`;
  throw new BatonError(
    "not-found",
    withCauses(context, message + describeHostAsSession(context, typed, choice)),
  );
}

/** Says when Baton's choice is old, and names the newer sessions that it passed over. */
function explainChoice(
  context: Context,
  chosen: HostSession,
  all: HostSession[],
  choice: SessionChoice,
): void {
  if (Date.now() - Date.parse(chosen.updatedAt) > dayMs) {
    const others = shellLine([...context.command, "sessions", "--all"]);
    context.warn(
      `The chosen session is over a day old: it was last active ${describeAge(chosen.updatedAt)}. To look for another: ${others}`,
    );
  }
  const newer = all.filter(({ updatedAt }) => Date.parse(updatedAt) > Date.parse(chosen.updatedAt));
  for (const session of newer.slice(0, maxPassedOver)) {
    const described = describeChoice(context, summarizeSession(context, session.adapter, session));
    context.warn(
      `A newer session was passed over: ${described}\n  To take that one: ${commandFor(context, choice, session)}`,
    );
  }
  if (newer.length > maxPassedOver)
    context.warn(
      `There are more newer sessions. To see them: ${shellLine([...context.command, "sessions"])}`,
    );
}

async function fromRanking(context: Context, choice: SessionChoice): Promise<SessionRef> {
  const { best, sessions } = await findLikeliest(
    context,
    sessionHosts(context, choice.host),
    choice.destination,
  );
  const [first] = best;
  if (!first) {
    const { root } = await context.project();
    const kind = choice.host
      ? `${labelOf(adapterNamed(context, choice.host, "sessions"))} session`
      : "agent session";
    const message = `No ${kind} ran in ${root}. Run this in the session's project, or see: baton sessions --all`;
    throw new BatonError("nothing-found", withCauses(context, message));
  }
  const chosen = await settle(context, best, choice);
  // The user saw the others that were offered.
  explainChoice(
    context,
    chosen,
    sessions.filter((session) => !best.includes(session)),
    choice,
  );
  return chosen;
}

/** The session that is named, or else the calling one, or else the likeliest of this repository. */
export async function chooseTranscript(context: Context, choice: SessionChoice): Promise<SessionRef> {
  if (!choice.session)
    return (await findCallingSession(context, choice.host)) ?? fromRanking(context, choice);
  const path = findFile(context, choice.session);
  return path ? fromFile(context, path, choice) : fromId(context, choice.session, choice);
}
