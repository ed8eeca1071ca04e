import type { Command } from "commander";
import { addCommand } from "../command.js";
import { openBaton, version } from "../open-baton.js";

export function addMcpCommand(program: Command): void {
  const summary = "serve Baton's tools to an MCP host, on stdin and stdout";
  addCommand(program, "mcp", summary, "claude mcp add baton -- baton mcp").action(async () => {
    const { serve } = await import("@baton-handoff/mcp");
    await serve(openBaton(program), { version });
  });
}
