import { join } from "node:path";
import type { Host } from "@baton-handoff/core";
import { skillInstaller, skillName } from "@baton-handoff/core/kit";
import { piLauncher } from "./launch.js";
import { agentDirectory, piSessions } from "./sessions.js";

const invocation = `/skill:${skillName}`;

export function piAdapter(): Host {
  return {
    name: "pi",
    label: "pi",
    sessions: piSessions,
    deliver: piLauncher,
    install: skillInstaller({
      name: "pi",
      label: "pi",
      program: "pi",
      skillsDirectory: (env) => join(agentDirectory(env), "skills"),
      invocation,
    }),
    resumeLine: (source) => `${invocation} resume ${source}`,
    oldestSupported: {
      version: "0.76.0",
      lost: "Baton reads its sessions, but cannot start a new one in it.",
    },
    variables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
    accountVariable: "PI_CODING_AGENT_DIR",
  };
}
