import { BatonError, type Place } from "@baton-handoff/core";
import { findProgram, runProgram } from "@baton-handoff/core/internal/system";
import * as z from "zod/mini";
import { marketplace, pluginId } from "./bundle.js";

const entries = z.array(
  z.object({ id: z.optional(z.string()), name: z.optional(z.string()), scope: z.optional(z.string()) }),
);

export const missingHost = "Claude Code is not on PATH";

export function requireClaude({ env }: Place): string {
  const program = findProgram("claude", env);
  if (program) return program;
  throw new BatonError(
    "host",
    `${missingHost}. Install it first, or write only the plugin with: baton install claude --out DIR`,
  );
}

async function list(program: string, args: string[], place: Place): Promise<z.infer<typeof entries>> {
  const { stdout } = await runProgram(program, ["plugin", ...args, "--json"], place);
  try {
    return entries.parse(JSON.parse(stdout));
  } catch (cause) {
    const message = `Claude Code did not answer \`claude plugin ${args.join(" ")} --json\`. Run that to see why, or update Claude Code.`;
    throw new BatonError("host", message, { cause });
  }
}

export async function hasPlugin(program: string, place: Place): Promise<boolean> {
  return (await list(program, ["list"], place)).some(({ id, scope }) => id === pluginId && scope === "user");
}

export async function hasMarketplace(program: string, place: Place): Promise<boolean> {
  return (await list(program, ["marketplace", "list"], place)).some(({ name }) => name === marketplace);
}
