import { join } from "node:path";
import type { Host } from "@baton-handoff/core";
import { skillInstaller, skillName } from "@baton-handoff/core/kit";
import { launcher } from "./launcher.js";
import { qwenDirectory } from "./projects.js";
import { label, sessions } from "./sessions.js";

export function qwenAdapter(): Host {
  const name = "qwen";
  return {
    name,
    label,
    sessions,
    deliver: launcher,
    install: skillInstaller({
      name,
      label,
      program: launcher.program,
      skillsDirectory: (env) => join(qwenDirectory(env), "skills"),
      invocation: `/${skillName}`,
    }),
    oldestSupported: { version: "0.24.0", lost: "Baton may not be able to start it with a handoff." },
    // It writes the arguments of a skill there.
    isState: (path) => path.startsWith(".qwen/tmp/"),
    variables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
    accountVariable: "QWEN_HOME",
  };
}
