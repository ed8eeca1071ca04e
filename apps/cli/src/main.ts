import { BatonError, type ErrorCode } from "@baton-handoff/core";
import { messageOf } from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import { CommanderError } from "commander";
import { loadHosts } from "./hosts/registry.js";
import { createProgram } from "./program.js";
import { printJson, tell, warn } from "./terminal/output.js";

/** Failures in which the input was fine and the answer is no. */
const refusals: ReadonlySet<string> = new Set<ErrorCode>(["nothing-found", "declined", "conflict", "secret"]);

/** Runs one command line and sets the exit code. Never rejects. */
export async function main(argv: readonly string[]): Promise<void> {
  // Baton does not print through the console. What a user's adapter logs must stay out of JSON and MCP.
  Object.assign(console, { log: console.error, info: console.error, debug: console.error });
  const { hosts, warnings } = await loadHosts(process.env);
  const program = createProgram(argv, hosts);
  warn(warnings);
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      const code = error instanceof BatonError ? error.code : "unexpected";
      const message = redactText(messageOf(error)).text;
      tell(`baton: ${message}`, "red");
      if (program.opts().json) printJson({ error: { code, message } });
      process.exitCode = refusals.has(code) ? 1 : 2;
    }
  }
}
