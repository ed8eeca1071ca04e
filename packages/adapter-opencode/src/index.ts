import { join } from "node:path";
import type { Host } from "@baton-handoff/core";
import { skillInstaller, skillName, textAt } from "@baton-handoff/core/kit";
import { opencodeLauncher } from "./launch.js";
import { configDirectory } from "./permissions.js";
import { opencodeSessions } from "./sessions/index.js";

const invocation = `/${skillName}`;

const hostSteps = `## In OpenCode

OpenCode 1.x does not tell a command which session runs it. If \`OPENCODE_SESSION_ID\` is not set in your shell, run Baton's \`sessions\` first, find this session by its latest request, and give its id to \`create\` as \`--session ID\`.`;

export function opencodeAdapter(): Host {
  return {
    name: "opencode",
    label: "OpenCode",
    sessions: opencodeSessions,
    deliver: opencodeLauncher,
    install: skillInstaller({
      name: "opencode",
      label: "OpenCode",
      program: "opencode",
      skillsDirectory: (env) => join(configDirectory(env), "skills"),
      invocation,
      hostSteps,
    }),
    oldestSupported: { version: "1.2.0", lost: "It keeps its sessions in files that Baton does not read." },
    variables: ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "OPENCODE_DB"],
    // It has no variable of its own for the folder with its sign-in and its sessions.
    accountVariable: "XDG_DATA_HOME",
    caller(meta) {
      const session = textAt(meta, "ai.opencode/sessionID");
      return session ? { env: { OPENCODE_SESSION_ID: session }, directories: [] } : undefined;
    },
    resumeLine: (source) => `${invocation} resume ${source}`,
  };
}
