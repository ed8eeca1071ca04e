import { BatonError, type Host, type Place, type StandingAuthorization } from "@baton-handoff/core";
import { logHookFailure, openHookState } from "@baton-handoff/core/internal/lifecycle";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { type AdapterWith, adaptersWith, askHost, type Context } from "../context.js";

export type ThreadHost = AdapterWith<"threads" | "format">;

/** Who is asking, and what the user has allowed in advance. */
export interface Authority {
  host: ThreadHost;
  standing: StandingAuthorization;
  /** The host's thread that is running Baton. */
  caller?: string;
  /** Whether the user asked. A command that no agent is running is the user's own request. */
  requested: boolean;
}

/** Baton's settings and the host's global instructions: either is enough. */
export function standingAuthorization(
  settings: StandingAuthorization,
  host: Host | undefined,
  { env }: Place,
): StandingAuthorization {
  const own = host?.threads?.standing(env);
  return {
    freshThread: settings.freshThread || own?.freshThread === true,
    archiveSource: settings.archiveSource || own?.archiveSource === true,
  };
}

export function findAuthority(context: Context, requested: boolean | undefined): Authority {
  const host = adaptersWith(context, "threads").find((each): each is ThreadHost => each.format !== undefined);
  if (!host) throw new BatonError("usage", "None of the adapters can manage threads.");
  const byAgent = adaptersWith(context, "sessions").some((each) =>
    askHost(context, each, () => each.sessions.calling(context)),
  );
  return {
    host,
    standing: standingAuthorization(readSettings(context.env), host, context),
    caller: host.sessions?.calling(context),
    requested: requested ?? !byAgent,
  };
}

/** What the host's hooks have recorded of a thread. */
export function hookStateOf(
  { env }: Place,
  host: ThreadHost,
  threadId: string,
): ReturnType<typeof openHookState> {
  const report = (error: unknown): void => logHookFailure(env, `${host.name} transfer`, error);
  return openHookState({ host: host.name, env, report }, threadId);
}

/** The edits, tests and builds under way in a thread or its subagents. Without hooks, none is known. */
export function listRunning(place: Place, host: ThreadHost, threadId: string | undefined): string[] {
  return threadId ? hookStateOf(place, host, threadId).listWork(host.hooks) : [];
}

/** The message of a failure that Baton expects. Any other is thrown on. */
export function problemOf(error: unknown): string {
  if (error instanceof BatonError) return error.message;
  throw error;
}
