import type { Host } from "@baton-handoff/core";
import { labelOf } from "@baton-handoff/core/internal/adapter";
import { describeTime, findProgram, shellLine } from "@baton-handoff/core/internal/system";
import { missingFolderOf } from "../accounts/list.js";
import { adaptersWith, type Context } from "../context.js";
import { findSessions } from "../sessions/list.js";

/** How long a limit is taken to last when its host recorded no reset: the length of the usual window. */
const assumedLimitMs = 5 * 3_600_000;

/** A limit is looked for among this many of a host's newest sessions. */
const newestSessions = 20;

/** A host that Baton can start. */
export interface Successor {
  name: string;
  label: string;
  /** False too for a profile whose folder is missing. */
  installed: boolean;
  /** Whether its latest session, in any project, ended at a limit that has not reset. */
  limited: boolean;
  /** ISO 8601, where the host recorded it. */
  resetsAt?: string;
}

/** A limit belongs to the account, so every project's sessions count. A turn finished since shows that it is over. */
export async function findLimit(
  context: Context,
  host: Host,
): Promise<Pick<Successor, "limited" | "resetsAt">> {
  const sessions = await findSessions(context, adaptersWith({ adapters: [host] }, "sessions"), {
    limit: newestSessions,
  });
  const last = sessions.find(({ ending }) => ending === "usage-limit" || ending === "finished");
  if (last?.ending !== "usage-limit") return { limited: false };
  const end = last.resetsAt ? Date.parse(last.resetsAt) : Date.parse(last.updatedAt) + assumedLimitMs;
  return end > Date.now() ? { limited: true, resetsAt: last.resetsAt } : { limited: false };
}

export function describeLimit({ resetsAt }: Pick<Successor, "resetsAt">): string {
  return resetsAt
    ? `at its limit until ${describeTime(resetsAt)}`
    : "at its limit, with no reset time recorded";
}

function isInstalled({ env }: Context, host: Host): boolean {
  const program = host.deliver?.kind === "launch" && findProgram(host.deliver.program, env);
  return Boolean(program) && !missingFolderOf(host, env);
}

/** In the order of the list of hosts. */
export function listSuccessors(context: Context): Promise<Successor[]> {
  const hosts = context.adapters.filter(({ deliver }) => deliver?.kind === "launch");
  return Promise.all(
    hosts.map(async (host) => ({
      name: host.name,
      label: labelOf(host),
      installed: isInstalled(context, host),
      ...(await findLimit(context, host)),
    })),
  );
}

/** The first installed host that is not `fromHost` and not at its limit. */
export async function suggestSuccessor(context: Context, fromHost: string): Promise<string | undefined> {
  for (const host of context.adapters) {
    if (host.name === fromHost || !isInstalled(context, host)) continue;
    if (!(await findLimit(context, host)).limited) return host.name;
  }
  return undefined;
}

/**
 * The command that moves work away from a host. A hook's PATH may lack what the user's shell has, so where no
 * other host seems to be installed, the first stands in. With none free, it is text for any agent.
 */
export async function suggestPass(context: Context, fromHost: string): Promise<string> {
  const pass = (word: string): string => shellLine([...context.command, "pass", word]);
  const others = context.adapters.filter(
    ({ name, deliver }) => name !== fromHost && deliver?.kind === "launch",
  );
  const installed = others.filter((host) => isInstalled(context, host));
  for (const host of installed.length > 0 ? installed : others.slice(0, 1)) {
    if (!(await findLimit(context, host)).limited) return pass(host.name);
  }
  return pass("--print");
}
