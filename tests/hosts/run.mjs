// Installs the pinned hosts, then runs vitest where nothing of this machine's own can be reached.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { installHosts } from "./runner/hosts.mjs";
import { installShipped } from "./runner/shipped.mjs";
import { installSystemPrograms, systemPath } from "./runner/system.mjs";

const here = import.meta.dirname;
const checkout = resolve(here, "../..");
const filters = process.argv.slice(2);
const hosts = resolve(process.env.BATON_HOSTS_DIR || join(here, ".installed"));

try {
  if (process.platform !== "linux") throw new Error("The real-host tests need Linux namespaces.");
  installSystemPrograms();
  installHosts(here, hosts);
  if (filters.length === 0 || filters.some((filter) => filter.includes("shipping")))
    installShipped(checkout, join(hosts, "shipping"));
} catch (error) {
  console.error(error.message);
  process.exit(2);
}

const stage = mkdtempSync(join(tmpdir(), "baton-hosts-"));
const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
const namespaces = ["--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"];
const child = spawn(
  "unshare",
  [...asRoot, ...namespaces, "bash", join(here, "runner/isolate.sh"), ...filters],
  {
    stdio: ["ignore", "inherit", "inherit"],
    env: {
      PATH: systemPath,
      STAGE: stage,
      CHECKOUT: checkout,
      HOSTS: hosts,
      NODE_PREFIX: dirname(dirname(realpathSync(process.execPath))),
      REAL_HOME: homedir(),
    },
  },
);
// `unshare` ignores gentler signals. Its death ends every process in the namespace.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill("SIGKILL"));
const [status] = await once(child, "exit");
rmSync(stage, { recursive: true, force: true, maxRetries: 5 });
process.exit(status ?? 1);
