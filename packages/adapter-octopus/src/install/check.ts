import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check, InstallRequest } from "@baton-handoff/core/internal/adapter";
import {
  BatonError,
  type Env,
  findProgram,
  normalizeDocument,
  readFileText,
} from "@baton-handoff/core/internal/system";
import { findOctopusRoot, manifestName } from "../project.js";
import { command, invocation, projectFiles } from "./files.js";
import { hasCommand } from "./manifest.js";
import { checkOtherPlugins } from "./other-plugins.js";

const reinstall = "Run `baton install octopus`.";

/** What would keep a correct installation from working. */
export function findObstacles(manifest: string, env: Env): Required<Check>[] {
  const obstacles: Required<Check>[] = [];
  if (manifest.includes("\r\n")) {
    const message = `${manifestName} has CRLF line ends, with which \`octopus setup\` reads none of its lists.`;
    obstacles.push({ status: "warning", message, fix: "Save it with LF line ends." });
  }
  if (!findProgram("baton", env)) {
    const message = `${invocation} runs \`baton\`, which is not on PATH.`;
    obstacles.push({ status: "warning", message, fix: "Install Baton globally with npm." });
  }
  return obstacles;
}

async function checkProject(root: string | undefined, request: InstallRequest): Promise<Check[]> {
  const manifest = root ? await readFileText(join(root, manifestName)) : "";
  if (!root || !hasCommand(manifest)) {
    return [
      { status: "absent", message: root ? "Not installed in this project." : "Not an Octopus project." },
    ];
  }
  const faults: Check[] = findObstacles(manifest, request.env);
  for (const { path, content } of projectFiles(request)) {
    if (!existsSync(join(root, path))) {
      faults.push({ status: "problem", message: `${path} is missing.`, fix: reinstall });
    } else if (normalizeDocument(await readFileText(join(root, path))) !== content) {
      faults.push({ status: "warning", message: `${path} differs from this version's.`, fix: reinstall });
    }
  }
  const commandDirectories = [".claude", ".opencode"].map((name) => join(root, name, "commands"));
  const delivered = (name: string): boolean =>
    commandDirectories.some((directory) => existsSync(join(directory, `octopus:${name}.md`)));
  if (delivered("context-handoff") && !delivered(command.name)) {
    const message = `The assistants do not have ${invocation} yet.`;
    faults.push({ status: "warning", message, fix: "Run `octopus setup`." });
  }
  return faults.length > 0
    ? faults
    : [{ status: "ok", message: `${invocation} and its rule are installed.` }];
}

export async function checkInstall(request: InstallRequest): Promise<Check[]> {
  const root = findOctopusRoot(request.cwd);
  const project = await checkProject(root, request).catch((error: unknown): Check[] => {
    if (!(error instanceof BatonError)) throw error;
    return [{ status: "problem", message: error.message }];
  });
  return [...project, ...(await checkOtherPlugins(root, request))];
}
