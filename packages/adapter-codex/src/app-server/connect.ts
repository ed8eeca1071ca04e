import { existsSync } from "node:fs";
import { join } from "node:path";
import { BatonError, type Env, type Place } from "@baton-handoff/core";
import { findProgram } from "@baton-handoff/core/internal/system";
import { type Channel, daemonChannel, lineChannel } from "./channel.js";
import { within } from "./errors.js";
import { limitsFrom } from "./limits.js";
import { type CodexProcess, startCodex } from "./process.js";
import { createRpc, type Rpc } from "./rpc.js";

export interface AppServer extends Rpc {
  /** Whether this is the daemon that Codex's terminals share, whose threads and turns outlive `close`. */
  shared: boolean;
  /** Always call it. No process of Baton's is left once it resolves. */
  close(): Promise<void>;
}

export interface ServerOptions extends Place {
  /** Codex's executable. Default: the one on PATH. */
  program?: string;
}

/** Inside Codex, `codex` may be missing from PATH, but an npm installation says where it is. */
function findCodex(env: Env): string {
  const onPath = findProgram("codex", env);
  if (onPath) return onPath;
  const packaged = env.CODEX_MANAGED_PACKAGE_ROOT && join(env.CODEX_MANAGED_PACKAGE_ROOT, "bin", "codex.js");
  if (packaged && existsSync(packaged)) return packaged;
  throw new BatonError("host", "Codex is not installed, or `codex` is not on PATH.");
}

async function greet(child: CodexProcess, channel: Channel, shared: boolean, env: Env): Promise<AppServer> {
  const limits = limitsFrom(env);
  const rpc = createRpc(channel, child.ended, limits);
  // The name becomes the `originator` of the threads that this client starts.
  await rpc.request("initialize", { clientInfo: { name: "baton", title: "Baton", version: "1" } });
  rpc.notify("initialized");
  return { ...rpc, shared, close: () => child.stop(shared ? 0 : limits.exitMs) };
}

/** Starts an app-server of Baton's own in `cwd`. It locks the threads that it loads until it is closed. */
export async function startPrivateServer(options: ServerOptions): Promise<AppServer> {
  const child = startCodex(options.program ?? findCodex(options.env), ["app-server"], options);
  try {
    return await greet(child, lineChannel(child), false, options.env);
  } catch (error) {
    await child.stop(0);
    throw error;
  }
}

/** Connects to the shared daemon. Undefined when none is running: Baton never starts one. */
export async function joinDaemon(options: ServerOptions): Promise<AppServer | undefined> {
  const child = startCodex(options.program ?? findCodex(options.env), ["app-server", "proxy"], options);
  let server: AppServer | undefined;
  try {
    const channel = await within(
      limitsFrom(options.env).answerMs,
      "accept a connection",
      daemonChannel(child),
    );
    server = channel && (await greet(child, channel, true, options.env));
    return server;
  } finally {
    if (!server) await child.stop(0);
  }
}

/** The daemon when it runs, and a private app-server otherwise. */
export async function connectAppServer(options: ServerOptions): Promise<AppServer> {
  return (await joinDaemon(options)) ?? startPrivateServer(options);
}

/** Runs `work` with a server, and closes the server whatever happens. */
export async function withServer<T>(server: AppServer, work: (server: AppServer) => Promise<T>): Promise<T> {
  try {
    return await work(server);
  } finally {
    await server.close();
  }
}
