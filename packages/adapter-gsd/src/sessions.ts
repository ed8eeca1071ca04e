import { join } from "node:path";
import type { Env } from "@baton-handoff/core";
import { homeDirectory, pathWithin } from "@baton-handoff/core/internal/system";
import { isGsdPath, piFormatSessions } from "@baton-handoff/pi-sessions";

function gsdHome(env: Env): string {
  return env.GSD_HOME || join(homeDirectory(env), ".gsd");
}

function owns(path: string, env: Env): boolean {
  return isGsdPath(path) || pathWithin(gsdHome(env), path) !== undefined;
}

export const gsdSessions = piFormatSessions({
  label: "GSD",
  instructionFiles: ["AGENTS.md", "CLAUDE.md"],
  // The first is the terminal interface's, and the second that of print and RPC modes.
  folders: ({ env }) => [join(gsdHome(env), "sessions"), join(gsdHome(env), "agent", "sessions")],
  owns,
  calling: ({ env }) => (owns(env.PI_SESSION_FILE ?? "", env) && env.PI_SESSION_ID) || undefined,
});
