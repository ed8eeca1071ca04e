import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export const systemPath = "/usr/sbin:/usr/bin:/sbin:/bin";

const debianPackages = {
  unshare: "util-linux",
  ip: "iproute2",
  tmux: "tmux",
  bwrap: "bubblewrap",
  socat: "socat",
  unzip: "unzip",
};

function isInstalled(program) {
  return systemPath.split(":").some((directory) => existsSync(join(directory, program)));
}

function missingPackages() {
  return Object.entries(debianPackages).flatMap(([program, name]) => (isInstalled(program) ? [] : [name]));
}

/** Installs what is missing when run as root on Debian or Ubuntu. Otherwise says what to install. */
export function installSystemPrograms() {
  const wanted = missingPackages();
  if (wanted.length > 0 && process.getuid() === 0 && isInstalled("apt-get")) {
    console.error(`Installing ${wanted.join(", ")} with apt-get`);
    const options = {
      stdio: ["ignore", "ignore", 2],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    };
    spawnSync("apt-get", ["update"], options);
    spawnSync("apt-get", ["install", "-y", "--no-install-recommends", ...wanted], options);
  }
  const missing = missingPackages();
  if (missing.length > 0) {
    throw new Error(
      `The real-host tests need these system packages: ${missing.join(" ")}. Install them and run again.`,
    );
  }
}
