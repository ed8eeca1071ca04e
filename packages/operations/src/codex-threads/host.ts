import { BatonError, type StandingAuthorization } from "@baton-handoff/core";
import { standingAuthorization } from "@baton-handoff/core/internal/adapter";
import { readSettings } from "@baton-handoff/core/internal/store/settings";
import { type AdapterWith, adaptersWith, type Context } from "../context.js";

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

export function findAuthority(context: Context, requested: boolean | undefined): Authority {
  const host = adaptersWith(context, "threads").find((each): each is ThreadHost => each.format !== undefined);
  if (!host) throw new BatonError("usage", "None of the adapters can manage threads.");
  const byAgent = adaptersWith(context, "sessions").some(({ sessions }) => sessions.calling(context));
  return {
    host,
    standing: standingAuthorization(readSettings(context.env), host, context),
    caller: host.sessions?.calling(context),
    requested: requested ?? !byAgent,
  };
}

/** The message of a failure that Baton expects. Any other is thrown on. */
export function problemOf(error: unknown): string {
  if (error instanceof BatonError) return error.message;
  throw error;
}
