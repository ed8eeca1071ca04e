import { statSync } from "node:fs";
import { BatonError } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { notATranscript, withTranscript } from "@baton-handoff/core/internal/kit";
import { safeLine } from "@baton-handoff/core/internal/redaction";
import { readPickup } from "@baton-handoff/core/internal/store";
import { shellLine } from "@baton-handoff/core/internal/system";
import type { Context } from "../context.js";
import { findFile } from "../sources/read.js";
import { describeSession } from "./describe.js";
import {
  findSessions,
  type HostSession,
  type SessionHost,
  type SessionSummary,
  sessionHosts,
  summarizeSession,
} from "./list.js";

/** A session that hit a limit this long before the newest one is still the one that was meant. */
const limitWindowMs = 60 * 60_000;
/** Sessions that were last active this close together are as likely as each other. */
const tieWindowMs = 2 * 60_000;
const maxChoices = 8;

export interface Transcript {
  adapter: SessionHost;
  path: string;
}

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

/** The session whose agent is running Baton. One host may have started the other, so the newer wins. */
export async function findCallingSession(context: Context, host?: string): Promise<HostSession | undefined> {
  const found = sessionHosts(context, host).map((adapter) => {
    const id = adapter.sessions.calling(context);
    return id ? findSessions(context, [adapter], { id }) : [];
  });
  return (await Promise.all(found))
    .flat()
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))[0];
}

export async function detectTranscript(
  hosts: readonly SessionHost[],
  path: string,
): Promise<Transcript | undefined> {
  if (!statSync(path).isFile()) return undefined;
  for (const adapter of hosts) if (await adapter.sessions.detect(path)) return { adapter, path };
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
  const isWaiting = ({ id, updatedAt }: HostSession): boolean => {
    const passed = readPickup(context.env, "passed", id);
    return !passed || passed.at < updatedAt;
  };
  const atLimit = near(attended, limitWindowMs).filter(
    (one) => one.ending === "usage-limit" && isWaiting(one),
  );
  return prefer(near(atLimit.length > 0 ? atLimit : attended, tieWindowMs), isWaiting);
}

async function settle(context: Context, sessions: HostSession[], choice: SessionChoice): Promise<Transcript> {
  const [first] = sessions;
  if (first && sessions.length === 1) return first;
  const offered = sessions.slice(0, maxChoices).map((one) => summarizeSession(context, one.adapter, one));
  const chosen = await choice.choose?.(offered);
  const session = sessions.find(({ path }) => path === chosen?.path);
  if (session) return session;
  const lines = offered.map(
    (one) =>
      `  ${shellLine([...context.command, ...choice.words, one.id])}\n      ${describeSession(one)}: "${one.lastRequest ?? ""}"`,
  );
  throw new BatonError("ambiguous", `Several sessions are as likely. Run one of these:\n${lines.join("\n")}`);
}

async function fromFile(hosts: readonly SessionHost[], path: string): Promise<Transcript> {
  const transcript = await detectTranscript(hosts, path);
  if (transcript) return transcript;
  return withTranscript(path, (file) => {
    throw notATranscript(file, hosts.map(labelOf).join(" or "));
  });
}

export async function chooseTranscript(context: Context, choice: SessionChoice): Promise<Transcript> {
  const hosts = sessionHosts(context, choice.host);
  if (choice.session) {
    const path = findFile(context, choice.session);
    if (path) return fromFile(hosts, path);
    const sessions = await findSessions(context, hosts, { id: choice.session.toLowerCase() });
    if (sessions.length > 0) return settle(context, sessions, choice);
    const name = safeLine(choice.session);
    throw new BatonError(
      "not-found",
      `There is no session or file named ${name}. See what there is: baton sessions`,
    );
  }
  const calling = await findCallingSession(context, choice.host);
  if (calling) return calling;

  const { root } = await context.project();
  const others = choice.host ? hosts : hosts.filter(({ name }) => name !== choice.destination);
  const sessions = await findSessions(context, others, { within: root });
  if (sessions.length > 0) return settle(context, likeliest(context, sessions), choice);
  throw new BatonError(
    "nothing-found",
    `No ${others.map(labelOf).join(" or ")} session ran in ${root}. Run this in the session's project, or see: baton sessions --all`,
  );
}
