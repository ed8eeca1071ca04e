import { BatonError } from "@baton-handoff/core";
import type { Context } from "../context.js";
import { findSessions, type HostSession, sessionHosts } from "../sessions/list.js";
import { passedAt } from "../sessions/passed.js";
import { loadSource } from "../sources/load.js";
import { findNamed } from "../sources/named.js";
import type { SourceInput } from "../sources/read.js";
import type { Progress } from "./begin-leg.js";
import { clearKilledRuns } from "./killed-runs.js";
import { type ListedRun, listRuns, type RunState } from "./record.js";
import type { HeldSession, RunOptions } from "./types.js";

async function findHeld(
  context: Context,
  known: RunState["current"],
): Promise<(HeldSession & HostSession) | undefined> {
  const host = sessionHosts(context).find(({ name }) => name === known?.host);
  const found = host && known ? await findSessions(context, [host], { id: known.id }) : [];
  const session = found.find(({ id }) => id === known?.id);
  return session && { ...session, host: session.adapter.name };
}

/** The session that a killed run was in, unless its work has since been passed on without it. */
async function findLeftWork(
  context: Context,
  killed: RunState | undefined,
): Promise<HeldSession | undefined> {
  const current = await findHeld(context, killed?.current);
  if (!current) return findHeld(context, killed?.previous);
  return passedAt(context, current) === undefined ? current : undefined;
}

/** The id and host of the session that `source` names. Undefined for a handoff, once that is known to be readable. */
async function identify(
  context: Context,
  host: string,
  source: SourceInput | undefined,
  { choose }: RunOptions,
): Promise<RunState["current"]> {
  const words = ["run", host, "--from"];
  const named = await findNamed(context, { source, destination: host, words, choose });
  if ("source" in named) return void (await loadSource(context, named.source));
  const { adapter, id, path } = named.session;
  const { cwd, env } = context;
  return { host: adapter.name, id: id ?? (await adapter.sessions.read(path, { cwd, env, onEvent() {} })).id };
}

/** Finds the work that `from` names, and ends whatever the killed runs have left at work. */
export async function pickUp(
  context: Context,
  host: string,
  options: RunOptions,
  killed: readonly ListedRun[],
): Promise<Progress> {
  const { from } = options;
  const left = from === true ? await findLeftWork(context, killed.at(-1)) : undefined;
  const source = from === true ? undefined : from;
  const named = left ?? (await identify(context, host, source, options));

  const isNamed = ({ current }: RunState): boolean => current !== undefined && current.id === named?.id;
  const owner = listRuns(context.env).find((run) => run.isGoing && isNamed(run));
  if (owner) {
    throw new BatonError(
      "conflict",
      `Another baton run (process ${owner.pid}) has that session. Stop it first.`,
    );
  }
  await clearKilledRuns(context, killed);
  if (!named) return { source };

  // A transcript that was named by its path may lie where its host does not look.
  const session = await findHeld(context, named);
  if (session?.open && session.ending === "mid-turn") {
    throw new BatonError(
      "conflict",
      "That session is still at work. Quit it first, or two agents will edit the same files.",
    );
  }
  if (session?.open) {
    context.warn("That session is still open. Quit it, or two agents may edit the same files.");
  }
  return session ? { session } : { source };
}
