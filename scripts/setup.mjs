// Installs and builds with nothing but Node. Tools report on stderr, and only when they fail,
// so that `npm start -- ARGS` prints what `baton ARGS` does.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tools = join(root, "node_modules", ".bin");

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 12)) {
  process.stderr.write(`Baton needs Node 20.12 or later, and this is ${process.version}.\n`);
  process.exit(1);
}

function run(command) {
  const { status, stdout, stderr } = spawnSync(command, {
    cwd: root,
    shell: true,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, PATH: tools + delimiter + process.env.PATH, TURBO_TELEMETRY_DISABLED: "1" },
  });
  if (status === 0) return;
  process.stderr.write(`${stdout}${stderr}\nSetup failed at: ${command}\n`);
  process.exit(1);
}

const installed = existsSync(join(tools, "pnpm"));
if (!installed) process.stderr.write("Installing and building Baton. This takes about a minute, once.\n");
const pnpm = installed ? "pnpm" : `npx -y ${packageManager}`;
run(`${pnpm} install --frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false`);
run("turbo run build --no-update-notifier");
