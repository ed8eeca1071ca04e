import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BundledFile, Check, Installer, InstallRequest } from "@baton-handoff/core/internal/adapter";
import { BatonError, holdsFiles, homeDirectory, shellLine } from "@baton-handoff/core/internal/system";
import { findGsdProject } from "./project.js";
import { invocation, skillName, writeSkill } from "./skill.js";

const reinstall = "Run: baton install gsd";

/** GSD overwrites its own `~/.gsd/agent/skills` at each update, and leaves this folder alone. */
function skillPath({ env }: InstallRequest): string {
  return join(homeDirectory(env), ".agents", "skills", skillName, "SKILL.md");
}

function runtimeFiles({ runtime }: InstallRequest): BundledFile[] {
  return runtime.map(({ path, content }) => ({ path: `runtime/${path}`, content }));
}

function runtimePath({ directory }: InstallRequest): string {
  return join(directory, "runtime", "baton.mjs");
}

function installedSkill(request: InstallRequest): string {
  return writeSkill(request, shellLine(["node", runtimePath(request)]));
}

function checkSkill(request: InstallRequest): Check {
  const path = skillPath(request);
  if (!existsSync(path)) return { status: "absent", message: "The skill is not installed.", fix: reinstall };
  if (!existsSync(runtimePath(request))) {
    return {
      status: "problem",
      message: `The skill runs ${runtimePath(request)}, which is missing.`,
      fix: reinstall,
    };
  }
  if (
    readFileSync(path, "utf8") !== installedSkill(request) ||
    !holdsFiles(request.directory, runtimeFiles(request))
  ) {
    return {
      status: "warning",
      message: `The skill differs from this Baton (${request.version}).`,
      fix: reinstall,
    };
  }
  return { status: "ok", message: `The skill ${skillName} is installed.` };
}

/** Reads the database and the server's entry, and starts nothing. */
async function checkProject({ cwd, env }: InstallRequest): Promise<Check[]> {
  const project = findGsdProject(cwd);
  if (!project) return [];
  const { readState } = await import("./database/index.js");
  const { readLaunchEntry } = await import("./save/launch-entry.js");
  const report =
    (status: Check["status"]) =>
    (error: unknown): Check[] => {
      if (!(error instanceof BatonError)) throw error;
      return [{ status, message: error.message }];
    };
  const database = await readState(project, env).then(
    ({ warnings: [warning] }): Check[] => [
      warning
        ? { status: "warning", message: warning }
        : { status: "ok", message: `${project.database} is readable.` },
    ],
    report("problem"),
  );
  return [...database, ...(await readLaunchEntry(project, env).then(() => [], report("warning")))];
}

export const gsdInstaller: Installer = {
  bundle: (request) => [
    {
      path: "SKILL.md",
      content: writeSkill(
        request,
        'node "SKILL_DIR/runtime/baton.mjs"',
        "SKILL_DIR stands for the folder of this file.",
      ),
    },
    ...runtimeFiles(request),
  ],
  plan: async (request) => ({
    steps: [
      { kind: "directory", path: request.directory, files: runtimeFiles(request) },
      { kind: "write", path: skillPath(request), content: installedSkill(request) },
    ],
    notes: [`In a new GSD session, type ${invocation} or ask for a handoff.`],
  }),
  planRemoval: async (request) => ({
    steps: [join(skillPath(request), ".."), request.directory]
      .filter(existsSync)
      .map((path) => ({ kind: "remove", path })),
    notes: [],
  }),
  check: async (request) => [checkSkill(request), ...(await checkProject(request))],
};
