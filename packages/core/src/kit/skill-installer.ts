import { existsSync } from "node:fs";
import { join } from "node:path";
import type {
  BundledFile,
  Check,
  Installer,
  InstallPlan,
  InstallRequest,
  SkillParts,
} from "../adapter/index.js";
import { BatonError, type Env, findProgram, holdsFiles } from "../system/index.js";

/** The skill's name in every host that loads it from a folder. */
export const skillName = "baton-handoff";

/** A host that loads each folder with a `SKILL.md` from a directory of the user's. */
export interface SkillHost extends Pick<SkillParts, "invocation" | "hostSteps"> {
  /** The host's name on Baton's command line. */
  name: string;
  label: string;
  /** The name of its executable on PATH. */
  program: string;
  /** The directory from which it loads the user's skills. */
  skillsDirectory(env: Env): string;
}

const entryPoint = "scripts/baton.mjs";

/** The skill's files, with the copy of Baton that it runs. Without `folder`, they work wherever they are put. */
function skillFiles(host: SkillHost, request: InstallRequest, folder?: string): BundledFile[] {
  const path = folder && join(folder, entryPoint);
  // These characters mean something between double quotes in a shell.
  const how: Pick<SkillParts, "command" | "commandNote"> =
    path && !/["$`!%\n]/.test(path)
      ? { command: `node "${path}"`, commandNote: "Run it in the project's directory." }
      : {
          command: `node "SKILL_DIR/${entryPoint}"`,
          commandNote:
            "Replace SKILL_DIR with the absolute path of this file's folder, and run it in the project's directory.",
        };
  const { invocation, hostSteps } = host;
  return [
    {
      path: "SKILL.md",
      content: request.skill({ ...how, invocation, hostSteps, frontmatter: { name: skillName } }),
    },
    ...request.runtime.map(({ path, content }) => ({ path: `scripts/${path}`, content })),
  ];
}

/** Baton replaces and removes only a folder that it wrote. */
function inspect(host: SkillHost, env: Env): { folder: string; owner?: "baton" | "other" } {
  const folder = join(host.skillsDirectory(env), skillName);
  if (!existsSync(folder)) return { folder };
  const marks = [entryPoint, "scripts/baton.cjs"];
  return { folder, owner: marks.some((path) => existsSync(join(folder, path))) ? "baton" : "other" };
}

function missingHost({ label, program }: SkillHost): string {
  return `${label} is not installed (no ${program} on PATH).`;
}

function plan(host: SkillHost, request: InstallRequest): InstallPlan {
  if (!findProgram(host.program, request.env)) {
    const other = `write only the skill with: baton install ${host.name} --out DIR`;
    throw new BatonError("host", `${missingHost(host)} Install it first, or ${other}`);
  }
  const { folder, owner } = inspect(host, request.env);
  if (owner === "other")
    throw new BatonError("exists", `${folder} is not Baton's. Rename it, then install again.`);
  return {
    steps: [{ kind: "directory", path: folder, files: skillFiles(host, request, folder) }],
    notes: [
      `In a new ${host.label} session, ${host.invocation} saves a handoff.`,
      `Baton has no hooks for ${host.label}, so nothing is saved or restored by itself.`,
    ],
  };
}

function check(host: SkillHost, request: InstallRequest): Check[] {
  const { env, version } = request;
  const { folder, owner } = inspect(host, env);
  const reinstall = `Run: baton install ${host.name}`;
  if (!findProgram(host.program, env)) {
    const message = missingHost(host);
    const fix = `Put ${host.program} on PATH, or run: baton uninstall ${host.name}`;
    return [owner === "baton" ? { status: "warning", message, fix } : { status: "absent", message }];
  }
  if (owner !== "baton")
    return [{ status: "absent", message: "The skill is not installed.", fix: reinstall }];
  const files = skillFiles(host, request, folder);
  if (!["SKILL.md", entryPoint].every((path) => existsSync(join(folder, path)))) {
    return [{ status: "problem", message: `The skill's files are missing from ${folder}.`, fix: reinstall }];
  }
  const skill: Check = holdsFiles(folder, files)
    ? { status: "ok", message: `Skill ${version} is installed.` }
    : { status: "warning", message: `The skill differs from this Baton (${version}).`, fix: reinstall };
  if (findProgram("node", env)) return [skill];
  const message = "The skill runs `node`, which is not on PATH.";
  return [skill, { status: "problem", message, fix: "Put Node 20.12 or later on PATH." }];
}

/** Installs the shared skill as one folder. It changes none of the host's settings, and never starts the host. */
export function skillInstaller(host: SkillHost): Installer {
  return {
    bundle: (request) => skillFiles(host, request),
    plan: async (request) => plan(host, request),
    async planRemoval({ env }) {
      const { folder, owner } = inspect(host, env);
      return { steps: owner === "baton" ? [{ kind: "remove", path: folder }] : [], notes: [] };
    },
    check: async (request) => check(host, request),
  };
}
