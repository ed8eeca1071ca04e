import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { InstallPlan, InstallRequest, InstallStep } from "@baton-handoff/core/internal/adapter";
import { BatonError, entriesOf, readFileText } from "@baton-handoff/core/internal/system";
import { findOctopusRoot, manifestName } from "../project.js";
import { findObstacles } from "./check.js";
import { invocation, projectFiles, signature } from "./files.js";
import { addCommand, removeCommand } from "./manifest.js";

async function isOurs(path: string): Promise<boolean> {
  return (await readFileText(path)).includes(signature);
}

export async function planInstall(request: InstallRequest): Promise<InstallPlan> {
  const root = findOctopusRoot(request.cwd);
  if (!root) {
    const message = `This project has no ${manifestName}. Run \`octopus setup\` in it, then install again.`;
    throw new BatonError("not-found", message);
  }
  const manifestPath = join(root, manifestName);
  const manifest = await readFileText(manifestPath);
  const edited = addCommand(manifest, manifestPath);

  const steps: InstallStep[] = [];
  for (const file of projectFiles(request)) {
    const path = join(root, file.path);
    if (existsSync(path) && !(await isOurs(path))) {
      throw new BatonError("exists", `${path} is not Baton's. Rename it, then install again.`);
    }
    steps.push({ kind: "write", path, content: file.content });
  }
  if (edited !== manifest) steps.push({ kind: "write", path: manifestPath, content: edited });

  const notes = [
    `Run \`octopus setup\` to give every assistant ${invocation} and the rule.`,
    `Commit ${manifestName} and .octopus/ to share them. Each teammate needs \`baton\` on their PATH.`,
    ...findObstacles(manifest, request.env).map(({ message, fix }) => `${message} ${fix}`),
  ];
  return { steps, notes };
}

/** The files, and after them each folder below `root` that their removal empties. */
function withEmptiedFolders(files: readonly string[], root: string): string[] {
  const removed = new Set(files);
  for (const path of removed) {
    const folder = dirname(path);
    const emptied = entriesOf(folder).every(({ name }) => removed.has(join(folder, name)));
    if (folder !== root && emptied) removed.add(folder);
  }
  return [...removed];
}

export async function planRemoval(request: InstallRequest): Promise<InstallPlan> {
  const root = findOctopusRoot(request.cwd);
  if (!root) return { steps: [], notes: [] };
  const manifestPath = join(root, manifestName);
  const manifest = await readFileText(manifestPath);
  const restored = removeCommand(manifest);

  const steps: InstallStep[] = [];
  if (restored !== manifest) steps.push({ kind: "write", path: manifestPath, content: restored });
  const files: string[] = [];
  for (const file of projectFiles(request)) {
    const path = join(root, file.path);
    if (existsSync(path) && (await isOurs(path))) files.push(path);
  }
  for (const path of withEmptiedFolders(files, root)) steps.push({ kind: "remove", path });
  const notes =
    steps.length > 0 ? ["Run `octopus setup` to take the command and the rule from the assistants."] : [];
  return { steps, notes };
}
