import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Installs the npm packages that each `<suite>/programs.json` pins into `<target>/<suite>`. */
export function installHosts(suites, target) {
  for (const suite of readdirSync(suites)) {
    const pins = join(suites, suite, "programs.json");
    if (existsSync(pins)) install(JSON.parse(readFileSync(pins, "utf8")), join(target, suite));
  }
}

function install(dependencies, directory) {
  const manifest = JSON.stringify({ private: true, dependencies });
  const receipt = join(directory, "installed.json");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === manifest) return;

  const names = Object.keys(dependencies).join(", ");
  console.error(`Installing ${names} into ${directory}`);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), manifest);
  const flags = ["--prefix", directory, "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"];
  const { status } = spawnSync("npm", ["install", ...flags], { cwd: directory, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`npm could not install ${names}.`);
  writeFileSync(receipt, manifest);
}
