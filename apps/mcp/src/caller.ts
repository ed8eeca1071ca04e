import { isAbsolute, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { BatonError } from "@baton-handoff/core";
import type { Baton } from "@baton-handoff/operations";
import { serverOperationsOf } from "@baton-handoff/operations/internal";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";

async function clientRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.listRoots(undefined, { timeout: 10_000 });
  return roots.map(({ uri }) => fileURLToPath(uri));
}

export interface Call {
  /** Baton as the caller would have run it: in the project's directory, and from the calling session. */
  baton: Baton;
  /** The caller's directories, as the host and not the model gave them. */
  directories: string[];
}

export async function openCall(baton: Baton, server: Server, meta: unknown, cwd?: string): Promise<Call> {
  const caller = await serverOperationsOf(baton).identifyCaller(meta);
  const env = caller?.env;
  const directories = caller?.directories.length ? caller.directories : await clientRoots(server);
  if (cwd && isAbsolute(cwd)) return { baton: baton.with({ cwd, env }), directories };

  const [only, ...others] = directories;
  if (only && others.length === 0)
    return { baton: baton.with({ cwd: resolve(only, cwd ?? ""), env }), directories };
  // A host that names its session may have started the server anywhere.
  if (!only && !caller && !cwd) return { baton, directories: ["."] };
  const choices = only ? ` There are several: ${directories.join(", ")}.` : "";
  throw new BatonError("usage", `Give "cwd", the absolute path of the project's directory.${choices}`);
}
