import { logHookFailure, openMemory } from "@baton-handoff/core/internal/lifecycle";
import type { Context } from "../context.js";
import type { ThreadHost } from "./host.js";

/** What the host's hooks remember of a thread. */
export function memoryOf(
  { env }: Context,
  host: ThreadHost,
  threadId: string,
): ReturnType<typeof openMemory> {
  const report = (error: unknown): void => logHookFailure(env, `${host.name} transfer`, error);
  return openMemory({ host: host.name, env, report }, threadId);
}

/** The edits, tests and builds under way in a thread or its subagents. Without hooks, none is known. */
export function listRunning(context: Context, host: ThreadHost, threadId: string | undefined): string[] {
  return threadId ? memoryOf(context, host, threadId).listWork(host.hooks) : [];
}
