import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseJson } from "@baton-handoff/core/internal/documents/markdown";
import {
  BatonError,
  type Env,
  messageOf,
  normalizeDocument,
  readFileText,
  shellLine,
} from "@baton-handoff/core/internal/system";
import { redactText } from "@baton-handoff/core/redaction";
import * as z from "zod/mini";
import type { Project } from "../project.js";

/** How to start the project's GSD MCP server. */
export interface LaunchEntry {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Where the entry was found, for messages. */
  origin: string;
}

const entrySchema = z.object({
  command: z.string().check(z.minLength(1)),
  args: z.optional(z.array(z.string())),
  cwd: z.optional(z.string()),
  env: z.optional(z.record(z.string(), z.string())),
});
const configSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

export const writeEntry = "Run `/gsd mcp init` in GSD to write its entry in .mcp.json.";

function readJson(text: string | undefined, origin: string): unknown {
  try {
    return text?.trim() ? parseJson(normalizeDocument(text)) : undefined;
  } catch (cause) {
    throw new BatonError("invalid-json", `Cannot read ${origin}. ${messageOf(cause)}`, { cause });
  }
}

async function findEntry(project: Project, env: Env): Promise<{ entry: unknown; origin: string }> {
  if (env.GSD_WORKFLOW_MCP_COMMAND) {
    const entry = {
      command: env.GSD_WORKFLOW_MCP_COMMAND,
      args: readJson(env.GSD_WORKFLOW_MCP_ARGS, "GSD_WORKFLOW_MCP_ARGS"),
      env: readJson(env.GSD_WORKFLOW_MCP_ENV, "GSD_WORKFLOW_MCP_ENV"),
      cwd: env.GSD_WORKFLOW_MCP_CWD,
    };
    return { entry, origin: "the GSD_WORKFLOW_MCP_* variables" };
  }
  const name = env.GSD_WORKFLOW_MCP_NAME || "gsd-workflow";
  const origin = join(project.root, ".mcp.json");
  const config = existsSync(origin) ? readJson(await readFileText(origin), origin) : undefined;
  const entry = configSchema.safeParse(config).data?.mcpServers[name];
  if (!entry) throw new BatonError("not-found", `There is no "${name}" server in ${origin}. ${writeEntry}`);
  return { entry, origin };
}

export async function readLaunchEntry(project: Project, env: Env): Promise<LaunchEntry> {
  const { entry, origin } = await findEntry(project, env);
  const { data } = entrySchema.safeParse(entry);
  if (!data) {
    const message = `GSD's server in ${origin} needs a "command", and only strings in "args" and "env". ${writeEntry}`;
    throw new BatonError("invalid-document", message);
  }
  const cwd = resolve(project.root, data.cwd ?? "");
  return { command: data.command, args: data.args ?? [], cwd, env: data.env ?? {}, origin };
}

/** The command, its directory and its variables (NODE_OPTIONS runs code too), with invisible characters escaped. */
export function describeLaunch({ command, args, cwd, env }: LaunchEntry): string {
  const lines = [
    shellLine([command, ...args]),
    `in ${cwd}`,
    ...Object.entries(env).map(([name, value]) => `with ${name}=${value}`),
  ];
  const reveal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return lines.map((line) => `  ${redactText(line).text.replace(/[\p{Cc}\p{Cf}]/gu, reveal)}`).join("\n");
}
