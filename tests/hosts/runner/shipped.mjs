import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(`${stdout}${stderr}\nThis failed: ${program} ${args.join(" ")}`);
}

/**
 * Installs Baton into `target` in each way that the docs give. That needs the registry, which the
 * tests cannot reach. The git URL installs the checkout's last commit.
 */
export function installShipped(checkout, target) {
  console.error(`Installing Baton from its tarballs and its git URL into ${target}`);
  rmSync(target, { recursive: true, force: true });
  const artifacts = join(target, "artifacts");
  run(checkout, process.execPath, "scripts/pack.mjs", artifacts);

  const tarballs = readdirSync(artifacts).filter((name) => name.endsWith(".tgz"));
  const cli = tarballs.find((name) => /^baton-handoff-\d/.test(name));
  const install = (cwd, ...args) => run(cwd, "npm", "install", "--no-audit", "--no-fund", ...args);
  install(target, "-g", "--prefix", join(target, "tarball"), "--offline", join(artifacts, cli));
  install(target, "-g", "--prefix", join(target, "git"), "--install-links", `git+${pathToFileURL(checkout)}`);

  const program = join(target, "program");
  mkdirSync(program);
  writeFileSync(join(program, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const libraries = tarballs.filter((name) => name !== cli).map((name) => join(artifacts, name));
  install(program, ...libraries, "@types/node@20");
}
