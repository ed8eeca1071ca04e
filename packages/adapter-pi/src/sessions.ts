import { dirname, join, resolve } from "node:path";
import type { Env, Place } from "@baton-handoff/core";
import { homeDirectory, parseObject, readSideFile, textAt } from "@baton-handoff/core/kit";
import { isGsdPath, piFormatSessions } from "@baton-handoff/pi-sessions";

function expandHome(path: string, env: Env): string {
  return path.replace(/^~(?=[/\\]|$)/, () => homeDirectory(env));
}

export function agentDirectory(env: Env): string {
  return expandHome(env.PI_CODING_AGENT_DIR || join("~", ".pi", "agent"), env);
}

function sessionDirIn(folder: string): string | undefined {
  return textAt(parseObject(readSideFile(join(folder, "settings.json"))), "sessionDir");
}

/** The usual folder, those that the user chose, and that of the session whose agent is calling. */
function sessionFolders({ cwd, env }: Place): string[] {
  const agent = agentDirectory(env);
  const calling = env.PI_SESSION_FILE && dirname(env.PI_SESSION_FILE);
  const chosen = [
    env.PI_CODING_AGENT_SESSION_DIR,
    sessionDirIn(agent),
    sessionDirIn(join(cwd, ".pi")),
    calling,
  ];
  return [join(agent, "sessions"), ...chosen].flatMap((folder) =>
    folder && !isGsdPath(join(folder, "/")) ? resolve(cwd, expandHome(folder, env)) : [],
  );
}

export const piSessions = piFormatSessions({
  label: "pi",
  instructionFiles: ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"],
  folders: sessionFolders,
  owns: (path) => !isGsdPath(path),
  calling: ({ env }) => (isGsdPath(env.PI_SESSION_FILE ?? "") ? undefined : env.PI_SESSION_ID || undefined),
});
