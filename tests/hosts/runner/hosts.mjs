import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const runningNode = dirname(dirname(realpathSync(process.execPath)));
const newerNode = "nodejs=24";

/** Fills a folder under another name and then renames it, so that two runs at once each see it whole. */
function installOnce(directory, fill) {
  if (existsSync(directory)) return directory;
  console.error(`Installing ${directory}`);
  mkdirSync(dirname(directory), { recursive: true });
  const work = mkdtempSync(`${directory}.partial-`);
  try {
    fill(join(work, "files"));
    renameSync(join(work, "files"), directory);
  } catch (error) {
    if (!existsSync(directory)) throw error;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return directory;
}

function run(program, args, options) {
  const { status } = spawnSync(program, args, { stdio: ["ignore", 2, 2], ...options });
  if (status !== 0) throw new Error(`This failed: ${program} ${args.join(" ")}`);
}

/** The prefix of a Node that is new enough for the suite. */
function findNode({ name, node }, target) {
  if (!node || process.versions.node.localeCompare(node, "en", { numeric: true }) >= 0) return runningNode;
  return installOnce(join(target, newerNode.replace("=", "-")), (prefix) => {
    if (spawnSync("micromamba", ["--version"]).status !== 0) {
      throw new Error(
        `The tests of ${name} need Node ${node} or later. Run them with that, or install micromamba, with which they fetch one.`,
      );
    }
    const channel = ["--override-channels", "-c", "conda-forge"];
    const cache = ["--root-prefix", `${prefix}-cache`];
    run("micromamba", ["create", "-y", "-q", ...cache, "-p", prefix, ...channel, newerNode]);
  });
}

function installPackages(name, dependencies, node, target) {
  const manifest = JSON.stringify({ private: true, dependencies });
  const hash = createHash("sha256").update(manifest).digest("hex").slice(0, 8);
  return installOnce(join(target, `${name}-${hash}`), (directory) => {
    mkdirSync(directory);
    writeFileSync(join(directory, "package.json"), manifest);
    const flags = ["--prefix", directory, "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"];
    const env = { ...process.env, PATH: `${join(node, "bin")}:${process.env.PATH}` };
    run("npm", ["install", ...flags], { cwd: directory, env });
  });
}

/** Installs a suite's packages and each of its variants below `target`, and says where they are. */
export function installSuite(suite, target) {
  const node = findNode(suite, target);
  const variants = Object.entries(suite.variants).map(([name, packages]) => [
    `${suite.name}@${name}`,
    packages,
  ]);
  return [[suite.name, suite.packages], ...variants].map(([name, packages]) => ({
    name,
    directory: installPackages(name, packages, node, target),
    node,
    programs: suite.programs,
    isVariant: name !== suite.name,
  }));
}
