import { safeLine } from "@baton-handoff/core/internal/redaction";
import { BatonError, type Env, messageOf, systemCode } from "@baton-handoff/core/internal/system";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema, ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { type LaunchEntry, writeEntry } from "./launch-entry.js";

export interface Reply {
  failed: boolean;
  text: string;
  data: unknown;
}

/** A running GSD MCP server. */
export interface Server {
  tools: ReadonlySet<string>;
  /** A call that writes needs an idempotency key. */
  call(tool: string, input: object, idempotencyKey?: string): Promise<Reply>;
}

/** What a server said, fit for one line of a message. */
export function quoteServer(text: string): string {
  return safeLine(text, 400);
}

function timeoutSeconds(env: Env): number {
  const seconds = Number(env.BATON_GSD_TIMEOUT || 30);
  if (seconds > 0 && seconds <= 3600) return seconds;
  throw new BatonError("usage", "BATON_GSD_TIMEOUT must be a number of seconds, at most 3600.");
}

function explain(cause: unknown, seconds: number, log: string): string {
  const lines = log.split("\n");
  const reason = quoteServer(lines.findLast((line) => /error\b/i.test(line)) ?? lines.slice(-4).join(" "));
  const said = reason && ` It said: ${reason}`;
  if (cause instanceof McpError && cause.code === ErrorCode.RequestTimeout) {
    return `GSD's server did not answer within ${seconds} s, and was stopped. Try again; BATON_GSD_TIMEOUT sets a longer wait in seconds.${said}`;
  }
  if (cause instanceof McpError && cause.code === ErrorCode.ConnectionClosed) {
    return `GSD's server stopped before it answered. It needs Node 22.18 or later. ${writeEntry}${said}`;
  }
  if (systemCode(cause) === "ENOENT" || systemCode(cause) === "EACCES") {
    return `GSD's server cannot start: its command or directory is missing or not usable. ${writeEntry}`;
  }
  return `GSD's server failed: ${quoteServer(messageOf(cause))}. Run \`/gsd doctor\` in GSD, then try again.`;
}

/** Starts the server, lends it to `use` and stops it. */
export async function withServer<T>(
  entry: LaunchEntry,
  env: Env,
  use: (server: Server) => Promise<T>,
): Promise<T> {
  const seconds = timeoutSeconds(env);
  const options = { timeout: seconds * 1000 };
  const transport = new StdioClientTransport({
    command: entry.command,
    args: entry.args,
    cwd: entry.cwd,
    // Without this variable, a new server terminates the one that a running GSD uses.
    env: { ...(env as Record<string, string>), ...entry.env, GSD_MCP_CLIENT_MANAGED: "1" },
    stderr: "pipe",
  });
  // A client that fails to connect starts to stop the server, and a second `close` would not wait for that.
  const stop = transport.close.bind(transport);
  let stopping: Promise<void> | undefined;
  transport.close = () => {
    stopping ??= stop();
    return stopping;
  };
  let log = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    log = (log + chunk.toString()).slice(-16_000);
  });
  const client = new Client({ name: "baton", version: "1" });

  async function call(name: string, input: object, idempotencyKey?: string): Promise<Reply> {
    const meta = idempotencyKey && { _meta: { "io.opengsd/idempotency-key": idempotencyKey } };
    const params = { name, arguments: { ...input }, ...meta };
    const result = await client.request({ method: "tools/call", params }, CallToolResultSchema, options);
    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    return { failed: result.isError === true, text, data: result.structuredContent };
  }

  try {
    await client.connect(transport, options);
    const tools = new Set<string>();
    const cursors = new Set<string | undefined>([undefined]);
    for (const cursor of cursors) {
      const page = await client.listTools({ cursor }, options);
      for (const { name } of page.tools) tools.add(name);
      cursors.add(page.nextCursor);
    }
    return await use({ tools, call });
  } catch (cause) {
    throw cause instanceof BatonError
      ? cause
      : new BatonError("host", explain(cause, seconds, log), { cause });
  } finally {
    await transport.close();
  }
}
