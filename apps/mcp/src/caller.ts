import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { BatonError } from "@baton-handoff/core";
import type { Baton } from "@baton-handoff/operations";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as z from "zod/mini";

/** What Codex adds to each call. It starts the server in the plugin's folder, with a stripped environment. */
const codexMeta = z.object({
  threadId: z.string(),
  sessionId: z.optional(z.string()),
  "x-codex-turn-metadata": z.catch(
    z.optional(z.object({ workspaces: z.optional(z.record(z.string(), z.unknown())) })),
    undefined,
  ),
});

async function clientRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.listRoots(undefined, { timeout: 10_000 });
  return roots.map(({ uri }) => fileURLToPath(uri));
}

/** Outside git, Codex names no workspace, but the thread's transcript does. */
async function threadDirectory(baton: Baton, threadId: string): Promise<string[]> {
  const cwd = (await baton.sessions({ all: true })).find(({ id }) => id === threadId)?.cwd;
  return cwd ? [cwd] : [];
}

/** Baton as the caller would have run it: in the project's directory, and from the calling thread. */
export async function batonForCall(
  baton: Baton,
  server: Server,
  meta: unknown,
  cwd?: string,
): Promise<Baton> {
  const codex = codexMeta.safeParse(meta).data;
  const env = codex && { CODEX_THREAD_ID: codex.threadId, CODEX_SESSION_ID: codex.sessionId };
  if (cwd && isAbsolute(cwd)) return baton.with({ cwd, env });

  let directories = Object.keys(codex?.["x-codex-turn-metadata"]?.workspaces ?? {});
  if (directories.length === 0) directories = await clientRoots(server);
  if (directories.length === 0 && codex) directories = await threadDirectory(baton, codex.threadId);
  const [only, ...others] = directories;
  if (only && others.length === 0) return baton.with({ cwd: resolve(only, cwd ?? ""), env });
  if (!only && !codex && !cwd) return baton;
  const choices = only ? ` There are several: ${directories.join(", ")}.` : "";
  throw new BatonError("usage", `Give "cwd", the absolute path of the project's directory.${choices}`);
}
