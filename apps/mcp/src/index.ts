import { messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import type { Baton } from "@baton-handoff/operations";
import { serverOperationsOf } from "@baton-handoff/operations/internal";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import { openCall } from "./caller.js";
import { codexThreadTools } from "./codex-thread-tools.js";
import { handoffTools } from "./handoff-tools.js";
import { optional } from "./tool.js";

export interface ServeOptions {
  /** The version that the server reports. */
  version?: string;
}

async function answer(work: () => Promise<unknown>): Promise<CallToolResult> {
  try {
    const result = await work();
    return {
      content: [{ type: "text", text: typeof result === "string" ? result : JSON.stringify(result) }],
    };
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: redactText(messageOf(error)).text }] };
  }
}

/** Serves Baton's operations as MCP tools on stdin and stdout, for as long as stdin stays open. */
export async function serve(baton: Baton, { version = "0.0.0" }: ServeOptions = {}): Promise<void> {
  const mcp = new McpServer({ name: "baton", version });
  const cwd = optional(z.string(), "The absolute path of the project's directory. Default: the caller's.");
  for (const { name, description, input, annotations, run } of [...handoffTools, ...codexThreadTools]) {
    const inputSchema = z.strictObject({ ...input, cwd });
    mcp.registerTool(
      name,
      { description, inputSchema, annotations },
      ({ cwd: directory, ...rest }, { _meta }) =>
        answer(async () => {
          const call = await openCall(baton, mcp.server, _meta, directory);
          const { source } = rest as { source?: string };
          if (source) await serverOperationsOf(call.baton).admitSource(source, call.directories);
          return run(call.baton, rest);
        }),
    );
  }
  await mcp.connect(new StdioServerTransport());
}
