import { join } from "node:path";
import type { Host } from "@baton-handoff/core";
import { skillInstaller, skillName } from "@baton-handoff/core/kit";
import { launcher } from "./launcher.js";
import { label, sessions } from "./sessions.js";
import { copilotDirectory } from "./state.js";

export function copilotAdapter(): Host {
  const name = "copilot";
  return {
    name,
    label,
    sessions,
    deliver: launcher,
    install: skillInstaller({
      name,
      label,
      program: launcher.program,
      skillsDirectory: (env) => join(copilotDirectory(env), "skills"),
      invocation: `/${skillName}`,
    }),
    oldestSupported: {
      version: "1.0.102",
      lost: "Baton may have to put a handoff on its command line, and may not be able to choose its session.",
    },
    variables: ["COPILOT_HOME"],
    accountVariable: "COPILOT_HOME",
  };
}
