import { join } from "node:path";
import type { Host } from "@baton-handoff/core";
import { skillInstaller, skillName } from "@baton-handoff/core/kit";
import { launcher } from "./launcher.js";
import { geminiDirectory } from "./projects.js";
import { label, sessions } from "./sessions.js";

export function geminiAdapter(): Host {
  const name = "gemini";
  return {
    name,
    label,
    sessions,
    deliver: launcher,
    install: skillInstaller({
      name,
      label,
      program: launcher.program,
      skillsDirectory: (env) => join(geminiDirectory(env), "skills"),
      invocation: `/${skillName}`,
    }),
    oldestSupported: {
      version: "0.38.0",
      lost: "Baton may misread its sessions, and may not be able to start it.",
    },
    variables: ["GEMINI_CLI_HOME"],
    accountVariable: "GEMINI_CLI_HOME",
  };
}
