import type { Caller } from "@baton-handoff/core";
import { adaptersWith, askHost, type Context } from "../context.js";

/** The session behind an MCP call, from the call's `_meta`. Where that names no directory, the session's own is given. */
export async function identifyCaller(context: Context, meta: unknown): Promise<Caller | undefined> {
  for (const host of adaptersWith(context, "caller")) {
    const caller = askHost(context, host, () => host.caller(meta, context));
    if (!caller) continue;
    const place = { cwd: context.cwd, env: { ...context.env, ...caller.env } };
    const id = caller.directories.length === 0 && host.sessions?.calling(place);
    if (!id) return caller;
    const sessions = await host.sessions?.list({ ...place, id });
    const cwd = sessions?.find((session) => session.id === id)?.cwd;
    return { ...caller, directories: cwd ? [cwd] : [] };
  }
  return undefined;
}
